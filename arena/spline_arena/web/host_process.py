"""The web server of `arena league host`. It is a process of its own, so that no build or game delays a receipt."""

import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import DEVNULL

from ..contest.inbox import Inbox
from ..process.group import ProcessGroup, reserve_descriptors
from ..store import RunEditor
from .access import Access
from .app_state import AppState
from .entrant_pages import EntrantPages
from .run_folders import RunFolders
from .server import GRACE_SECONDS, MOST_CONNECTIONS, listen, serve_on, urls_of
from .uploads import Uploads


@contextmanager
def serving_a_contest(
    folder: Path, host: str, port: int, most_disk: int
) -> Iterator[tuple[list[str], Callable[[], bool]]]:
    """Gives the URLs, at which connections are already taken, and a test of whether the server still runs."""
    with closing(listen(host, port)) as listener:
        urls = urls_of(host, listener)
        arguments = map(str, (folder.absolute(), listener.fileno(), most_disk))
        command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()", *arguments]
        server = ProcessGroup(command, stdin=DEVNULL, stdout=DEVNULL, pass_fds=[listener.fileno()])
    try:
        yield urls, lambda: not server.wait(0)
    finally:
        try:
            server.leader.terminate()
            server.wait(GRACE_SECONDS + 1)
        finally:
            server.kill()


def main() -> None:
    folder, descriptor, most_disk = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    reserve_descriptors(3 * MOST_CONNECTIONS)
    app = AppState(RunFolders(folder, public=True), Access.for_a_contest())
    # A receipt waits for the disk, so links are looked up through a connection of their own.
    with RunEditor.reopen(folder) as for_receipts, RunEditor.reopen(folder) as for_links:
        routes = [*Uploads(Inbox(for_receipts, most_disk)).routes(), *EntrantPages(app, for_links, most_disk).routes()]
        serve_on(app, socket.socket(fileno=descriptor), routes)
