"""The web server of `arena league host`. It is a process of its own, so that no build or game delays a receipt."""

import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import DEVNULL

from ..contest.inbox import Inbox
from ..process.group import ProcessGroup
from ..store import RunEditor
from .access import Access
from .app_state import AppState
from .entrant_pages import EntrantPages
from .run_folders import RunFolders
from .server import GRACE_SECONDS, listen, serve_on, urls_of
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
    app = AppState(RunFolders(folder, public=True), Access(public=True, starts_engines=False, takes_hand_ins=True))
    # A receipt may wait for the database, so all else reads through a connection of its own.
    with RunEditor.reopen(folder) as editor, RunEditor.reopen(folder) as run:
        routes = [*Uploads(app, Inbox(run, editor, most_disk)).routes(), *EntrantPages(app, run, most_disk).routes()]
        serve_on(app, socket.socket(fileno=descriptor), routes)
