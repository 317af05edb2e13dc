"""The time and memory of `arena ratings` on large stored runs, as multiples of the same command on an empty one.

Usage: python benchmarks/rating_speed.py
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import Any

from harness import ARENA

from spline_arena.model.records import GameRecord
from spline_arena.model.tournament import EngineSpec, SprtSettings, Tournament
from spline_arena.store import RunWriter
from spline_rules import get_game

CASES = [
    ("no games", 5, 0, {}),
    ("5 engines, 10,000 games", 5, 1000, {}),
    ("5 engines, 100,000 games", 5, 10_000, {}),
    ("100 engines, 99,000 games", 100, 20, {}),
    ("the same, with draws", 100, 20, {"game": "spline-plus"}),
    ("an SPRT of 100,000 games", 2, 100_000, {"format": "sprt", "sprt": SprtSettings(-0.01, 0.01)}),
    ("1,000 engines, 20 opponents each, 100,000 games", 1000, 10, {}),
]
OPPONENTS_IN_A_LARGE_FIELD = 20


def store_run(folder: Path, engines: int, games: int, settings: dict[str, Any]) -> None:
    """Rating never replays a game, so the moves need only be as long and as varied as real ones."""
    chooser, cells = random.Random(1), get_game().geometry.names
    skills = {f"engine-{number}": chooser.gauss(25, 4) if engines > 2 else 25 for number in range(engines)}
    openings = [tuple(chooser.sample(cells, 9)) for _ in range(1000)]
    tournament = Tournament(tuple(EngineSpec(name, ("none",)) for name in skills), games=games, **settings)
    margin = 1.5 if tournament.rules.has_draws else 0

    def record(game_id: int, white: str, black: str, opening: tuple[str, ...]) -> GameRecord:
        lead = chooser.gauss(skills[white] - skills[black], 6)
        winner = None if abs(lead) < margin else "white" if lead > 0 else "black"
        moves, reason = [*opening, *chooser.sample(cells, 14)], "line" if winner else "repetition"
        return GameRecord(game_id, 1, white, black, moves, len(opening), winner, reason, [1000] * 14, ["cp 10"] * 14)

    pairings = list(combinations(skills, 2))
    if engines > 100:
        pairings = chooser.sample(pairings, engines * OPPONENTS_IN_A_LARGE_FIELD // 2)
    with RunWriter.create(folder, tournament, openings) as run:
        for match, pair in enumerate(pairings):
            for start in range(0, games, 1000):
                numbers = range(start, min(start + 1000, games))
                first_id = match * games + 1
                run.add([record(first_id + n, pair[n % 2], pair[1 - n % 2], openings[n // 2 % 1000]) for n in numbers])


def start_ratings(folder: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([*ARENA, "ratings", folder], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def seconds_to_interrupt(folder: str, after: float) -> float:
    process = start_ratings(folder)
    time.sleep(after)
    start = time.perf_counter()
    process.send_signal(signal.SIGINT)
    process.wait()
    return time.perf_counter() - start


def measure(folder: str) -> tuple[float, float, float]:
    """Seconds, CPU-seconds and peak MiB."""
    start = time.perf_counter()
    process = start_ratings(folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("arena ratings failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # In the background it is ignored, and so in children.
    print("| Run | Seconds | CPU-seconds | Against no games | Peak MiB | Seconds from Ctrl-C |")
    print("|---|---:|---:|---:|---:|---:|")
    empty = None
    for label, *case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            store_run(Path(folder), *case)
            seconds, cpu, memory = min(measure(folder) for _ in range(3))
            interrupt = max(seconds_to_interrupt(folder, seconds * share) for share in (0.4, 0.6, 0.8))
        empty = empty or seconds
        figures = f"{seconds:.2f} | {cpu:.2f} | {seconds / empty:.1f}× | {memory:.0f} | {interrupt:.2f}"
        print(f"| {label} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
