"""How often the ratings and the SPRT are wrong about simulated engines of known strength. Every figure is seeded.

Usage: python benchmarks/rating_accuracy.py [ratings | small-books | matches | sprt]
"""

import random
import sys
from collections.abc import Callable, Sequence
from itertools import combinations, islice
from statistics import fmean
from typing import Any

import trueskill
from simulation import WINNERS, SimulatedOpening, SimulatedPair, World

from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.evidence import WON
from spline_arena.ratings.fit import Fit
from spline_arena.ratings.pair_statistics import PAIR_SCORES, expected_score
from spline_arena.ratings.sprt import SequentialTest
from spline_arena.ratings.tally import Scan, Tally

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

# The number of openings, and the world.
SMALL_BOOKS = {
    "1 opening, on which White wins 85%": (1, World(advantage=6.1)),
    "6 fair openings": (6, World()),
    "6 openings with biases of deviation 6": (6, World(spread=6, mixed_movers=True)),
    "20 openings, half of them decided": (20, World(decided=0.5, mixed_movers=True)),
    "6 openings, each of which suits one engine": (6, World(preference=3)),
    "6 openings; deterministic engines": (6, World(variety=0)),
    "6 openings; 1 move in 100 varies": (6, World(variety=0.01)),
    "6 openings; 1 move in 10 varies": (6, World(variety=0.1)),
    "20 openings; 1 move in 3 varies; draws": (20, World(variety=1 / 3, margin=2.3)),
    "1 opening; 1 move in 100 varies": (1, World(variety=0.01)),
}

# The chances of 0, 1/2, 1, 3/2 and 2 points from a pair, between equal engines.
PAIR_SHAPES = {
    "independent games": (0.25, 0, 0.5, 0, 0.25),
    "80% of pairs split": (0.1, 0, 0.8, 0, 0.1),
    "with draws": (0.1, 0.25, 0.3, 0.25, 0.1),
}


Pairs = list[tuple[str, str, SimulatedOpening, SimulatedPair]]


def round_robin(world: World, chooser: random.Random, openings: int, skills: dict[str, int] = SKILLS) -> Pairs:
    """Every match is played on the same openings, as in a real one."""
    book = [world.opening(chooser) for _ in range(openings)]
    return [
        (a, b, book[pair.opening], pair)
        for a, b in combinations(skills, 2)
        for pair in islice(world.match(chooser, skills[a] - skills[b], book), PAIRS_IN_A_MATCH)
    ]


def tally_of(pairs: Pairs) -> Tally:
    scan = Scan()
    scan.add(
        (0, a, b, number, opening.mover, moves[0], WINNERS[results[0]], "line", moves[1], WINNERS[results[1]], "line")
        for a, b, opening, (number, results, moves) in pairs
    )
    return scan.tally()


def the_arenas(pairs: Pairs) -> dict[str, Any]:
    counts = tally_of(pairs)
    return Fit(list(SKILLS), counts.evidence, one_opening=counts.one_opening).skills().centred_on(SKILLS).ratings()


def game_by_game(pairs: Pairs) -> dict[str, Any]:
    model = trueskill.TrueSkill(draw_probability=0)
    ratings = dict.fromkeys(SKILLS, model.create_rating())
    for first, second, _, (_, results, _) in pairs:
        for players, result in zip([(first, second), (second, first)], results, strict=True):
            winner, loser = players if result == WON else players[::-1]
            ratings[winner], ratings[loser] = trueskill.rate_1vs1(ratings[winner], ratings[loser], env=model)
    drift = fmean(rating.mu for rating in ratings.values()) - trueskill.MU
    return {name: model.create_rating(mu - drift, sigma) for name, (mu, sigma) in ratings.items()}


def rating_errors(
    world: World, method: Callable[[Pairs], dict[str, Any]], trials: int, openings: int = PAIRS_IN_A_MATCH
) -> tuple[float, float]:
    """The share of tournaments ranked wrongly, and of true skills within μ ± 2σ."""
    misranked, covered = [], []
    for seed in range(trials):
        ratings = method(round_robin(world, random.Random(seed), openings))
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
        chooser, test = random.Random(f"{true_elo} {seed}"), SequentialTest(settings)
        while not test.stop:
            test.add(test.pairs, chooser.choices(range(len(PAIR_SCORES)), chances)[0])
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


def print_small_books() -> None:
    print("| Simulated game | Within ± 2σ |\n|---|---:|")
    for name, (openings, world) in SMALL_BOOKS.items():
        print(f"| {name} | {rating_errors(world, the_arenas, 100, openings)[1]:.1%} |", flush=True)


def print_matches() -> None:
    """Between two equal engines: a match of 200 games, and an SPRT with the default bounds and at most 1,000."""
    print("| Simulated game | Elo interval holds 0 | False H1 |\n|---|---:|---:|")
    for name, (openings, world) in SMALL_BOOKS.items():
        holds, accepted = [], []
        for seed in range(300):
            chooser, test = random.Random(seed), SequentialTest(SprtSettings())
            match = tally_of(round_robin(world, chooser, openings, {"a": 25, "b": 25})).head_to_head("a", "b")
            holds.append((match.elo_low or 0) <= 0 <= (match.elo_high or 0))
            pairs = world.match(chooser, 0, [world.opening(chooser) for _ in range(openings)])
            while seed < 100 and not test.stop and test.pairs < 500:
                pair = next(pairs)
                test.add(pair.opening, pair.half_points, pair.moves)
            accepted += [test.verdict == "H1"] if test.pairs else []
        print(f"| {name} | {fmean(holds):.1%} | {fmean(accepted):.1%} |", flush=True)


def print_sprt_errors() -> None:
    print("| Pairs | Elo bounds, alpha, beta | False H1 | False H0 | Interval holds | Mean games |")
    print("|---|---|---:|---:|---:|---:|")
    cases = [(name, SprtSettings()) for name in PAIR_SHAPES] + [("independent games", SprtSettings(0, 50, 0.01, 0.1))]
    for name, settings in cases:
        at_h0, at_h1 = (sprt_errors(PAIR_SHAPES[name], settings, elo, 1000) for elo in (settings.elo0, settings.elo1))
        covered, games = (fmean(pair) for pair in zip(at_h0[1:], at_h1[1:], strict=True))
        figures = f"{at_h0[0]:.1%} | {1 - at_h1[0]:.1%} | {covered:.1%} | {games:.0f}"
        print(f"| {name} | {', '.join(f'{value:g}' for value in vars(settings).values())} | {figures} |", flush=True)


TABLES = {
    "ratings": print_rating_errors,
    "small-books": print_small_books,
    "matches": print_matches,
    "sprt": print_sprt_errors,
}

if __name__ == "__main__":
    for table in sys.argv[1:] or TABLES:
        TABLES[table]()
        print()
