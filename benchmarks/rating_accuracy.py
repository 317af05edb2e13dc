"""How often the ratings and the SPRT are wrong about simulated engines of known strength. Every figure is seeded.

Usage: python benchmarks/rating_accuracy.py [ratings | sprt]
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import trueskill
from simulation import World

from spline_arena.formats.stopping_rule import SequentialTest
from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.converged import Fit
from spline_arena.ratings.evidence import WON, PairKind
from spline_arena.ratings.pair_statistics import PAIR_SCORES, expected_score

SKILLS = {"a": 30, "b": 28, "c": 26, "d": 24, "e": 22, "f": 20}
PAIRS_IN_A_MATCH = 100

WORLDS = {
    "fair": World(),
    "the mover wins 85%": World(advantage=6.1),
    "30% draws": World(margin=2.3),
    "White wins 90%, whoever moves": World(colour=7.55, mixed_movers=True),
    "80% of openings decided": World(decided=0.8, mixed_movers=True),
    "openings' biases of deviation 6": World(spread=6, mixed_movers=True),
}

# The chances of 0, 1/2, 1, 3/2 and 2 points from a pair, between equal engines.
PAIR_SHAPES = {
    "independent games": (0.25, 0, 0.5, 0, 0.25),
    "80% of pairs split": (0.1, 0, 0.8, 0, 0.1),
    "with draws": (0.1, 0.25, 0.3, 0.25, 0.1),
}


def round_robin(world: World, chooser: random.Random) -> list[PairKind]:
    """Every match is played on the same openings, as in a real one."""
    book = [world.opening(chooser) for _ in range(PAIRS_IN_A_MATCH)]
    return [
        (a, b, opening.mover, *world.play_pair(chooser, SKILLS[a] - SKILLS[b], opening))
        for a, b in combinations(SKILLS, 2)
        for opening in book
    ]


def the_arenas(pairs: list[PairKind]) -> dict[str, Any]:
    return Fit(list(SKILLS), Counter(pairs)).belief().centred_on(SKILLS).ratings()


def game_by_game(pairs: list[PairKind]) -> dict[str, Any]:
    model = trueskill.TrueSkill(draw_probability=0)
    ratings = dict.fromkeys(SKILLS, model.create_rating())
    for first, second, _, *results in pairs:
        for players, result in zip([(first, second), (second, first)], results, strict=True):
            winner, loser = players if result == WON else players[::-1]
            ratings[winner], ratings[loser] = trueskill.rate_1vs1(ratings[winner], ratings[loser], env=model)
    drift = fmean(rating.mu for rating in ratings.values()) - trueskill.MU
    return {name: model.create_rating(mu - drift, sigma) for name, (mu, sigma) in ratings.items()}


def rating_errors(world: World, method: Callable[[list[PairKind]], dict[str, Any]], trials: int) -> tuple[float, float]:
    """The share of tournaments ranked wrongly, and of true skills within μ ± 2σ."""
    misranked, covered = [], []
    for seed in range(trials):
        ratings = method(round_robin(world, random.Random(seed)))
        misranked.append(sorted(SKILLS, key=lambda name: -ratings[name].mu) != list(SKILLS))
        covered += [abs(ratings[name].mu - skill) <= 2 * ratings[name].sigma for name, skill in SKILLS.items()]
    return fmean(misranked), fmean(covered)


def sprt_errors(
    shape: Sequence[float], settings: SprtSettings, true_elo: float, trials: int
) -> tuple[float, float, float]:
    """The share of tests that accept H1, of final intervals that hold the truth, and the mean number of games."""
    shift = expected_score(true_elo) - 0.5
    chances = [shape[0] - shift, *shape[1:4], shape[4] + shift]
    accepted, covered, games = [], [], []
    for seed in range(trials):
        chooser, test = random.Random(f"{true_elo} {seed}"), SequentialTest(settings, book_size=1)
        while not test.stop:
            test.add(chooser.choices(range(len(PAIR_SCORES)), chances)[0])
        _, low, high = test.elo
        accepted.append(test.verdict == "H1")
        covered.append((low is None or low <= true_elo) and (high is None or true_elo <= high))
        games.append(2 * test.pairs)
    return fmean(accepted), fmean(covered), fmean(games)


def print_rating_errors() -> None:
    print("| Simulated game | Method | Tournaments | Misranked | Within ± 2σ |\n|---|---|---:|---:|---:|")
    cases = [(name, the_arenas, 400) for name in WORLDS] + [(name, game_by_game, 25) for name in list(WORLDS)[:2]]
    for name, method, trials in cases:
        misranked, covered = rating_errors(WORLDS[name], method, trials)
        print(f"| {name} | {method.__name__} | {trials} | {misranked:.1%} | {covered:.1%} |", flush=True)


def print_sprt_errors() -> None:
    print("| Pairs | Elo bounds, alpha, beta | False H1 | False H0 | Interval holds | Mean games |")
    print("|---|---|---:|---:|---:|---:|")
    cases = [(name, SprtSettings()) for name in PAIR_SHAPES] + [("independent games", SprtSettings(0, 50, 0.01, 0.1))]
    for name, settings in cases:
        at_h0, at_h1 = (sprt_errors(PAIR_SHAPES[name], settings, elo, 1000) for elo in (settings.elo0, settings.elo1))
        covered, games = (fmean(pair) for pair in zip(at_h0[1:], at_h1[1:], strict=True))
        figures = f"{at_h0[0]:.1%} | {1 - at_h1[0]:.1%} | {covered:.1%} | {games:.0f}"
        print(f"| {name} | {', '.join(f'{value:g}' for value in vars(settings).values())} | {figures} |", flush=True)


if __name__ == "__main__":
    for table in sys.argv[1:] or ("ratings", "sprt"):
        {"ratings": print_rating_errors, "sprt": print_sprt_errors}[table]()
        print()
