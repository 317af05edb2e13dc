"""The time and memory of `arena ratings` on large stored runs, as multiples of the same command on an empty one.

Usage: python benchmarks/rating_speed.py
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import Any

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
]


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

    with RunWriter.create(folder, tournament, openings) as run:
        for match, pair in enumerate(combinations(skills, 2)):
            for start in range(0, games, 1000):
                numbers = range(start, min(start + 1000, games))
                first_id = match * games + 1
                run.add([record(first_id + n, pair[n % 2], pair[1 - n % 2], openings[n // 2 % 1000]) for n in numbers])


def measure(folder: str) -> tuple[float, float, float]:
    """Seconds, CPU-seconds and peak MiB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "spline_arena", "ratings", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("arena ratings failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    print("| Run | Seconds | CPU-seconds | Against no games | Peak MiB |\n|---|---:|---:|---:|---:|")
    empty = None
    for label, *case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            store_run(Path(folder), *case)
            seconds, cpu, memory = min(measure(folder) for _ in range(3))
        empty = empty or seconds
        print(f"| {label} | {seconds:.2f} | {cpu:.2f} | {seconds / empty:.1f}× | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
