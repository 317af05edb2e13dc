"""Fit alphabeta's evaluation to the results of its own games, and rewrite its weights.

    python benchmarks/tuning/evaluation.py spline --games 20000

One run is one round of learning; later rounds learn from better games. Keep the new weights only if an SPRT against
the old ones accepts them (docs/kernel.md).
"""

import argparse
from collections.abc import Iterator
from itertools import chain
from math import log
from random import Random

import numpy as np
from common import random_move, write_weights

from spline_engine import kernel as kernels
from spline_engine.kernel.kernels import Kernel
from spline_engine.players import create
from spline_protocol import Engine, Limits, Search
from spline_rules import Game, Position, Side, get_game

# For each game: the sizes that are played in turn, each with its longest random opening.
BOARDS = {"spline": ((6, 50), (6, 50), (6, 36), (6, 24), (5, 26), (4, 10)), "spline-plus": ((4, 16),)}
SUMMARIES = {
    "spline": "Spline's evaluation, for the side without the parity and for the side with it.",
    "spline-plus": "The evaluation of Spline+, for the side that has just moved and for the side to move.",
}
NODES_PER_MOVE = 1000
POSITIONS_PER_GAME = 16
RIDGE = 20.0
RARE = 50
ELO_PER_LOGIT = 400 / log(10)

Sample = tuple[list[tuple[str, int, int]], float]


def self_play(engine: Engine, kernel: Kernel, opening: int, random: Random) -> list[Position]:
    """The positions of one game from the end of its opening on.

    In the opening one side plays at random, or both do. Mostly it is only the side with the parity, since that side
    would otherwise win nearly every game and there would be little to learn.
    """
    favourite = Side.WHITE if kernel.game.size > 4 else Side.BLACK
    careless = {favourite} if kernel.game.only_adds_balls and random.random() < 0.75 else set(Side)
    options = {option.name: option.default for option in engine.options}
    engine.new_game()
    positions = [position := kernel.game.start()]
    while not position.outcome:
        if position.ply < opening and position.turn in careless:
            move = random_move(kernel, position, random)
        else:
            search = Search(Limits(nodes=NODES_PER_MOVE), position, options, random, lambda: False, lambda _: None)
            move = str(engine.choose(position, search))
        positions.append(position := position.play(move))
    return positions[min(opening, position.ply) :]


def samples(game: Game, longest_opening: int, games: int, random: Random) -> Iterator[Sample]:
    """Quiet positions, as the terms of their evaluation, each with the points that the side to move went on to get."""
    engine, kernel = create("alphabeta"), kernels.load(game)
    heuristics = kernel.heuristics()
    for _ in range(games):
        *positions, end = self_play(engine, kernel, random.randint(2, longest_opening), random)
        winner = end.outcome and end.outcome.winner
        for position in random.sample(positions, min(len(positions), POSITIONS_PER_GAME)):
            node = kernel.root(position)
            if not node.threatened_cells() and not node.can_win_now():
                yield heuristics.explain(node), 0.5 if winner is None else float(winner is position.turn)


def fit(data: Iterator[Sample]) -> dict[str, tuple[int, int]]:
    """Logistic regression by Newton's method."""
    columns: dict[str, int] = {}
    rows, points = [], []
    for terms, result in data:
        row = np.zeros(512, np.int8)
        for name, role, sign in terms:
            row[2 * columns.setdefault(name, len(columns)) + role] += sign
        rows.append(row)
        points.append(result)
    counts = np.array(rows)[:, : 2 * len(columns)].astype(np.float32)
    counts[:, np.count_nonzero(counts, axis=0) < RARE] = 0
    weights = np.zeros(counts.shape[1], np.float32)
    for _ in range(8):
        expected = 1 / (1 + np.exp(-counts @ weights))
        curvature = (counts.T * (expected * (1 - expected))) @ counts + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, counts.T @ (np.float32(points) - expected) - RIDGE * weights)
    print(f"{len(points):,} positions; mean squared error {np.mean((points - expected) ** 2):.4f}")
    pairs = np.rint(weights * ELO_PER_LOGIT).astype(int).reshape(-1, 2).tolist()
    return {name: tuple(pairs[columns[name]]) for name in sorted(columns) if any(pairs[columns[name]])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=BOARDS)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    boards, random = BOARDS[arguments.game], Random(arguments.seed)
    games = arguments.games // len(boards)
    data = chain(*(samples(get_game(arguments.game, size), opening, games, random) for size, opening in boards))
    write_weights(arguments.game.replace("-", "_"), SUMMARIES[arguments.game], fit(data))


if __name__ == "__main__":
    main()
