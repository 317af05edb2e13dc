"""The runner's own cost, as ratios of plies a second, with the C baseline's `random` on both sides.

    python benchmarks/runner_speed.py [--cutegames PATH] [--games N] [--rounds N] [--info-lines 0,1,6] [CASE...]

The arena's time is that of a whole `arena run`, from the start of Python to the written report. It runs with its
bytecode, as an installed package does. The case against Cute Games needs its path.
Each case runs once for each count of `info` lines that the engines print, and flush, before a move.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from harness import both_sides, build_baseline, measure_run

from spline_arena.model.records import Batch, GameTask, Match
from spline_arena.model.tournament import EngineSpec, Limit, Tournament
from spline_arena.running.referee import plies, referee
from spline_arena.running.referee.match_player import MatchPlayer

CLOCK_MS, INCREMENT_MS = 10_000, 100
TABLE_BITS = "18"


class Setting(NamedTuple):
    baseline: Path
    cute_games: Path
    games: int
    info_lines: int = 0

    def command(self) -> list[str]:
        return [str(self.baseline), "random", TABLE_BITS, str(self.info_lines)]


def cute_games_seconds(setting: Setting, games: int, concurrency: int) -> float:
    program, baseline = setting.cute_games, setting.baseline
    (openings := baseline.with_name("openings.txt")).write_text("startpos\n")
    settings = {
        "games": games,
        "concurrency": concurrency,
        "ratinginterval": games,
        "openings": {"path": str(openings), "repeat": True},
        "timecontrol": {"type": "clock", "time": CLOCK_MS, "increment": INCREMENT_MS},
        "engines": both_sides(path=str(baseline), parameters=" ".join(setting.command()[1:])),
    }
    (path := baseline.with_name("settings.json")).write_text(json.dumps(settings))
    started = time.perf_counter()
    subprocess.run([program.resolve(), "--settings", path], cwd=path.parent, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def all_cores(setting: Setting) -> tuple[float, float]:
    concurrency = len(os.sched_getaffinity(0))
    limit = {"clock": f"{CLOCK_MS}ms", "increment": f"{INCREMENT_MS}ms"}
    engines = both_sides(command=setting.command())
    # Cute Games plays a fifth as many games before the arena and again after it, so a drift in the machine's speed
    # cancels out. It has next to no start-up.
    games = setting.games // 10 * 2
    seconds = cute_games_seconds(setting, games, concurrency)
    run = measure_run(games=setting.games, limit=limit, concurrency=concurrency, openings="none", engines=engines)
    seconds += cute_games_seconds(setting, games, concurrency)
    assert not run.forfeits
    # It does not count plies, but the same two players make games of the same mean length.
    return run.plies / run.seconds, run.plies / run.games * 2 * games / seconds


def compiled(setting: Setting) -> tuple[float, float]:
    """The referee and its engines alone, with no start-up, store or report. The two loops take turns."""
    limit = Limit(clock_ms=CLOCK_MS, increment_ms=INCREMENT_MS)
    tournament = Tournament(tuple(EngineSpec(name, tuple(setting.command()), limit) for name in "ab"))
    batch = Batch(Match(1, "a", "b", 1, 100), [GameTask(at + 1, *("ab", "ba")[at % 2], ()) for at in range(100)])
    assert referee.fastest_loop() is not plies, "the loop is not compiled; run make dev"
    with patch.object(referee, "fastest_loop", return_value=plies):
        interpreted = MatchPlayer(tournament, log=False)

    def rate(player: MatchPlayer) -> float:
        started = time.perf_counter()
        return sum(len(game.moves) for game in player.play(batch)) / (time.perf_counter() - started)

    with only_one_core(), MatchPlayer(tournament, log=False) as fast, interpreted:
        ours, theirs = zip(*((rate(fast), rate(interpreted)) for _ in range(setting.games // 400 + 1)), strict=True)
    return statistics.median(ours), statistics.median(theirs)


@contextmanager
def only_one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


CASES: dict[str, tuple[Callable[[Setting], tuple[float, float]], str]] = {
    "all-cores": (all_cores, "all cores busy, against Cute Games"),
    "compiled": (compiled, "the referee's compiled loop, against the same interpreted"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; by default, all")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cutegames", type=Path)
    parser.add_argument("--info-lines", default="0,1,6")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        setting = Setting(build_baseline(Path(folder)), arguments.cutegames, arguments.games)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        measure_run(games=2, engines=both_sides(command=setting.command()))  # This writes the bytecode.
        for case, lines in product(arguments.cases or CASES, map(int, arguments.info_lines.split(","))):
            measure, title = CASES[case]
            if "Cute Games" in title and not setting.cute_games:
                continue
            rounds = [measure(setting._replace(info_lines=lines)) for _ in range(arguments.rounds)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            ratios = ", ".join(f"{one / other:.2f}" for one, other in rounds)
            rates = f"{ours:>9,.0f} v {theirs:>7,.0f} plies/s"
            print(f"{title:<58}{lines} info lines {rates}   by round: {ratios}", flush=True)


if __name__ == "__main__":
    main()
