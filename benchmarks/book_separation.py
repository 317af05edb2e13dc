"""How well each bundled book tells a stronger engine from a weaker one, beside random openings and the empty board.

    python benchmarks/book_separation.py [BOARD...] [--games N]

Prints the stronger engine's score with two standard errors, taken over colour-swapped pairs, as a Markdown table.
No pairing is one that a book was mined with.
"""

import argparse
import json
import statistics
from collections import defaultdict
from typing import Any

from harness import BASELINE, arena, played

Entrant = dict[str, Any]

OPENINGS = ("hard", "random", "none")


def mcts(playouts: int) -> Entrant:
    return {"name": f"mcts {playouts:,}", "builtin": "mcts", "limit": {"nodes": playouts}}


def alphabeta(depth: int) -> Entrant:
    return {"name": f"alphabeta d{depth}", "builtin": "alphabeta", "limit": {"depth": depth}}


def with_solver(nodes: int) -> Entrant:
    """Under a node limit, `alphabeta` turns to its solver as soon as a proof is within reach."""
    return {"name": f"alphabeta {nodes:,}", "builtin": "alphabeta", "limit": {"nodes": nodes}}


PERFECT = {"name": "perfect", "builtin": "perfect", "limit": {"nodes": 10**9}}
BASELINE_MCTS = {
    "name": "baseline MCTS 25,000",
    "build": ["cc", "-O3", str(BASELINE), "-o", "baseline", "-lm"],
    "command": ["./baseline", "mcts"],
    "limit": {"nodes": 25_000},
}
MCTS_PAIRS = [(mcts(20_000), mcts(4000)), (mcts(1000), mcts(100))]
PLAYED_BOARD_PAIRS = [(mcts(1500), mcts(500)), (alphabeta(4), alphabeta(3))]
PAIRS = {
    "spline-4": [(PERFECT, BASELINE_MCTS), *MCTS_PAIRS, (alphabeta(9), alphabeta(6))],
    "spline-5": [*MCTS_PAIRS, (with_solver(30_000), with_solver(3000))],
    "spline-6": [*PLAYED_BOARD_PAIRS, (with_solver(20_000), with_solver(4000))],
    "spline-plus-4": PLAYED_BOARD_PAIRS,
}


def play(board: str, engines: tuple[Entrant, Entrant], openings: str, games: int) -> list[dict[str, Any]]:
    game, size = board.rsplit("-", 1)
    with played(game=game, size=int(size), games=games, openings=openings, engines=engines) as run:
        return [json.loads(line) for line in arena("games", run, "--format", "jsonl").splitlines()]


def score(name: str, games: list[dict[str, Any]]) -> str:
    pairs: dict[int, float] = defaultdict(float)
    for game in games:
        points = 0.5 if game["winner"] is None else game[game["winner"]] == name
        pairs[(game["id"] + 1) // 2] += points / 2
    error = statistics.stdev(pairs.values()) / len(pairs) ** 0.5
    return f"{statistics.mean(pairs.values()):.0%} ± {200 * error:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("boards", nargs="*", metavar="BOARD", help=f"any of {', '.join(PAIRS)}; all by default")
    parser.add_argument("--games", type=int, default=200, help="for each figure")
    arguments = parser.parse_args()
    if unknown := set(arguments.boards) - set(PAIRS):
        parser.error(f"there is no book {min(unknown)}")
    print("| Book | Stronger | Weaker | Hard | Random | Empty board |\n|---|---|---|---|---|---|")
    for board in arguments.boards or PAIRS:
        for pair in PAIRS[board]:
            names = [engine["name"] for engine in pair]
            scores = [score(names[0], play(board, pair, openings, arguments.games)) for openings in OPENINGS]
            print(f"| {' | '.join([board, *names, *scores])} |", flush=True)


if __name__ == "__main__":
    main()
