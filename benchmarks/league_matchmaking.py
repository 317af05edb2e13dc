"""What a league's matchmaking saves, and whether its intervals stay honest, on simulated engines. All is seeded.

Usage: python benchmarks/league_matchmaking.py [newcomer | field | coverage]
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations, pairwise
from math import exp, log
from pathlib import Path
from random import Random
from statistics import fmean, linear_regression

from simulation import SimulatedLeague, World

from spline_arena.formats.league import League
from spline_arena.model.records import Match
from spline_arena.ratings import rate
from spline_arena.ratings.converged import Fit

TARGET_SIGMA = 0.75
GAMES_BETWEEN_LOOKS = 20
FIELD_GAMES = 8000


@contextmanager
def league_of(founders: Mapping[str, float], seed: int, world: World = World()) -> Iterator[SimulatedLeague]:  # noqa: B008
    with tempfile.TemporaryDirectory() as folder, SimulatedLeague(Path(folder), founders, world, seed) as league:
        yield league


def add_matches(league: SimulatedLeague, pairings: Sequence[tuple[str, str]], games: int, chooser: Random) -> None:
    """Play matches that the matchmaker did not choose."""
    first_ids = range(league.run.last_planned_id() + 1, sys.maxsize, games)
    league.run.add_matches(
        Match(1, *pairing, first_id, games, chooser.randrange(len(league.book)))
        for pairing, first_id in zip(pairings, first_ids, strict=False)
    )
    league.follow(League(league.run, games=len(pairings) * games))


def games_to_place(seed: int, by_information: bool) -> int:
    versions, chooser = {f"v{number:02}": 30 * number / 19 for number in range(20)}, Random(seed)
    with league_of(versions, seed) as league:
        add_matches(league, list(combinations(versions, 2)), 40, chooser)
        earlier_games = league.run.count()
        league.add("new", 30 + 30 / 19, family="v19")
        while next(row.sigma for row in rate([league.run]).standings if row.name == "new") > TARGET_SIGMA:
            if by_information:
                league.follow(League(league.run, games=GAMES_BETWEEN_LOOKS))
            else:
                opponents = chooser.choices(list(versions), k=GAMES_BETWEEN_LOOKS // 2)
                add_matches(league, [("new", opponent) for opponent in opponents], 2, chooser)
        return league.run.count() - earlier_games


def print_newcomer() -> None:
    chosen, at_random = (fmean(games_to_place(seed, way) for seed in range(10)) for way in (True, False))
    print(f"A newcomer at the top of 20 versions reaches σ = {TARGET_SIGMA} in {chosen:.0f} games, and against")
    print(f"random opponents in {at_random:.0f}: {at_random / chosen:.1f} times fewer.")


def squared_gap_error(skills: Mapping[str, float], found: Mapping[str, float]) -> float:
    neighbours = pairwise(sorted(skills, key=skills.__getitem__))
    return fmean((found[a] - found[b] - skills[a] + skills[b]) ** 2 for a, b in neighbours)


def after_a_round_robin(skills: Mapping[str, float], pairs: int, chooser: Random) -> dict[str, float]:
    world = World()
    evidence = Counter(
        (a, b, 0, *world.play_pair(chooser, skills[a] - skills[b], world.opening(chooser)))
        for a, b in combinations(skills, 2)
        for _ in range(pairs)
    )
    return {name: mu for name, (mu, _) in Fit(list(skills), evidence).belief().ratings().items()}


def print_field() -> None:
    """The round robin's games for the league's error are read off a line through its errors, on logarithmic scales."""
    league_errors, round_robin_errors = [], {pairs: [] for pairs in (10, 15, 20, 30)}
    for seed in range(10):
        chooser = Random(seed)
        skills = {f"e{number}": chooser.gauss(25, 12) for number in range(40)}
        with league_of(skills, seed) as league:
            league.follow(League(league.run, games=FIELD_GAMES))
            league_errors.append(squared_gap_error(skills, {row.name: row.mu for row in rate([league.run]).standings}))
        for pairs, errors in round_robin_errors.items():
            errors.append(squared_gap_error(skills, after_a_round_robin(skills, pairs, chooser)))
    slope, intercept = linear_regression(
        [log(2 * pairs * 780) for pairs in round_robin_errors], [log(fmean(e)) for e in round_robin_errors.values()]
    )
    error = fmean(league_errors)
    games = exp((log(error) - intercept) / slope)
    print(f"40 entries reach an error of {error**0.5:.2f} on adjacent gaps in {FIELD_GAMES:,} games, and in a round")
    print(f"robin in {games:,.0f}: {games / FIELD_GAMES:.1f} times fewer.")


def covered(seed: int, world: World) -> list[bool]:
    """Three yardsticks, then six versions one after another, each played until it is placed."""
    chooser = Random(seed)
    with league_of({"weak": 20, "middling": 25, "strong": 30}, seed, world) as league:
        skill = 24.0
        for version in range(6):
            league.add(f"bot-v{version}", skill := skill + chooser.gauss(2, 2), family="bot")
            league.follow(League(league.run))
        return [abs(row.mu - league.skills[row.name]) <= 2 * row.sigma for row in rate([league.run]).standings]


def print_coverage() -> None:
    for name, world in {"fair": World(), "White wins 90%": World(colour=7.55, mixed_movers=True)}.items():
        ratings = [holds for seed in range(60) for holds in covered(seed, world)]
        print(f"{name}: μ ± 2σ holds {fmean(ratings):.1%} of {len(ratings)} true skills.", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("newcomer", "field", "coverage"):
        {"newcomer": print_newcomer, "field": print_field, "coverage": print_coverage}[part]()
