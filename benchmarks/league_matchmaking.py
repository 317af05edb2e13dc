"""What a league's matchmaking saves, and whether its intervals stay honest, mostly on simulated engines. All is seeded.

Usage: python benchmarks/league_matchmaking.py [newcomer | field | gaps | copies | coverage | coverage-with-colour]
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import combinations, pairwise
from math import exp, inf, log
from pathlib import Path
from random import Random
from statistics import fmean, linear_regression

import numpy
from harness import arena, build_baseline
from simulation import SimulatedLeague, World

from spline_arena.formats.league import League
from spline_arena.ratings import rate
from spline_arena.ratings.fit import Fit
from spline_arena.ratings.participants import Participants
from spline_arena.ratings.table import fit_of
from spline_arena.ratings.tally import tally
from spline_arena.store import RunReader

VERSIONS = {f"v{number:02}": 30 * number / 19 for number in range(20)}
TARGET_SIGMAS = (1.5, 1.0, 0.75)
FIELD_GAMES = 8000
FAIR = World()
CLOSE_FIELDS = {
    "20 equal": [0] * 20,
    "20 of deviation 1": [1] * 20,
    "15 equal, among 10 of deviation 12": [0] * 15 + [12] * 10,
}


@contextmanager
def league_of(founders: Mapping[str, float], seed: int, world: World = FAIR) -> Iterator[SimulatedLeague]:
    with tempfile.TemporaryDirectory() as folder, SimulatedLeague(Path(folder), founders, world, seed) as league:
        yield league


def games_to_reach_sigmas(league: SimulatedLeague, chooser: Random | None) -> list[float]:
    """With a `chooser`, the opponents are drawn at random. The games are then taken out of the league again."""
    played, sigmas = [0], [inf]
    with league.run.transaction() as connection:
        while sigmas[-1] > min(TARGET_SIGMAS):
            pairs = max(5, played[-1] // 12)
            if chooser:
                for opponent in chooser.choices(list(VERSIONS), k=pairs):
                    league.play_match("new", opponent, 2)
            else:
                league.follow(League(league.run, games=2 * pairs))
            played.append(played[-1] + 2 * pairs)
            sigmas.append(min(sigmas[-1], *(row.sigma for row in rate([league.run]).standings if row.name == "new")))
        connection.rollback()
    return numpy.interp([sigma**-2 for sigma in TARGET_SIGMAS], [sigma**-2 for sigma in sigmas], played).tolist()


def print_newcomer() -> None:
    """No matchmaking can make the newcomer's σ less than its neighbours', so that is varied too."""
    print("| Games of each earlier version | σ | Chosen opponents | Random opponents | Times fewer |")
    print("|---:|---:|---:|---:|---:|")
    for games in 200, 40:
        with league_of(VERSIONS, seed=1) as league:
            for pairing in combinations(VERSIONS, 2):
                league.play_match(*pairing, games)
            league.add("new", 30 + 30 / 19, family="v19")
            chosen = numpy.mean([games_to_reach_sigmas(league, None) for _ in range(6)], axis=0)
            at_random = numpy.mean([games_to_reach_sigmas(league, Random(seed)) for seed in range(6)], axis=0)
        for sigma, few, many in zip(TARGET_SIGMAS, chosen, at_random, strict=True):
            print(f"| {19 * games:,} | {sigma} | {few:.0f} | {many:.0f} | {many / few:.1f} |", flush=True)


def squared_gap_error(skills: Mapping[str, float], found: Mapping[str, float]) -> float:
    neighbours = pairwise(sorted(skills, key=skills.__getitem__))
    return fmean((found[a] - found[b] - skills[a] + skills[b]) ** 2 for a, b in neighbours)


def after_a_round_robin(skills: Mapping[str, float], pairs: int, chooser: Random) -> dict[str, float]:
    evidence = Counter(
        (a, b, 0, *FAIR.play_pair(chooser, skills[a] - skills[b], FAIR.opening(chooser)))
        for a, b in combinations(skills, 2)
        for _ in range(pairs)
    )
    return {name: mu for name, (mu, _) in Fit(list(skills), evidence).skills().ratings().items()}


def print_field() -> None:
    """The round robin's games for the league's error are read off a line through its errors, on logarithmic scales."""
    league_errors, past_two_sigma, round_robin_errors = [], [], {pairs: [] for pairs in (10, 15, 20, 30)}
    for seed in range(5):
        chooser = Random(seed)
        skills = {f"e{number}": chooser.gauss(25, 12) for number in range(40)}
        with league_of(skills, seed) as league:
            league.follow(League(league.run, games=FIELD_GAMES))
            league_errors.append(squared_gap_error(skills, {row.name: row.mu for row in rate([league.run]).standings}))
            past_two_sigma.append(gaps_past_two_sigma(league.run, league.skills))
        for pairs, errors in round_robin_errors.items():
            errors.append(squared_gap_error(skills, after_a_round_robin(skills, pairs, chooser)))
    slope, intercept = linear_regression(
        [log(2 * pairs * 780) for pairs in round_robin_errors], [log(fmean(e)) for e in round_robin_errors.values()]
    )
    error = fmean(league_errors)
    games = exp((log(error) - intercept) / slope)
    print(f"40 entries reach an error of {error**0.5:.2f} on adjacent gaps in {FIELD_GAMES:,} games, and in a round")
    print(f"robin in {games:,.0f}: {games / FIELD_GAMES:.1f} times fewer. {fmean(past_two_sigma):.1%} of gaps pass 2σ.")


def gaps_past_two_sigma(run: RunReader, skills: Mapping[str, float]) -> float:
    """The share of all the gaps between two entries whose error is more than twice their own σ."""
    fit = fit_of(tally([run]), Participants.of(run.engine_records())).skills()
    errors, variances = fit.mean - [skills[name] for name in fit.names], fit.covariance.diagonal()
    a, b = numpy.triu_indices(len(errors), 1)
    return numpy.mean((errors[a] - errors[b]) ** 2 > 4 * (variances[a] + variances[b] - 2 * fit.covariance[a, b]))


def print_gaps() -> None:
    """Each field is played until it is placed. The deviation of each entry's skill is given."""
    print("| Entries | Games | Gaps past 2σ |\n|---|---:|---:|")
    for name, deviations in CLOSE_FIELDS.items():
        shares, games = [], []
        for seed in range(20):
            chooser = Random(seed)
            with league_of({f"e{n}": chooser.gauss(25, spread) for n, spread in enumerate(deviations)}, seed) as league:
                league.follow(League(league.run))
                shares.append(gaps_past_two_sigma(league.run, league.skills))
                games.append(league.run.count())
        print(f"| {name} | {fmean(games):,.0f} | {fmean(shares):.1%} |", flush=True)


def print_copies(leagues: int = 20) -> None:
    """Real games between 20 copies of the C baseline's MCTS, on the default openings, until they are placed."""
    shares = []
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch, "engine")).mkdir()
        command = [str(build_baseline(home)), "mcts"]
        engines = [{"name": f"copy-{n}", "command": command, "limit": {"nodes": 100}} for n in range(20)]
        for seed in range(leagues):
            config, folder = Path(scratch, "league.yaml"), Path(scratch, f"league-{seed}")
            config.write_text(json.dumps({"seed": seed, "engines": engines}))
            arena("league", "init", folder, config)
            arena("league", "play", folder)
            with RunReader.open(folder) as run:
                shares.append(gaps_past_two_sigma(run, dict.fromkeys(run.tournament.names, 25)))
                print(f"Seed {seed}: {shares[-1]:.1%} of gaps pass 2σ after {run.count():,} games.", flush=True)
    print(f"The mean is {fmean(shares):.1%}.")


def covered(seed: int, world: World) -> list[bool]:
    """Three yardsticks, then six versions one after another, each played until it is placed."""
    chooser = Random(seed)
    with league_of({"weak": 20, "middling": 25, "strong": 30}, seed, world) as league:
        skill = 24.0
        for version in range(6):
            league.add(f"bot-v{version}", skill := skill + chooser.gauss(2, 2), family="bot")
            league.follow(League(league.run))
        return [abs(row.mu - league.skills[row.name]) <= 2 * row.sigma for row in rate([league.run]).standings]


def print_coverage(world: World) -> None:
    ratings = [holds for seed in range(30) for holds in covered(seed, world)]
    print(f"μ ± 2σ holds {fmean(ratings):.1%} of {len(ratings)} true skills in {world}.")


PARTS = {
    "newcomer": print_newcomer,
    "field": print_field,
    "gaps": print_gaps,
    "copies": print_copies,
    "coverage": partial(print_coverage, FAIR),
    "coverage-with-colour": partial(print_coverage, World(colour=7.55, mixed_movers=True)),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
