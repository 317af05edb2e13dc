"""How often the ratings and the SPRT are wrong about simulated engines of known strength. Every figure is seeded.

Usage: python benchmarks/rating_accuracy.py
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from statistics import fmean
from typing import Any

import trueskill

from spline_arena.formats.stopping_rule import SequentialTest
from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.converged import fit
from spline_arena.ratings.pair_statistics import PAIR_SCORES, expected_score

Games = Iterator[tuple[str, str, int]]

SKILLS = {"a": 30, "b": 28, "c": 26, "d": 24, "e": 22, "f": 20}
NOISE = 2**0.5 * trueskill.BETA

# The chances of 0, 1/2, 1, 3/2 and 2 points from a pair, between equal engines.
PAIR_SHAPES = {
    "independent games": (0.25, 0, 0.5, 0, 0.25),
    "80% of pairs split": (0.1, 0, 0.8, 0, 0.1),
    "with draws": (0.1, 0.25, 0.3, 0.25, 0.1),
}


def simulate_games(
    chooser: random.Random, advantage: float = 0, margin: float = 0, games_per_colour: int = 100
) -> Games:
    """A round robin, match by match, as (the engine that moves first, the other, 1, 0 or -1)."""
    pairings = [(a, b) for a, b in permutations(SKILLS, 2) if a < b]
    for a, b in pairings:
        for mover, other in [(a, b), (b, a)] * games_per_colour:
            lead = chooser.gauss(SKILLS[mover] + advantage - SKILLS[other], NOISE)
            yield mover, other, 0 if abs(lead) < margin else 1 if lead > 0 else -1


def converged(games: Games, **settings: float) -> dict[str, Any]:
    return fit(SKILLS, Counter(games), **settings).centred_on(SKILLS).ratings()


def without_advantage(games: Games) -> dict[str, Any]:
    return converged(games, advantage_sigma=1e-6)


def game_by_game(games: Games) -> dict[str, Any]:
    model = trueskill.TrueSkill(draw_probability=0)
    ratings = dict.fromkeys(SKILLS, model.create_rating())
    for mover, other, result in games:
        winner, loser = (mover, other)[::result]
        ratings[winner], ratings[loser] = trueskill.rate_1vs1(ratings[winner], ratings[loser], env=model)
    drift = fmean(rating.mu for rating in ratings.values()) - trueskill.MU
    return {name: model.create_rating(mu - drift, sigma) for name, (mu, sigma) in ratings.items()}


def rating_errors(method: Callable[[Games], dict[str, Any]], trials: int, **world: Any) -> tuple[float, float]:
    """The share of tournaments ranked wrongly, and of true skills within μ ± 2σ."""
    misranked, covered = [], []
    for seed in range(trials):
        ratings = method(simulate_games(random.Random(seed), **world))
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
    for world_name, world, method, trials in [
        ("fair", {}, converged, 500),
        ("fair", {}, game_by_game, 50),
        ("the mover wins 85%", {"advantage": 6.1}, converged, 500),
        ("the mover wins 85%", {"advantage": 6.1}, without_advantage, 500),
        ("the mover wins 85%", {"advantage": 6.1}, game_by_game, 50),
        ("30% draws", {"margin": 2.3}, converged, 500),
    ]:
        misranked, covered = rating_errors(method, trials, **world)
        print(f"| {world_name} | {method.__name__} | {trials} | {misranked:.1%} | {covered:.1%} |", flush=True)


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
    print_rating_errors()
    print()
    print_sprt_errors()
