"""The runner's own cost: plies a second at concurrency 1, with the C baseline's `random` on both sides.

    python benchmarks/runner_speed.py [--games N] [--cutegames PATH]

Each round times a bare write-poll-read loop, a whole `arena run`, and Cute Games if its path is given.
"""

import argparse
import json
import os
import select
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import both_sides, build_baseline, measure_run

ROUNDS = 3
CLOCK_MS, INCREMENT_MS = 10_000, 100


def bare_loop(baseline: Path, games: int) -> float:
    """No referee, clock or store. The engine's `bestmove none` ends a game, and that exchange counts as a ply too."""
    engines = [subprocess.Popen([baseline, "random"], stdin=-1, stdout=-1, bufsize=0) for _ in range(2)]
    sides = []
    for engine in engines:
        assert engine.stdin and engine.stdout
        readable = select.poll()
        readable.register(engine.stdout, select.POLLIN)
        sides.append((engine.stdin.fileno(), readable, engine.stdout.fileno()))
    go = b"\ngo p1time %d p2time %d p1inc %d p2inc %d\n" % (CLOCK_MS, CLOCK_MS, INCREMENT_MS, INCREMENT_MS)
    plies, started = 0, time.perf_counter()
    for _ in range(games):
        position, move = b"position startpos moves", b""
        while move != b" none":
            position += move
            stdin, readable, stdout = sides[plies & 1]
            os.write(stdin, position + go)
            readable.poll(1000)
            move = os.read(stdout, 4096)[8:-1]
            plies += 1
    seconds = time.perf_counter() - started
    for engine in engines:
        engine.communicate()
    return plies / seconds


def cute_games_seconds(program: Path, baseline: Path, games: int) -> float:
    (openings := baseline.with_name("openings.txt")).write_text("startpos\n")
    settings = {
        "games": games,
        "concurrency": 1,
        "ratinginterval": games,
        "openings": {"path": str(openings), "repeat": True},
        "timecontrol": {"type": "clock", "time": CLOCK_MS, "increment": INCREMENT_MS},
        "engines": both_sides(path=str(baseline), parameters="random"),
    }
    (path := baseline.with_name("settings.json")).write_text(json.dumps(settings))
    started = time.perf_counter()
    subprocess.run([program.resolve(), "--settings", path], cwd=path.parent, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--cutegames", type=Path)
    arguments = parser.parse_args()
    rates: dict[str, list[float]] = {"bare loop": [], "arena run": []}
    with tempfile.TemporaryDirectory() as folder:
        baseline = build_baseline(Path(folder))
        for _ in range(ROUNDS):
            rates["bare loop"].append(bare_loop(baseline, arguments.games))
            run = measure_run(
                games=arguments.games,
                concurrency=1,
                openings="none",
                limit={"clock": f"{CLOCK_MS}ms", "increment": f"{INCREMENT_MS}ms"},
                engines=both_sides(command=[str(baseline), "random"]),
            )
            rates["arena run"].append(run.plies / run.seconds)
            if arguments.cutegames:
                # It does not count plies, but the same two players make games of the same mean length.
                seconds = cute_games_seconds(arguments.cutegames, baseline, arguments.games)
                rates.setdefault("Cute Games", []).append(run.plies / seconds)
    for name, measured in rates.items():
        shares = ", ".join(f"{rate / bare:.0%}" for rate, bare in zip(measured, rates["bare loop"], strict=True))
        print(f"{name:<11}{statistics.median(measured):>9,.0f} plies/s   of the bare loop, by round: {shares}")


if __name__ == "__main__":
    main()
