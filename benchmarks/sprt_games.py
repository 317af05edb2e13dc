"""How many games an SPRT takes on hard openings, on random ones and from the empty board.

Usage: python benchmarks/sprt_games.py [SEEDS]

The first engine of each pair is the stronger. Each row is measured with the default bounds, and then on new seeds with
`elo1` set to the difference that those tests saw. A cell is the median length, and how many tests accepted H1.
"""

import json
import sys
from itertools import product
from statistics import median
from typing import Any

from book_separation import OPENINGS, PERFECT, Contender, alphabeta, mcts
from harness import arena, played

PAIRS = [(alphabeta(9), alphabeta(6)), (PERFECT, mcts(10_000)), (mcts(10_000), mcts(2000)), (mcts(1000), mcts(100))]
SMALLEST_ELO1 = 10


def run_test(engines: tuple[Contender, Contender], openings: str, seed: int, sprt: dict[str, int]) -> Any:
    with played(format="sprt", sprt=sprt, openings=openings, seed=seed, engines=engines) as run:
        return json.loads(arena("ratings", run, "--format", "json"))["sprt"]


def cell(tests: list[Any]) -> str:
    accepted = sum(test["verdict"] == "H1" for test in tests)
    return f"{median(test['games'] for test in tests):,.0f} ({accepted}/{len(tests)})"


def main(seeds: int = 5) -> None:
    print("| Engines | Openings | Elo | Games, default bounds | Games, fitted bounds |\n|---|---|---:|---:|---:|")
    for pair, openings in product(PAIRS, OPENINGS):
        default = [run_test(pair, openings, 1 + seed, {}) for seed in range(seeds)]
        elo = round(median(test["elo"] for test in default))
        fitted = [run_test(pair, openings, 101 + seed, {"elo1": max(elo, SMALLEST_ELO1)}) for seed in range(seeds)]
        names = " v ".join(engine["name"] for engine in pair)
        print(f"| {names} | {openings} | {elo:+} | {cell(default)} | {cell(fitted)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
