"""What a league's matchmaking saves, and whether its intervals stay honest, in fields of known skill. All is seeded.

Usage: python benchmarks/league_matchmaking.py [field | gaps | copies]
"""

import json
import sys
import tempfile
from collections.abc import Mapping
from itertools import combinations, pairwise
from math import exp, log
from pathlib import Path
from random import Random
from statistics import fmean, linear_regression

from harness import arena, build_baseline
from simulation import by_skill, scratch_league

from spline_arena.formats.league import LeagueFormat
from spline_arena.ratings.fit import Fit
from spline_arena.ratings.tally import tally
from spline_arena.store import RunReader

FIELD_GAMES = 8000
LEAGUES = 20
CLOSE_FIELDS = {
    "20 equal": [0] * 20,
    "20 of deviation 1": [1] * 20,
    "15 equal, among 10 of deviation 12": [0] * 15 + [12] * 10,
}


def errors(run: RunReader, skills: Mapping[str, float]) -> tuple[float, float]:
    """The mean squared error of the gaps between neighbours, and the share of all gaps that are wrong by over 2σ."""
    found = Fit(counts := tally([run])).skills()
    truth = [skills[name] for name in counts.names]
    order = sorted(range(len(truth)), key=truth.__getitem__)
    gaps = {(a, b): found.gap(a, b) for a, b in combinations(order, 2)}
    wrong_by = {(a, b): gap.mu - truth[a] + truth[b] for (a, b), gap in gaps.items()}
    past_two_sigma = fmean(abs(wrong_by[pairing]) > 2 * gap.sigma for pairing, gap in gaps.items())
    return fmean(wrong_by[pairing] ** 2 for pairing in pairwise(order)), past_two_sigma


def after_a_league(skills: Mapping[str, float], seed: int, games: int | None = None) -> tuple[float, float]:
    with scratch_league(skills, by_skill(skills, seed), seed) as league:
        league.follow(LeagueFormat(league.run, games=games))
        return errors(league.run, skills)


def after_a_round_robin(skills: Mapping[str, float], seed: int, games: int) -> tuple[float, float]:
    with scratch_league(skills, by_skill(skills, seed), seed) as league:
        for pairing in combinations(skills, 2):
            league.play_match(*pairing, games)
        return errors(league.run, skills)


def print_field() -> None:
    """The round robin's games for the league's error are read off a line through its errors, on logarithmic scales."""
    choosers = enumerate(map(Random, range(LEAGUES)))
    fields = [({f"e{n}": chooser.gauss(25, 12) for n in range(40)}, seed) for seed, chooser in choosers]
    error, past_two_sigma = map(fmean, zip(*(after_a_league(*field, FIELD_GAMES) for field in fields), strict=True))
    round_robins = {780 * games: fmean(after_a_round_robin(*field, games)[0] for field in fields) for games in (20, 36)}
    slope, intercept = linear_regression([*map(log, round_robins)], [*map(log, round_robins.values())])
    games = exp((log(error) - intercept) / slope)
    print(f"40 entries reach an error of {error**0.5:.2f} on adjacent gaps in {FIELD_GAMES:,} games, and in a round")
    print(f"robin in {games:,.0f}: {games / FIELD_GAMES:.2f} times fewer. {past_two_sigma:.1%} of gaps pass 2σ.")


def print_gaps() -> None:
    """Each field is played until it is placed. The deviation of each entry's skill is given."""
    print("| Entries | Gaps past 2σ |\n|---|---:|")
    for name, deviations in CLOSE_FIELDS.items():
        shares = []
        for seed in range(LEAGUES):
            chooser = Random(seed)
            skills = {f"e{n}": chooser.gauss(25, deviation) for n, deviation in enumerate(deviations)}
            shares.append(after_a_league(skills, seed)[1])
        print(f"| {name} | {fmean(shares):.1%} |", flush=True)


def print_copies() -> None:
    """Real games between 20 copies of the C baseline's MCTS, on the default openings, until they are placed."""
    shares = []
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch, "engine")).mkdir()
        command = [str(build_baseline(home)), "mcts"]
        engines = [{"name": f"copy-{n}", "command": command, "limit": {"nodes": 100}} for n in range(20)]
        for seed in range(LEAGUES):
            config, folder = Path(scratch, "league.yaml"), Path(scratch, f"league-{seed}")
            config.write_text(json.dumps({"seed": seed, "engines": engines}))
            arena("league", "init", folder, config)
            arena("league", "play", folder)
            with RunReader.open(folder) as run:
                shares.append(errors(run, dict.fromkeys(run.tournament.names, 25))[1])
                print(f"Seed {seed}: {shares[-1]:.1%} of gaps pass 2σ after {run.count():,} games.", flush=True)
    print(f"The mean is {fmean(shares):.1%}.")


PARTS = {"field": print_field, "gaps": print_gaps, "copies": print_copies}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
