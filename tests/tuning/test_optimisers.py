import numpy
import pytest

from spline_arena.formats.tuning.optimisers import LocalFit
from spline_arena.formats.tuning.space import Space
from spline_arena.formats.tuning.surface import Trial, without_effect
from spline_arena.model.tournament import TunedOption
from spline_arena.ratings.pair_statistics import expected_score

OPTIMUM = numpy.array([0.7, 0.2, 1.0])


def loss(point):
    return 1000 * ((point - OPTIMUM) ** 2).sum()


@pytest.mark.parametrize("seed", range(3))
def test_the_local_fit_finds_a_peak_even_at_a_bound(seed):
    dice, optimiser = numpy.random.default_rng(seed), LocalFit(numpy.array([0.4, 0.5, 0.6]), numpy.zeros(3), 1000)
    assert loss(optimiser.best) > 300
    for _ in range(1000):
        first, second = optimiser.propose(dice)
        optimiser.learn(Trial(first, second, dice.binomial(2, expected_score(loss(second) - loss(first))) / 2))
    assert loss(optimiser.best) < 15


def test_openbench_s_steps_are_followed():
    """By hand, for pair 1 of 1,000: c = 4 × 1000^0.101 = 8.036, and a = 0.002 × 4² × (1100 / 101)^0.602 = 0.1347."""
    space = Space([TunedOption("A", "float", 50, 0, 200, c_end=4, r_end=0.002)])
    spsa = space.optimiser(1000)
    first, second = spsa.propose(numpy.random.default_rng(1))
    sides = [space.values(point)[0] for point in (first, second)]
    assert sorted(sides) == pytest.approx([50 - 8.036, 50 + 8.036], abs=0.01)
    spsa.learn(Trial(first, second, score=1))
    assert (200 * spsa.best[0] - 50) * numpy.sign(sides[0] - 50) == pytest.approx(2 * 0.1347 / 8.036, rel=0.01)


def test_whole_numbers_are_rounded_at_random_and_are_moved_by_at_least_a_half():
    space = Space([TunedOption("A", "int", 3, 0, 10, c_end=0.01, r_end=0.002)])
    dice, spsa = numpy.random.default_rng(1), space.optimiser(100)
    sides = numpy.array([[space.values(point, dice)[0] for point in spsa.propose(dice)] for _ in range(400)])
    assert set(sides.flat) == {2, 3, 4}
    assert sides.mean() == pytest.approx(3, abs=0.06)


def shown_to_be_idle(elo_over_the_range, seed):
    dice = numpy.random.default_rng(seed)
    trials = [
        Trial(first, second, dice.binomial(2, expected_score((first - second) @ elo_over_the_range)) / 2)
        for first, second in dice.random((300, 2, len(elo_over_the_range)))
    ]
    return without_effect(trials)


def test_an_option_that_does_nothing_is_told_from_one_that_matters():
    found = [shown_to_be_idle([300, 0, 0, 0], seed) for seed in range(60)]
    assert not any(0 in idle for idle in found)
    assert sum(map(len, found)) >= 0.9 * 3 * len(found)
