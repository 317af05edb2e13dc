"""Whether a host keeps its promises in the rush before a deadline, on a machine that is busy with other work.

Pages are open throughout. Some uploads come whose builds hang, then an honest engine, and then each entrant sends 1 MB
at a random moment of the last three seconds. The host is killed with SIGKILL once all have receipts and the honest
engine is built. The senders run on this machine too, ahead of the load if it is run as root.
It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from random import Random, uniform
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from zipfile import ZipFile

import psutil
from harness import ARENA, arena

from spline_arena.model.contest import EVERYBODY
from spline_arena.model.tournament import Limit
from spline_arena.process.group import reserve_descriptors
from spline_arena.starters.project import starter_files
from spline_arena.store import RunEditor, RunReader
from spline_rules import get_game

MEGABYTE = 1 << 20
SECONDS_TO_OPEN, SECONDS_TO_THE_DEADLINE, SECONDS_OF_RUSH, SECONDS_TO_BUILD = 10, 12, 3, 60
HANGS = {"arena.yaml": "engines: [{command: ./bot, build: sleep 599}]"}
QUIETLY = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**5))"


class Sent(NamedTuple):
    moment: float
    seconds: float
    status: int


class Browser:
    """One connection to an entrant's link, which is opened again if the server has closed it."""

    def __init__(self, link: str) -> None:
        self._link = urlsplit(link)
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, path: str, body: bytes = b"") -> tuple[int, Any]:
        if self._streams:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                return await self._exchange(path, body)
        self.close()
        self._streams = await asyncio.open_connection(self._link.hostname, self._link.port)
        return await self._exchange(path, body)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()

    async def _exchange(self, path: str, body: bytes) -> tuple[int, Any]:
        assert self._streams
        reader, writer = self._streams
        head = f"{'POST' if body else 'GET'} {self._link.path}{path} HTTP/1.1\r\nHost: localhost\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        words = (await reader.readuntil(b"\r\n\r\n")).split()
        return int(words[1]), json.loads(await reader.readexactly(int(words[words.index(b"content-length:") + 1])))


def zipped(files: dict[str, Any]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def engine_of(number: int) -> bytes:
    starter = starter_files("python", get_game(), Limit(movetime_ms=20))
    return zipped({**starter, "weights.bin": Random(number).randbytes(MEGABYTE)})


def make_contest(folder: Path, people: int) -> Path:
    (folder / "class.csv").write_text("id,name\n" + "".join(f"s{n},Entrant {n}\n" for n in range(people)))
    settings = (f"roster={folder / 'class.csv'}", "limit.movetime=20ms", "deadline=2001-01-01")
    arena("league", "init", folder / "contest", *(f"--set={setting}" for setting in settings))
    return folder / "contest"


@contextmanager
def running(*command: object, **arguments: Any) -> Iterator[psutil.Popen]:
    """It ends by SIGKILL."""
    with psutil.Popen([*map(str, command)], **arguments) as process:
        try:
            yield process
        finally:
            process.kill()


async def follow(link: str, opened: asyncio.Event) -> None:
    """Ask for news as an open page does."""
    news: dict[str, Any] = {"version": ""}
    await asyncio.sleep(uniform(0, SECONDS_TO_OPEN))
    with closing(Browser(link)) as page:
        while True:
            _, news = await page.ask(f"/news?since={news['version']}")
            opened.set()
            await asyncio.sleep(news.get("wait", 200) / 1000)


async def send(link: str, content: bytes, moment: float = 0, by_curl: bool = True) -> Sent:
    """A page and `arena submit` first ask whether it would be taken, and curl does not."""
    await asyncio.sleep(moment - time.time())
    with closing(Browser(link)) as browser:
        began = time.time()
        if not by_curl:
            await browser.ask(f"/check?name=bot.zip&size={len(content)}")
        status, _ = await browser.ask("/hand-ins?name=bot.zip", content)
    return Sent(began, time.time() - began, status)


async def seconds_to_build(link: str, content: bytes) -> float:
    """Infinite if it is refused, or takes half as long again as it may."""
    began = (await send(link, content)).moment
    with closing(Browser(link)) as browser:
        while time.time() < began + 1.5 * SECONDS_TO_BUILD:
            if (await browser.ask("/hand-ins/1"))[1]["status"] == "accepted":
                return time.time() - began
            await asyncio.sleep(1)
    return float("inf")


async def rush(league: Path, links: list[str], contents: list[bytes], size: Any) -> tuple[list[Sent], int, float]:
    """What became of each upload, the deadline, and the seconds until the honest engine was built."""
    chooser, entrants, (honest, *hanging) = Random(1), links[: size.entrants], links[size.entrants :]
    opened = [asyncio.Event() for _ in range(size.pages)]
    pages = [asyncio.create_task(follow(*each)) for each in zip(cycle(entrants), opened, strict=False)]
    await asyncio.gather(*(each.wait() for each in opened))
    print(f"{size.pages:,} pages are open", flush=True)
    # Real senders have machines of their own. Without this right, the load may keep some from sending in time.
    with suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_RR | os.SCHED_RESET_ON_FORK, os.sched_param(1))
    with ExitStack() as load:
        for _ in range(size.busy):
            load.enter_context(running(sys.executable, "-c", BUSY, start_new_session=True))
        deadline = int(time.time()) + SECONDS_TO_THE_DEADLINE
        with RunEditor.reopen(league) as run:
            run.decide("extend", [EVERYBODY], datetime.fromtimestamp(deadline, UTC).isoformat())
        uploads = asyncio.gather(
            *(
                send(link, content, deadline - chooser.uniform(0.05, SECONDS_OF_RUSH), chooser.random() < 0.5)
                for link, content in zip(entrants, contents, strict=True)
            )
        )
        await asyncio.gather(*(send(link, zipped(HANGS)) for link in hanging))
        built, sent = await seconds_to_build(honest, engine_of(-1)), await uploads
    for page in pages:
        if not page.cancel():
            page.result()
    return sent, deadline, built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"entrants": 290, "pages": 1000, "busy": 8, "hanging": 10}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    size = parser.parse_args()
    reserve_descriptors(2 * (size.pages + size.entrants) + 100)
    contents = [*map(engine_of, range(size.entrants))]
    with tempfile.TemporaryDirectory() as scratch:
        league = make_contest(Path(scratch), size.entrants + 1 + size.hanging)
        with running(*ARENA, "league", "host", league, "--port", 0, **QUIETLY) as host:
            sheet = arena("league", "roster", league, "--links", host.stdout.readline().strip())
            links = [row["link"] for row in csv.DictReader(io.StringIO(sheet))]
            sent, deadline, built = asyncio.run(rush(league, links, contents, size))
        os.sched_setscheduler(0, os.SCHED_OTHER | os.SCHED_RESET_ON_FORK, os.sched_param(0))
        with RunReader.open(league) as run:
            entrants = [*run.state().entrants.values()][: size.entrants]
        in_time = [number for number, each in enumerate(sent) if each.moment <= deadline]
        kept = {number: each.hand_ins[0] for number, each in enumerate(entrants) if each.hand_ins}
        files = {number: (league / "hand-ins" / str(each.file)).read_bytes() for number, each in kept.items()}
    lost = sum(files.get(number) != content for number, content in enumerate(contents))
    late = sum(sent[n].status != 201 or n not in kept or entrants[n].is_late(kept[n]) for n in in_time)
    waits, refused = [each.seconds for each in sent], sum(each.status == "disqualified" for each in entrants)
    print(f"{len(in_time)} of {len(sent)} uploads were sent in time: {late} are late, and {lost} are lost")
    print(f"The wait for a receipt: median {median(waits):.1f} s, longest {max(waits):.1f} s")
    print(f"The honest engine was built in {built:.0f} s, behind {size.hanging} builds that hang")
    print(f"By then {sum(bool(each.counting) for each in entrants)} of the uploads played, and {refused} were refused")
    sys.exit(bool(len(in_time) < len(sent) or late or lost or refused or built > SECONDS_TO_BUILD))


if __name__ == "__main__":
    main()
