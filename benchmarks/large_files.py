"""Reading the largest book that the arena takes, and writing a million positions.

    python benchmarks/large_files.py

Each book is timed as a whole `arena run` of two games, beside the same run with a book of one line. Ctrl-C is sent at
several moments of such a run, and the longest wait for its end is given.
"""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from harness import ARENA, both_sides

from spline_arena.model.records import GameRecord
from spline_arena.model.tournament import EngineSpec, Tournament
from spline_arena.store import RunWriter
from spline_rules import get_game

BOOK_BYTES = 16 << 20
BASE = get_game().start().legal_moves()
TAGS = "".join(f'[{tag} "?"]\n' for tag in ("Event", "Site", "Date", "Round", "White", "Black", "Result"))


def lines(plies: int) -> Iterator[str]:
    random = Random(1)
    while True:
        yield " ".join(random.sample(BASE, plies)) + "\n"


def write_book(path: Path, entries: Iterator[str], most_bytes: int) -> None:
    with path.open("w") as file:
        while (most_bytes := most_bytes - len(entry := next(entries))) >= 0:
            file.write(entry)


def run_arena(*arguments: object, interrupt_after: float | None = None) -> tuple[float, float, float]:
    """Seconds to its end, from the start or from Ctrl-C; CPU seconds; and its peak of mebibytes."""
    started = time.perf_counter()
    process = subprocess.Popen([*ARENA, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if interrupt_after is not None:
        time.sleep(interrupt_after)
        started = time.perf_counter()
        os.kill(process.pid, signal.SIGTERM)  # The arena takes it as Ctrl-C, and a background job may ignore SIGINT.
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert interrupt_after is not None or process.returncode == 0, arguments
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure_books(folder: Path) -> None:
    config, runs = folder / "arena.yaml", (folder / f"run-{number}" for number in count())
    config.write_text(json.dumps({"games": 2, "openings": "book.txt", "engines": both_sides(builtin="random")}))
    books = {
        "one line": (lines(6), 30),
        "16 MiB, 6 plies a line": (lines(6), BOOK_BYTES),
        "16 MiB, 1 ply a line": (lines(1), BOOK_BYTES),
        "16 MiB of PGN": ((f"{TAGS}\n{line}*\n\n" for line in lines(6)), BOOK_BYTES),
    }
    print("| Book | Seconds | CPU seconds | MiB | Longest wait after Ctrl-C |\n|---|---|---|---|---|")
    for name, (entries, size) in books.items():
        write_book(folder / "book.txt", entries, size)
        seconds, cpu, mebibytes = run_arena("run", config, "--out", next(runs))
        waits = [run_arena("run", config, "--out", next(runs), interrupt_after=seconds * s)[0] for s in (0.3, 0.5, 0.7)]
        print(f"| {name} | {seconds:.1f} | {cpu:.1f} | {mebibytes:.0f} | {max(waits):.2f} s |", flush=True)


def measure_positions(folder: Path) -> None:
    random, position, moves = Random(1), get_game().start(), []
    while not position.outcome:
        moves.append(random.choice(position.legal_moves()))
        position = position.play(moves[-1])
    times, reports = [1] * len(moves), ["info score cp 0"] * len(moves)
    game = GameRecord(0, 1, "a", "b", moves, 0, position.outcome.winner.value, "line", times, reports)
    print("\n| Positions | Seconds | CPU seconds | MiB |\n|---|---|---|---|")
    for positions in (100_000, 1_000_000):
        run = folder / f"positions-{positions}"
        with RunWriter.create(run, Tournament(tuple(EngineSpec(name, ("true",)) for name in "ab")), [()]) as writer:
            for first in range(1, positions // len(moves), 1000):
                writer.add([game._replace(id=number) for number in range(first, first + 1000)])
            written = writer.count() * len(moves)
        seconds, cpu, mebibytes = run_arena("games", run, "--format", "positions")
        print(f"| {written:,} | {seconds:.1f} | {cpu:.1f} | {mebibytes:.0f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        measure_books(Path(temporary))
        measure_positions(Path(temporary))
