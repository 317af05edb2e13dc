"""The entrant's side of a hosted contest: packing a source, sending it, and following what becomes of it."""

import json
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, build_opener, getproxies, proxy_bypass

from ..config.notation import open_source
from ..model.events import Advanced, Listener, Warned
from ..process.launch import EngineRefused
from ..programs.limits import SourceRefused
from ..programs.snapshot import describe_left_out
from ..programs.sources import find_source
from ..support.errors import ArenaError, BadInput
from ..support.text import file_stem
from .links import LINK, PRIVATE_PAGES

PATIENCE_SECONDS = 60
SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 20


class _NoAnswer(ArenaError):
    pass


def submit(typed: str, link: str, listener: Listener) -> dict[str, Any]:
    """Hand a source in, and return the receipt. No message holds the link, as it may end in a CI's log."""
    if f"/{PRIVATE_PAGES}/" in typed and "://" in typed:
        raise BadInput("give the engine first, and then the link: arena submit SOURCE LINK")
    page = _page_of(link)
    with _as_one_file(typed, listener) as path, path.open("rb") as file:
        size = path.stat().st_size
        query = urlencode({"name": path.name, "size": size}, errors="replace")
        # An upload cannot follow a redirect, so it goes to wherever this question was answered.
        page = _ask(f"{page}/check?{query}")[1].partition("?")[0].removesuffix("/check")
        listener(Advanced("sending"))
        try:
            return _ask(f"{page}/hand-ins?{query}", file, size)[0]
        except _NoAnswer as error:
            raise ArenaError(f"{error}\nThere is no receipt, so send it again.") from None


def await_outcome(link: str, number: int, listener: Listener) -> dict[str, Any]:
    """The hand-in, once it has been built. A restart of the host is waited out."""
    began = heard_at = monotonic()
    while True:
        try:
            hand_in, heard_at = _ask(f"{_page_of(link)}/hand-ins/{number}")[0], monotonic()
            if hand_in["status"] not in ("waiting", "building"):
                return hand_in
            listener(Advanced(hand_in["summary"]))
        except _NoAnswer as error:
            if monotonic() > heard_at + PATIENCE_SECONDS:
                raise ArenaError(f"{error}\nThe receipt holds, and your page will show the outcome.") from None
        # After a deadline a whole class may be waiting, so each asks ever less often.
        sleep(min(max((monotonic() - began) / 5, SHORTEST_PAUSE), LONGEST_PAUSE))


def _page_of(link: str) -> str:
    page = link.strip().partition("#")[0].partition("?")[0].rstrip("/")
    if not LINK.fullmatch(page):
        raise BadInput(f"LINK must be all of your private link, which has the form https://HOST/{PRIVATE_PAGES}/SECRET")
    return page


@contextmanager
def _as_one_file(typed: str, listener: Listener) -> Iterator[Path]:
    """The file itself, or an archive of a folder or a revision, less the ignored files that it does not name."""
    if (path := Path(typed).expanduser()).is_file() and find_source(typed).kind != "folder":
        yield path
        return
    source = find_source(f"./{typed}" if path.is_dir() and "/" not in typed else typed)
    if not source.path:
        raise BadInput(f"{typed}: there is no such folder or file; give the engine's folder, its archive or its source")
    with TemporaryDirectory() as scratch:
        try:
            engine = open_source(source, Path(scratch), from_a_stranger=True)
            copy = replace(engine, spec=replace(engine.spec, sandbox="folder")).copy(
                Path(scratch, "copy"), ignoring=True
            )
        except (SourceRefused, EngineRefused) as error:
            raise ArenaError(f"{typed} was not sent: {error}") from None
        for warning in filter(None, (*engine.warnings, describe_left_out(copy.snapshot.left_out))):
            listener(Warned(f"{typed}: {warning}"))
        name = file_stem(source.name, 60) or "bot"
        with tarfile.open(packed := Path(scratch, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(Path(scratch, "copy"), name)
        yield packed


def _ask(url: str, body: IO[bytes] | None = None, size: int = 0) -> tuple[dict[str, Any], str]:
    """The answer, and the address that gave it."""
    address = urlsplit(url)
    headers = {"Content-Length": str(size), "Content-Type": "application/octet-stream"} if body else {}
    try:
        try:
            with build_opener().open(Request(url, body, headers), timeout=PATIENCE_SECONDS) as response:
                return dict(json.load(response)), response.url
        except HTTPError as error:
            if body and (error.url != url or 300 <= error.code < 400):
                raise ArenaError("the contest's proxy redirects uploads; tell the organiser") from None
            if error.headers.get_content_type() == "application/json":
                raise ArenaError(json.load(error)["error"]) from None
            if error.code == 413:
                raise ArenaError("it is larger than the contest's proxy allows; tell the organiser") from None
            cause = f"it answered {error.code} {error.reason}"
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        cause = getattr(reason, "strerror", None) or "the connection failed"
    except (ValueError, KeyError, TypeError):
        cause = "its answer is not a contest's"
    if address.scheme in getproxies() and not proxy_bypass(address.netloc):
        cause += f". It went by the proxy in {address.scheme}_proxy; to go direct, set no_proxy={address.hostname}"
    raise _NoAnswer(f"cannot reach the contest at {address.netloc}: {cause}")
