"""How long a receipt takes when 200 entrants each send 1 MB within a minute, and whether any hand-in is lost.

They send at random moments or, with `--rush`, half of them in the last second, as before a deadline. Twenty keep their
pages open. The league builds and plays throughout, and the senders run on this machine too. The host is killed with
SIGKILL at the last receipt, and started again to build what was waiting. A last upload of 90 MB shows the server's
memory.
"""

import csv
import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from threading import Event
from typing import Any
from urllib.request import urlopen
from zipfile import ZipFile

import psutil
from harness import ARENA, arena

from spline_arena.model.tournament import Limit
from spline_arena.starters.project import starter_files
from spline_arena.store import RunReader
from spline_rules import get_game

ENTRANTS = 200
READERS = 20
SECONDS = 60
MEGABYTE = 1 << 20


def make_contest(folder: Path) -> Path:
    (folder / "class.csv").write_text("id,name\n" + "".join(f"s{n},Entrant {n}\n" for n in range(ENTRANTS)))
    settings = ("--set", f"roster={folder / 'class.csv'}", "--set", "limit.movetime=20ms")
    arena("league", "init", folder / "contest", *settings)
    return folder / "contest"


def weights_of(number: int) -> bytes:
    return Random(number).randbytes(MEGABYTE)


def hand_in_of(number: int) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, text in starter_files("python", get_game(), Limit(movetime_ms=20)).items():
            archive.writestr(name, text)
        archive.writestr("weights.bin", weights_of(number))
    return packed.getvalue()


@contextmanager
def hosted(league: Path) -> Iterator[tuple[psutil.Process, list[str]]]:
    """The process that serves, and the links. The host ends by SIGKILL."""
    command = [*ARENA, "league", "host", str(league), "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as host:
        try:
            url = host.stdout.readline().strip()
            ask(f"{url}api/runs")
            links = [
                row["link"] for row in csv.DictReader(io.StringIO(arena("league", "roster", league, "--links", url)))
            ]
            yield next(child for child in host.children() if "host_process" in " ".join(child.cmdline())), links
        finally:
            host.kill()


def ask(url: str, body: bytes | None = None) -> Any:
    with urlopen(url, body) as response:
        return json.load(response)


def follow(link: str, done: Event) -> None:
    news: dict[str, Any] = {"version": ""}
    while not done.wait(news.get("wait", 200) / 1000):
        news = ask(f"{link}/news?since={news['version']}")


def send(link: str, content: bytes, moment: float) -> float:
    time.sleep(max(moment - time.monotonic(), 0))
    ask(f"{link}/hand-ins?name=bot.zip", content)
    return time.monotonic() - moment


def state_of(league: Path) -> tuple[int, int]:
    with RunReader.open(league) as run:
        return run.count(), len(run.state().queue)


def count_intact(league: Path) -> int:
    """The entrants whose entry has the very weights that they sent."""
    with RunReader.open(league) as run:
        folders = {record.family: Path(record.spec.base) for record in run.engine_records() if record.spec}
        return sum(
            person.alias in folders and (folders[person.alias] / "weights.bin").read_bytes() == weights_of(number)
            for number, person in enumerate(run.state().people)
        )


def main() -> None:
    chooser, contents, done = Random(1), [*map(hand_in_of, range(ENTRANTS))], Event()
    earliest = (SECONDS - 1 if "--rush" in sys.argv else 0, 0)
    offsets = [chooser.uniform(earliest[number % 2], SECONDS) for number in range(ENTRANTS)]
    with tempfile.TemporaryDirectory() as scratch:
        league = make_contest(Path(scratch))
        with hosted(league) as (server, links), ThreadPoolExecutor(ENTRANTS + READERS) as threads:
            readers = [threads.submit(follow, link, done) for link in links[1::2][:READERS]]
            start, cpu = time.monotonic() + 1, sum(server.cpu_times()[:2])
            try:
                waits = [*threads.map(send, links, contents, (start + offset for offset in offsets))]
            finally:
                done.set()
            for reader in readers:
                reader.result()
            share = (sum(server.cpu_times()[:2]) - cpu) / SECONDS
        games, waiting = state_of(league)
        print(f"{len(waits)} receipts: median {median(waits):.3f} s, slowest {max(waits):.3f} s")
        print(f"Meanwhile {games} games were played, and the server took {share:.0%} of a core")
        print(f"Killed with {waiting} hand-ins waiting", flush=True)
        with hosted(league) as (server, links):
            while state_of(league)[1]:
                time.sleep(2)
            print(f"After a restart, {count_intact(league)} of {ENTRANTS} are entries, with their files intact")
            before = peak = server.memory_info().rss
            with ThreadPoolExecutor() as threads:
                large = threads.submit(send, links[0], bytes(90 * MEGABYTE), 0)
                while not large.done():
                    peak = max(peak, server.memory_info().rss)
                    time.sleep(0.005)
                large.result()
            print(f"An upload of 90 MB raised the server's memory by {(peak - before) / MEGABYTE:.1f} MB")


if __name__ == "__main__":
    main()
