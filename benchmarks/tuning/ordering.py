"""Tune a solver's move ordering for small proofs, and rewrite its weights.

    python benchmarks/tuning/ordering.py spline --steps 20000

Each step solves one position twice, with all the weights nudged at random one way and then the other, and moves them
toward the nudge that took fewer nodes (SPSA).
"""

import argparse
from functools import cache
from math import log
from random import Random
from typing import Any

import numpy as np
from common import random_move, write_weights

from spline_engine import kernel as kernels
from spline_engine.kernel.kernels import Kernel
from spline_engine.tables.weights import spire_ordering, spline_ordering
from spline_rules import Position, get_game

MODULES = {"spline": spline_ordering, "spire": spire_ordering}
# Sizes and plies at which a proof takes some thousands of nodes.
BOARDS = {"spline": ((4, 0, 6), (5, 20, 27), (5, 20, 27), (5, 20, 27), (6, 54, 60)), "spire": ((4, 2, 4),)}
NUDGE = 30
FIRST_STEP, LAST_STEP = 10.0, 1.0
# Proofs far smaller than this cost next to nothing, so they should hardly count.
SMALL_PROOF = 3000
MOST_NODES = 200_000

kernel_for = cache(kernels.load)


def named(game: str, weights: np.ndarray) -> dict[str, Any]:
    """The weights as the game's module holds them: a whole number or a pair for each name."""
    rows = weights.round().astype(int).tolist()
    return dict(zip(MODULES[game].WEIGHTS, map(tuple, rows) if weights.ndim > 1 else rows, strict=True))


def random_opening(kernel: Kernel, plies: int, random: Random) -> Position:
    position = kernel.game.start()
    while position.ply < plies:
        position = position.play(random_move(kernel, position, random))
        if position.outcome:
            position = kernel.game.start()
    return position


def cost(kernel: Kernel, position: Position, weights: np.ndarray) -> float:
    budget = kernel.budget(MOST_NODES)
    budget.allow(MOST_NODES, lambda: False)
    kernel.solver(64 << 20, named(kernel.game.name, weights)).bound(kernel.root(position), 1, budget)
    return log(budget.spent() + SMALL_PROOF)


def step(game: str, weights: np.ndarray, size: float, random: Random) -> np.ndarray:
    board, first_ply, last_ply = random.choice(BOARDS[game])
    kernel = kernel_for(get_game(game, board))
    position = random_opening(kernel, random.randint(first_ply, last_ply), random)
    direction = np.reshape([random.choice((-1, 1)) for _ in weights.flat], weights.shape)
    behind, ahead = (cost(kernel, position, weights + sign * NUDGE * direction) for sign in (-1, 1))
    return weights + size * max(-0.7, min(behind - ahead, 0.7)) * direction


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", nargs="?", choices=MODULES, default="spline")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    game, module, random = arguments.game, MODULES[arguments.game], Random(arguments.seed)
    weights = np.array(list(module.WEIGHTS.values()), dtype=float)
    for done in range(arguments.steps):
        weights = step(game, weights, FIRST_STEP + (LAST_STEP - FIRST_STEP) * done / arguments.steps, random)
    write_weights(f"{game}_ordering", module.__doc__, named(game, weights))


if __name__ == "__main__":
    main()
