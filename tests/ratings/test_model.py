import math
from collections import Counter
from itertools import combinations, product
from statistics import NormalDist, fmean

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spline_arena.ratings.evidence import DRAWN, LOST, UNPLAYED, WON, Pairs
from spline_arena.ratings.fit import Fit
from spline_arena.ratings.likelihood import Likelihood
from spline_arena.ratings.pair_model import NOISE, pair_chances
from spline_arena.ratings.pair_statistics import head_to_head

SKILLS = {"a": 30, "b": 28, "c": 26, "d": 24, "e": 22, "f": 20}
CONDITIONS = numpy.array([0.3, -0.6, 0.2, -1, -2, -1, -3, -1.5])


def round_robin(seed, advantage=0, colour=0, margin=0, decided=0, pairs=100):
    """White and Black have the move after alternate openings."""
    random, movers = numpy.random.default_rng(seed), numpy.arange(pairs) % 2
    certainty = 1000 * random.choice([-1, 1], pairs) * (random.random(pairs) < decided)
    biases, evidence = colour + advantage * (1 - 2 * movers) + certainty, Counter()
    for first, second in combinations(SKILLS, 2):
        gap = SKILLS[first] - SKILLS[second]
        leads = random.normal([biases + gap, biases - gap], NOISE)
        results = DRAWN + (leads > margin) - (leads < -margin)
        evidence.update((first, second, *outcome) for outcome in zip(movers.tolist(), *results.tolist(), strict=True))
    return evidence


def independent_games(first, second, share, pairs):
    """Exactly the pairs that a fair opening gives, on average, if `first` wins this share of the games."""
    white, black = {WON: share, LOST: 1 - share}, {LOST: share, WON: 1 - share}
    return Counter({(first, second, 0, a, b): round(pairs * white[a] * black[b]) for a, b in product(white, black)})


def ratings_of(names, evidence):
    return Fit(names, evidence).skills().centred_on(names).ratings()


@pytest.mark.parametrize("share", [0.5, 0.57, 0.75, 0.96])
def test_the_scale_is_trueskills(share):
    ratings = ratings_of("ab", independent_games("a", "b", share, 100_000))
    assert ratings["a"].mu - ratings["b"].mu == pytest.approx(NormalDist(0, 25 / 6 * 2**0.5).inv_cdf(share), abs=0.05)


@pytest.mark.parametrize("world", [{}, {"advantage": -4, "margin": 2.3}, {"colour": 7.5}, {"decided": 0.8}], ids=str)
def test_errors_are_as_large_as_the_deviations_say(world):
    fits = [ratings_of(SKILLS, round_robin(seed, **world)) for seed in range(25)]
    squares = [((mu - SKILLS[name]) / sigma) ** 2 for fit in fits for name, (mu, sigma) in fit.items()]
    assert 0.6 < fmean(squares) < 1.5


def test_the_move_and_the_colour_are_told_apart():
    advantage, colour = Fit(SKILLS, round_robin(1, advantage=-3, colour=6)).advantage_and_colour()
    assert abs(advantage.mu + 3) < 3 * advantage.sigma < 1
    assert abs(colour.mu - 6) < 3 * colour.sigma < 1


def test_unpaired_games_count():
    games = Counter({("a", "b", 0, WON, UNPLAYED): 30, ("b", "a", 0, LOST, UNPLAYED): 30})
    games += Counter({("a", "b", 0, LOST, UNPLAYED): 10, ("b", "a", 0, WON, UNPLAYED): 10})
    assert ratings_of("ab", games)["a"].mu == pytest.approx(27, abs=0.1)
    assert Fit("ab", games).chance_better("a", "b") > 0.999


def test_games_of_one_colour_cannot_tell_skill_from_the_move():
    games = Counter({("a", "b", 0, WON, UNPLAYED): 90, ("a", "b", 0, LOST, UNPLAYED): 10})
    assert Fit("ab", games).chance_better("a", "b") < 0.9


@pytest.mark.parametrize(("won", "split", "lost"), [(60, 100, 40), (2, 48, 0), (10, 90, 0), (3, 400, 9), (0, 50, 0)])
def test_chance_better_is_that_of_a_sign_test_on_the_pairs(won, split, lost):
    counts = {(WON, LOST): won, (WON, WON): split // 2, (LOST, LOST): split // 2, (LOST, WON): lost}
    fit = Fit("ab", Counter({("a", "b", 0, *results): count for results, count in counts.items()}))
    expected = NormalDist().cdf((won - lost) / math.sqrt(won + lost or 1))
    assert fit.chance_better("a", "b") == pytest.approx(expected, abs=0.01)
    assert fit.chance_better("b", "a") == pytest.approx(1 - expected, abs=0.01)


@pytest.mark.parametrize("pairs", [150, 50_000, 5_000_000])
def test_a_clean_sweep_converges(pairs):
    ratings = ratings_of("ab", independent_games("a", "b", 1, pairs))
    assert 33 < ratings["a"].mu < 45
    assert 1 < ratings["a"].sigma < (ratings["a"].mu - 29) / 2


def test_the_outcomes_of_a_pair_are_complete():
    chance = pair_chances(numpy.linspace(-3, 3, 7), CONDITIONS, draws=True).chance
    assert chance[:, :UNPLAYED, :UNPLAYED].sum(axis=(1, 2)) == pytest.approx(1)
    assert chance[:, :UNPLAYED, :UNPLAYED].sum(axis=2) == pytest.approx(chance[:, :UNPLAYED, UNPLAYED])


def test_the_gradient_is_the_likelihoods():
    pairs = Pairs.of(SKILLS, round_robin(1, margin=2) + Counter({("a", "f", 1, UNPLAYED, DRAWN): 9}))
    point = numpy.concatenate([numpy.linspace(0.9, -0.4, 6), CONDITIONS])
    heights = [
        [Likelihood(pairs, point + way * step, True).logarithm for way in (1, -1)] for step in numpy.eye(14) / 1e5
    ]
    expected = [(up - down) * 1e5 / 2 for up, down in heights]
    assert Likelihood(pairs, point, True).gradient() == pytest.approx(expected, abs=1e-3)


RESULTS = st.sampled_from([LOST, DRAWN, WON])
PAIRINGS = st.permutations("abcd").map(lambda names: names[:2])
KINDS = st.builds(
    lambda names, *rest: (*names, *rest), PAIRINGS, st.integers(0, 1), RESULTS, RESULTS | st.just(UNPLAYED)
)


@given(st.dictionaries(KINDS, st.sampled_from([1, 7, 300, 10**6])))
@settings(max_examples=12, deadline=None)
def test_any_record_gives_finite_ratings_in_any_order(evidence):
    fit = Fit("abcd", Counter(evidence))
    ratings = fit.skills().centred_on("abcd").ratings()
    assert all(math.isfinite(mu) and 0 < sigma < 12 for mu, sigma in ratings.values())
    assert 0 <= fit.chance_better("a", "b") <= 1
    assert all(math.isfinite(term.mu + term.sigma) for term in fit.advantage_and_colour() if term)
    assert ratings_of("abcd", Counter(dict(reversed(evidence.items())))) == ratings


# The figures that fastchess's own tests expect for these pairs.
@pytest.mark.parametrize(
    ("counts", "figures", "los"),
    [
        ([34, 54, 63, 64, 75], (55.58, 27.65, 57.94, 28.28), 1),
        ([332, 433, 498, 333, 334], (-8.64, 10.33, -9.17, 10.96), 0.0505),
    ],
)
def test_two_engines_figures_agree_with_fastchess(counts, figures, los):
    match = head_to_head("a", "b", counts)
    assert (match.elo, match.elo_error, match.nelo, match.nelo_error) == pytest.approx(figures, abs=0.006)
    assert match.los == pytest.approx(los, abs=5e-5)


@given(st.lists(st.sampled_from([0, 0, 0.001, 0.25, 1, 3.6, 19.5, 50_000]), min_size=5, max_size=5).filter(any))
def test_any_weights_of_pairs_give_an_elo_within_its_interval(weights):
    match = head_to_head("a", "b", [round(weight) for weight in weights], weights)
    assert match.elo_low is None or match.elo_low <= match.elo
    assert match.elo_high is None or match.elo <= match.elo_high
