"""How well each board's hard book tells a stronger engine from a weaker one, against random openings.

    python benchmarks/book_separation.py [BOARD...] [past-the-end]

Each figure is the stronger engine's score with two standard errors, taken over colour-swapped pairs.
`past-the-end` plays a run that outlasts the book of 4x4 Spline, between engines that repeat themselves.
"""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import BASELINE, arena, played

Engine = dict[str, Any]
Game = dict[str, Any]

GAMES = 300
# The books were mined with other seeds.
SEED = 1001
GAMES_IN_THE_BOOK, GAMES_IN_A_LONG_RUN = 2000, 8000


def bundled(name: str, nodes: int) -> Engine:
    return {"name": f"{name} {nodes:,}", "builtin": name, "limit": {"nodes": nodes}}


PERFECT = {"name": "perfect", "builtin": "perfect", "limit": {"depth": 30}}
BASELINE_MCTS = {
    "name": "plain C MCTS 25,000",
    "build": ["cc", "-O3", str(BASELINE), "-o", "baseline", "-lm"],
    "command": ["./baseline", "mcts"],
    "limit": {"nodes": 25_000},
}
SEARCHERS = bundled("alphabeta", 20_000), bundled("alphabeta", 4000)
PAIRINGS = {
    "spline-4": [(PERFECT, BASELINE_MCTS), (bundled("mcts", 1000), bundled("mcts", 100))],
    **{board: [SEARCHERS] for board in ("spline-5", "spline-6", "spire-4", "spline-plus-4", "spargo-4")},
}


def games_of(run: Path) -> list[Game]:
    return [json.loads(line) for line in arena("games", run, "--format", "jsonl").splitlines()]


def score(engine: Engine, games: list[Game]) -> str:
    pairs: dict[int, float] = defaultdict(float)
    for game in games:
        points = 0.5 if game["winner"] is None else game[game["winner"]] == engine["name"]
        pairs[(game["id"] + 1) // 2] += points / 2
    error = statistics.stdev(pairs.values()) / len(pairs) ** 0.5
    return f"{statistics.mean(pairs.values()):.0%} ± {200 * error:.0f}"


def print_board(board: str) -> None:
    game, size = board.rsplit("-", 1)
    for stronger, weaker in PAIRINGS[board]:
        figures = []
        for openings in "hard", "random":
            settings = {"game": game, "size": int(size), "games": GAMES, "openings": openings, "seed": SEED}
            with played(engines=[stronger, weaker], **settings) as run:
                figures.append(f"{openings} {score(stronger, games_of(run))}")
        print(f"{board}, {stronger['name']} v {weaker['name']}: {', '.join(figures)}", flush=True)


def print_past_the_end() -> None:
    repetitive = {**bundled("mcts", 1000), "options": {"Seed": 1}}
    with played(engines=[{**PERFECT, "options": {"Seed": 1}}, repetitive], games=GAMES_IN_A_LONG_RUN) as run:
        games, duplicates = games_of(run), json.loads(arena("ratings", run, "--format", "json"))["duplicates"]
    book, rest = games[:GAMES_IN_THE_BOOK], games[GAMES_IN_THE_BOOK:]
    print(f"perfect v {repetitive['name']}: {score(PERFECT, book)} on the book, {score(PERFECT, rest)} past its end")
    print(f"{duplicates} of its {len(games):,} games are duplicates")


def main() -> None:
    parts = [*PAIRINGS, "past-the-end"]
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"{__doc__}\nThe boards are {', '.join(PAIRINGS)}.")
    for part in sys.argv[1:] or parts:
        if part in PAIRINGS:
            print_board(part)
        else:
            print_past_the_end()


if __name__ == "__main__":
    main()
