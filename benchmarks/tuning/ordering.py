"""Tune Spline's move ordering for small proofs, and rewrite its weights.

    python benchmarks/tuning/ordering.py --steps 20000

Each step solves one position twice, with all the weights nudged at random one way and then the other, and moves them
toward the nudge that took fewer nodes (SPSA).
"""

import argparse
from functools import cache
from math import log
from random import Random

from common import random_move, write_weights

from spline_engine import kernel as kernels
from spline_engine.kernel.kernels import Kernel
from spline_engine.tables.weights import spline_ordering
from spline_rules import Position, get_game

# Sizes and plies at which a proof takes some thousands of nodes.
BOARDS = ((4, 0, 6), (5, 20, 27), (5, 20, 27), (5, 20, 27), (6, 54, 60))
NUDGE = 30
FIRST_STEP, LAST_STEP = 10.0, 1.0
# Proofs far smaller than this cost next to nothing, so they should hardly count.
SMALL_PROOF = 3000
MOST_NODES = 200_000

Weights = dict[str, tuple[float, float]]
kernel_for = cache(kernels.load)


def shifted(weights: Weights, direction: Weights, distance: float) -> Weights:
    return {
        name: (a + distance * direction[name][0], b + distance * direction[name][1]) for name, (a, b) in weights.items()
    }


def rounded(weights: Weights) -> dict[str, tuple[int, int]]:
    return {name: (round(a), round(b)) for name, (a, b) in weights.items()}


def random_opening(kernel: Kernel, plies: int, random: Random) -> Position:
    position = kernel.game.start()
    while position.ply < plies:
        position = position.play(random_move(kernel, position, random))
        if position.outcome:
            position = kernel.game.start()
    return position


def cost(kernel: Kernel, position: Position, weights: Weights) -> float:
    budget = kernel.budget(MOST_NODES)
    budget.allow(MOST_NODES, lambda: False)
    kernel.solver(64 << 20, rounded(weights)).bound(kernel.root(position), 1, budget)
    return log(budget.spent() + SMALL_PROOF)


def step(weights: Weights, size: float, random: Random) -> Weights:
    board, first_ply, last_ply = random.choice(BOARDS)
    kernel = kernel_for(get_game("spline", board))
    position = random_opening(kernel, random.randint(first_ply, last_ply), random)
    direction = {name: (random.choice((-1, 1)), random.choice((-1, 1))) for name in weights}
    behind, ahead = (cost(kernel, position, shifted(weights, direction, sign * NUDGE)) for sign in (-1, 1))
    return shifted(weights, direction, size * max(-0.7, min(behind - ahead, 0.7)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    weights, random = dict(spline_ordering.WEIGHTS), Random(arguments.seed)
    for done in range(arguments.steps):
        weights = step(weights, FIRST_STEP + (LAST_STEP - FIRST_STEP) * done / arguments.steps, random)
    write_weights("spline_ordering", spline_ordering.__doc__, rounded(weights))


if __name__ == "__main__":
    main()
