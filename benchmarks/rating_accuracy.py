"""How the rating table, the SPRT and marks fare on real games, drawn from pools of bundled engines. All is seeded.

Usage: python benchmarks/rating_accuracy.py [round-robins | repeats | leagues | gaps | sprt | marks]...

The truth is what the same pairings give on the whole pool.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, count, islice, product
from random import Random
from statistics import NormalDist, fmean

import numpy
from pools import POOLS, among, draw_openings, open_pool, read_pool
from simulation import BOOK, scratch_league

from spline_arena.formats.league import LeagueFormat
from spline_arena.model.records import GameRecord, GameTask
from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.evidence import Sample, pairs_between
from spline_arena.ratings.fit import NOISE, Fit
from spline_arena.ratings.marking import mark
from spline_arena.ratings.pair_statistics import expected_score
from spline_arena.ratings.sprt import SequentialTest
from spline_arena.ratings.table import rate
from spline_arena.ratings.tally import WON, Tally, tally
from spline_arena.store.results import PlayedPair

DRAWS = 200
LEAGUES = 40


def holds(drawn: Tally, truth: Sequence[float]) -> list[bool]:
    """For each engine that played, whether μ ± 2σ holds the truth."""
    ratings = Fit(drawn).skills().ratings(drawn.anchors())
    return [abs(ratings[n].mu - truth[n]) <= 2 * ratings[n].sigma for n in numpy.flatnonzero(drawn.played)]


def truth_of(pool: Tally) -> list[float]:
    return [rating.mu for rating in Fit(pool).skills().ratings(pool.anchors())]


def score(pool: Tally, engine: int, opponent: int) -> float:
    games = among(pool, [engine, opponent]).games
    return numpy.where(games["white"] == engine, games["result"], WON - games["result"]).mean() / WON


def fields(pool: Tally) -> dict[str, Tally]:
    order = numpy.argsort(-Fit(pool).peak)
    places = numpy.argsort(order)
    return {
        "all": pool,
        "the best three": among(pool, order[:3]),
        "the next three": among(pool, order[2:5]),
        "neighbours only": pool.only(abs(places[pool.games["white"]] - places[pool.games["black"]]) == 1),
    }


def print_round_robins() -> None:
    sizes = 5, 10, 20, 50, 200, 800
    print(f"| Game | Field | {' | '.join(f'{size} openings' for size in sizes)} |\n|---|---|{'--:|' * len(sizes)}")
    for game in POOLS:
        for name, field in fields(read_pool(game)).items():
            truth, dice = truth_of(field), numpy.random.default_rng(1)
            shares = (numpy.mean([holds(draw_openings(field, n, dice), truth) for _ in range(DRAWS)]) for n in sizes)
            print(f"| {game} | {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def print_repeats() -> None:
    """Two neighbours swap names on half of the openings, which makes them equal. Each game is played 20 times.

    One replay in five differs in its moves, but too late to change the result.
    """
    sizes, dice = (1, 2, 5, 10, 20), numpy.random.default_rng(1)
    print(f"| Game | {' | '.join(f'{size} openings' for size in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for game in POOLS:
        pool, shares = read_pool(game), {size: [] for size in sizes}
        order = numpy.argsort(Fit(pool).peak)
        matches = [among(pool, order[place : place + 2]) for place in range(len(order) - 1)]
        for size, match, _ in product(sizes, matches, range(DRAWS // 2)):
            games = draw_openings(match, size, dice).games
            swapped = (dice.random(size) < 0.5)[games["opening"]]
            games["white"][swapped], games["black"][swapped] = games["black"][swapped], games["white"][swapped]
            games = numpy.tile(games, 20)
            games["moves"] ^= dice.integers(2**62, size=len(games)) * (dice.random(len(games)) < 0.2)
            shares[size] += holds(replace(match, games=games), [25] * len(order))
        print(f"| {game} | {' | '.join(f'{fmean(share):.1%}' for share in shares.values())} |", flush=True)


def print_leagues() -> None:
    """Three founders, and then the others arrive one by one. Each is played until it is placed."""
    print("| Game | Openings | μ ± 2σ holds |\n|---|--:|--:|")
    for game, size in product(POOLS, (10, 50, 1000)):
        pool, held = read_pool(game), []
        for seed in range(LEAGUES):
            played = play_league(pool, size, seed)
            held += holds(played, truth_of(with_pairings_of(played, pool)))
        print(f"| {game} | {size} | {fmean(held):.1%} |", flush=True)


def play_league(pool: Tally, openings: int, seed: int) -> Tally:
    """Each opening of the league's book stands for one that is drawn from the pool, and has that one's results."""
    games = draw_openings(pool, openings, numpy.random.default_rng(seed)).games
    results = dict(zip(games[["white", "black", "opening"]].tolist(), games["result"].tolist(), strict=True))
    numbers = {opening: number for number, opening in enumerate(BOOK[:openings])}

    def look_up(task: GameTask) -> GameRecord:
        result = results[pool.names.index(task.white), pool.names.index(task.black), numbers[task.opening]]
        winner = ("black", None, "white")[result]
        return GameRecord(task.id, 1, task.white, task.black, [*task.opening], len(task.opening), winner, "", [], [])

    names = Random(seed).sample(pool.names, len(pool.names))
    with scratch_league(names[:3], look_up, seed, BOOK[:openings]) as league:
        for name in names[3:]:
            league.add(name)
            league.follow(LeagueFormat(league.run))
        return tally([league.run])


def with_pairings_of(league: Tally, pool: Tally) -> Tally:
    """The whole pool, with the league's engines, and with each pairing weighted as the league's is."""
    games, numbers = pool.games.copy(), numpy.array([league.names.index(name) for name in pool.names])
    games["white"], games["black"] = numbers[games["white"]], numbers[games["black"]]
    weights = numpy.zeros((len(numbers), len(numbers)))
    numpy.add.at(weights, (league.games["white"], league.games["black"]), league.weights)
    whole = replace(league, games=games)
    vars(whole)["weights"] = (weights / weights.max())[games["white"], games["black"]]
    return whole


def print_gaps() -> None:
    """Each two engines' gap is found in every field that holds both."""
    print("| Game | A gap's widest range, at 5 to 95% | The crosstable's error, in points |\n|---|--:|--:|")
    for game in POOLS:
        pool = read_pool(game)
        engines = range(len(pool.names))
        scores = {pairing: score(pool, *pairing) for pairing in combinations(engines, 2)}
        gaps = {pairing: [] for pairing in scores if 0.05 <= scores[pairing] <= 0.95}
        for field in (field for size in engines[1:] for field in combinations(engines, size + 1)):
            skills = NOISE * Fit(among(pool, field)).peak
            for a, b in gaps.keys() & set(combinations(field, 2)):
                gaps[a, b].append(skills[a] - skills[b])
        a, b = widest = max(gaps, key=lambda pairing: numpy.ptp(gaps[pairing]))
        with open_pool(game) as run:
            mu = {row.name: row.mu for row in rate([run]).standings}
        implied = {(a, b): NormalDist(0, NOISE).cdf(mu[pool.names[a]] - mu[pool.names[b]]) for a, b in scores}
        error = 100 * fmean((implied[pairing] - scores[pairing]) ** 2 for pairing in scores) ** 0.5
        between = f"{pool.names[a]} and {pool.names[b]}, at {scores[widest]:.0%}"
        print(f"| {game} | {numpy.ptp(gaps[widest]):.2f}, between {between} | {error:.2f} |", flush=True)


@cache
def neighbours_pairs(game: str) -> list[list[int]]:
    """The half points of each pair of each match between neighbours, for the stronger."""
    with open_pool(game) as run:
        names = [row.name for row in rate([run]).standings]
        return [[pair.half_points for pair in pairs_between([run], *names[n : n + 2])] for n in range(len(names) - 1)]


def matches_scoring(share: float) -> Iterator[Iterator[PlayedPair]]:
    """Real matches without end, in which so many pairs are turned round that the first engine scores this share."""
    chooser = Random(share)

    def pairs(real: list[int]) -> Iterator[PlayedPair]:
        kept = (1 + (share - 0.5) / (fmean(real) / 4 - 0.5)) / 2
        for number in count():
            half_points = chooser.choice(real)
            half_points = half_points if chooser.random() < kept else 4 - half_points
            yield PlayedPair(2 * number + 1, half_points, number, (number, ~number), str(number), ("a", "b"))

    able = [real for game in POOLS for real in neighbours_pairs(game) if fmean(real) / 4 - 0.55 >= abs(share - 0.5)]
    return (pairs(chooser.choice(able)) for _ in count())


def print_sprt() -> None:
    print("| True Elo | H1 accepted | The test's Elo interval holds | That of 100 pairs holds |\n|--:|--:|--:|--:|")
    for elo in -20, 0, 5, 10, 15, 20, 40, 100:
        found = []
        for pairs in islice(matches_scoring(expected_score(elo)), 2 * DRAWS):
            test, fixed = SequentialTest(SprtSettings()), Sample(islice(pairs, 100)).head_to_head("a", "b")
            while not test.stop:
                test.add(next(pairs))
            intervals = test.elo[1:], (fixed.elo_low, fixed.elo_high)
            found.append([test.verdict == "H1", *((low or -1e9) <= elo <= (high or 1e9) for low, high in intervals)])
        print(f"| {elo} | {' | '.join(f'{share:.1%}' for share in numpy.mean(found, axis=0))} |", flush=True)


def print_marks() -> None:
    print("| Mark | True score | pass | close | fail |\n|--:|--:|--:|--:|--:|")
    for share, away in product((0.5, 0.75), (-0.1, -0.05, 0.05, 0.1)):
        verdicts = (mark(pairs, share) for pairs in islice(matches_scoring(share + away), DRAWS))
        results = Counter(verdict.result for verdict in verdicts if verdict)
        figures = (f"{results[result] / DRAWS:.1%}" for result in ("pass", "close", "fail"))
        print(f"| {share:.0%} | {share + away:.0%} | {' | '.join(figures)} |", flush=True)


PARTS = {
    "round-robins": print_round_robins,
    "repeats": print_repeats,
    "leagues": print_leagues,
    "gaps": print_gaps,
    "sprt": print_sprt,
    "marks": print_marks,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
        print()
