"""How well each kind of opening tells a stronger engine from a weaker one.

    python benchmarks/book_separation.py [BOARD...] [--games N] [--seed N] [--openings SETTING...] [--strong]

Prints a Markdown table. Each cell is the stronger engine's score with two standard errors, taken over colour-swapped
pairs, and then White's score. No pairing is one that a book was mined with.
"""

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml
from harness import BASELINE, arena, played

Contender = dict[str, Any]

BOOKS = Path(__file__).resolve().parents[1] / "configs" / "books"
OPENINGS = ["hard", "random", "none"]


def mcts(playouts: int) -> Contender:
    return {"name": f"mcts {playouts:,}", "builtin": "mcts", "limit": {"nodes": playouts}}


def alphabeta(depth: int) -> Contender:
    return {"name": f"alphabeta d{depth}", "builtin": "alphabeta", "limit": {"depth": depth}}


def with_solver(nodes: int) -> Contender:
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
STRONG_PAIRS = [(with_solver(20_000), with_solver(4000)), (with_solver(100_000), with_solver(20_000))]
PAIRS = {
    "spline-4": [(PERFECT, BASELINE_MCTS), *MCTS_PAIRS, (alphabeta(9), alphabeta(6))],
    "spline-5": [*MCTS_PAIRS, (with_solver(30_000), with_solver(3000))],
    "spline-6": [*PLAYED_BOARD_PAIRS, *STRONG_PAIRS],
    "spline-plus-4": PLAYED_BOARD_PAIRS,
    "spire-4": [*STRONG_PAIRS, MCTS_PAIRS[1]],
    **dict.fromkeys(("pylos-4", "spargo-4", "spargo-5", "spargo-6"), STRONG_PAIRS),
}


def play(
    board: str, engines: tuple[Contender, Contender], openings: str, games: int, seed: int
) -> list[dict[str, Any]]:
    game, size = board.rsplit("-", 1)
    settings = {"game": game, "size": int(size), "games": games, "openings": yaml.safe_load(openings), "seed": seed}
    with played(engines=engines, **settings) as run:
        return [json.loads(line) for line in arena("games", run, "--format", "jsonl").splitlines()]


def scores(name: str, games: list[dict[str, Any]]) -> str:
    pairs: dict[int, float] = defaultdict(float)
    for game in games:
        points = 0.5 if game["winner"] is None else game[game["winner"]] == name
        pairs[(game["id"] + 1) // 2] += points / 2
    error = statistics.stdev(pairs.values()) / len(pairs) ** 0.5
    white = statistics.mean({"white": 1, None: 0.5, "black": 0}[game["winner"]] for game in games)
    return f"{statistics.mean(pairs.values()):.0%} ± {200 * error:.0f} ({white:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("boards", nargs="*", metavar="BOARD", help=f"any of {', '.join(PAIRS)}; all by default")
    parser.add_argument("--games", type=int, default=200, help="for each figure")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--openings", nargs="+", help="as a config has them; by default any hard book, random and none")
    parser.add_argument("--strong", action="store_true", help="only alphabeta at 4,000, 20,000 and 100,000 nodes")
    arguments = parser.parse_args()
    if unknown := set(arguments.boards) - set(PAIRS):
        parser.error(f"there is no board {min(unknown)}")
    kinds = arguments.openings or OPENINGS
    print(f"| {' | '.join(['Board', 'Stronger', 'Weaker', *kinds])} |\n{'|---' * (3 + len(kinds))}|")
    for board in arguments.boards or PAIRS:
        has_book = (BOOKS / f"{board}.txt").exists()
        for pair in STRONG_PAIRS if arguments.strong else PAIRS[board]:
            names = [engine["name"] for engine in pair]
            cells = [
                scores(names[0], play(board, pair, kind, arguments.games, arguments.seed))
                if has_book or kind != "hard"
                else ""
                for kind in kinds
            ]
            print(f"| {' | '.join([board, *names, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
