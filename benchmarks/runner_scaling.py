"""How a run behaves on two cores, under a short time limit and at 100,000 games, and how fast the command starts.

python benchmarks/runner_scaling.py [cores] [time] [memory] [start]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ARENA, both_sides, build_baseline, measure_run

from spline_arena.model.tournament import BUILTIN_ENGINES


def cores() -> None:
    settings = {"games": 200, "limit": {"nodes": 25_000}, "engines": both_sides(builtin="mcts")}
    for _ in range(3):
        one, two = (measure_run(concurrency=concurrency, **settings).seconds for concurrency in (1, 2))
        print(f"CPU-bound engines: {one:.1f} s on one core and {two:.1f} s on two, {one / two:.2f}x")


def time_losses() -> None:
    engines = [{"builtin": name} for name in BUILTIN_ENGINES]
    for games, limit in ((200, {"movetime": "10ms"}), (10, {"clock": "2s", "increment": "20ms"})):
        run = measure_run(games=games, limit=limit, engines=engines)
        print(f"{limit}: {run.forfeits} forfeits in {run.games:,} games of the bundled engines")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        engines = both_sides(command=[str(build_baseline(Path(folder))), "random"])
        for games in (10_000, 100_000):
            print(f"{games:,} games: {measure_run(games=games, engines=engines).peak_mebibytes:.0f} MiB at the peak")


def start() -> None:
    def seconds(command: list[str]) -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    pairs = [(seconds([sys.executable, "-c", "pass"]), seconds([*ARENA, "--help"])) for _ in range(30)]
    bare, ours = map(min, zip(*pairs, strict=True))
    print(f"arena --help: {ours * 1000:.0f} ms, {ours / bare:.1f}x a bare Python start")


if __name__ == "__main__":
    parts = {"cores": cores, "time": time_losses, "memory": memory, "start": start}
    for part in sys.argv[1:] or parts:
        parts[part]()
