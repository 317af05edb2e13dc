"""How far from a known optimum each way of tuning ends, in Elo, as the median of 20 seeds. No step size is given.

    python benchmarks/tuning_methods.py [METHOD...]

The engines are simulated: strength is a function of the options, and each game is a draw from the Elo curve.
"""

import sys
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from spline_arena.formats.tuning.optimisers import LocalFit, Optimiser, Spsa
from spline_arena.formats.tuning.surface import Trial, without_effect
from spline_arena.ratings.libraries import Floats, np
from spline_arena.ratings.pair_statistics import expected_score

SEEDS = 20


def bowl(offset: Floats) -> float:
    return float(offset @ offset)


def valley(offset: Floats) -> float:
    """The options interact: their errors add up."""
    return bowl(offset) / 4 + float(offset.sum() ** 2)


class World(NamedTuple):
    label: str
    options: int
    idle: int
    games: int
    shape: Callable[[Floats], float] = bowl
    starts_at_the_optimum: bool = False
    elo_to_gain: float = 300
    useful_share: float = 1
    """Of each range, the low part in which the optimum and the start lie."""


WORLDS = [
    World("3 options, 2,000 games", 3, 0, 2000),
    World("10 options from the optimum, of which 3 do nothing, 1,000 games", 10, 3, 1000, starts_at_the_optimum=True),
    World("3 that interact, 2,000 games", 3, 0, 2000, valley),
    World("3 with ranges ten times too wide, 2,000 games", 3, 0, 2000, useful_share=0.1),
    World("3 with only 40 Elo to gain, 2,000 games", 3, 0, 2000, elo_to_gain=40),
]


METHODS: dict[str, Callable[[Floats, int], Optimiser]] = {
    "arena": lambda start, pairs: LocalFit(start, 0 * start, pairs),
    "spsa": lambda start, pairs: Spsa(start, 0 * start, pairs, 0 * start + 1 / 6, 0 * start + 0.01),
}


def elo_short(world: World, method: str, seed: int) -> float:
    """Each option has a weight of its own, scaled so that the usual start is `elo_to_gain` below the optimum."""
    dice = np.random.default_rng(seed)
    optimum = dice.uniform(0.15, 0.85, world.options)
    start = optimum + dice.uniform(0.2, 0.45, world.options) * np.sign(0.5 - optimum)
    weights = dice.uniform(0.5, 1.5, world.options) * (np.arange(world.options) >= world.idle)
    optimum, start = world.useful_share * optimum, world.useful_share * start
    scale = world.elo_to_gain / world.shape(weights * (start - optimum))

    def loss(point: Floats) -> float:
        return scale * world.shape(weights * (point - optimum))

    start = optimum if world.starts_at_the_optimum else start
    optimiser, trials = METHODS[method](start, world.games // 2), []
    for _ in range(world.games // 2):
        first, second = optimiser.propose(dice)
        trials.append(Trial(first, second, dice.binomial(2, expected_score(loss(second) - loss(first))) / 2))
        optimiser.learn(trials[-1])
    # In the arena, an option that made no difference keeps its start.
    is_idle = np.isin(range(world.options), without_effect(trials) if method == "arena" else [])
    return loss(np.where(is_idle, start, optimiser.best))


def main(methods: list[str]) -> None:
    print(f"| Engine | {' | '.join(methods)} |\n|---|{'--:|' * len(methods)}")
    for world in WORLDS:
        cells = (f"{median(elo_short(world, method, seed) for seed in range(SEEDS)):.1f}" for method in methods)
        print(f"| {world.label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(METHODS))
