import math
import random
import runpy
from collections import Counter

import numpy
import pytest
import trueskill
from hypothesis import given
from hypothesis import strategies as st

from spline_arena.ratings import converged
from spline_arena.ratings.converged import fit
from spline_arena.ratings.truncation import after_draw, after_win
from support.data import ROOT

ACCURACY = runpy.run_path(str(ROOT / "benchmarks" / "rating_accuracy.py"))
NO_ADVANTAGE = 1e-6


def both_colours(winner, loser, games):
    return Counter({(winner, loser, 1): games // 2, (loser, winner, -1): games // 2})


def test_one_game_gives_the_librarys_update():
    model = trueskill.TrueSkill(tau=0, draw_probability=0)
    expected = trueskill.rate_1vs1(model.create_rating(), model.create_rating(), env=model)
    ratings = fit("ab", Counter({("a", "b", 1): 1}), NO_ADVANTAGE).ratings()
    assert [*ratings["a"], *ratings["b"]] == pytest.approx([*expected[0], *expected[1]], abs=1e-4)


@given(st.floats(-8, 8), st.floats(0.05, 3))
def test_the_corrections_are_the_librarys(lead, margin):
    model, arrays = trueskill.TrueSkill(), (numpy.array([lead]), numpy.array([margin]))
    expected = [function(lead, margin) for function in (model.v_win, model.w_win, model.v_draw, model.w_draw)]
    assert numpy.concatenate([*after_win(*arrays), *after_draw(*arrays)]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("world", [{}, {"advantage": 6.1}, {"advantage": -4, "margin": 2.3}], ids=str)
def test_known_skills_are_ranked_and_covered(world):
    misranked, covered = ACCURACY["rating_errors"](ACCURACY["converged"], trials=80, **world)
    assert misranked == 0
    assert 0.92 < covered < 0.985


def test_the_advantage_is_found_and_is_needed():
    games = Counter(ACCURACY["simulate_games"](random.Random(1), advantage=-6))
    advantage = fit(ACCURACY["SKILLS"], games).advantage
    assert abs(advantage.mu + 6) < 3 * advantage.sigma < 1
    assert ACCURACY["rating_errors"](ACCURACY["without_advantage"], trials=10, advantage=6.1)[1] < 0.7


def test_an_even_score_gives_equal_ratings():
    belief = fit("ab", both_colours("a", "b", 50) + both_colours("b", "a", 50))
    assert belief.mean == pytest.approx([25, 25])
    assert belief.chance_better("a", "b") == pytest.approx(0.5)


def test_chance_better_is_that_of_a_sign_test():
    belief = fit("ab", both_colours("a", "b", 220) + both_colours("b", "a", 180))
    two_deviations = 0.977
    assert belief.chance_better("a", "b") == pytest.approx(two_deviations, abs=0.003)


@pytest.mark.parametrize("games", [300, 100_000, 10_000_000])
def test_a_clean_sweep_converges(games, monkeypatch):
    ratings = fit("ab", both_colours("a", "b", games)).centred_on("ab").ratings()
    monkeypatch.setattr(converged, "MOST_SWEEPS", converged.MOST_SWEEPS - 1)
    assert fit("ab", both_colours("a", "b", games)).centred_on("ab").ratings() == ratings
    assert 35 < ratings["a"].mu < 45
    assert 1 < ratings["a"].sigma < 3


KINDS = st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd"), st.sampled_from([1, 0, -1]))


@given(st.dictionaries(KINDS.filter(lambda kind: kind[0] != kind[1]), st.sampled_from([1, 7, 300, 10**6])))
def test_any_record_gives_finite_ratings_in_any_order(evidence):
    ratings = fit("abcd", Counter(evidence)).centred_on("abcd").ratings()
    assert all(math.isfinite(mu) and 0 < sigma < 9 for mu, sigma in ratings.values())
    assert fit("dcba", Counter(dict(reversed(evidence.items())))).centred_on("abcd").ratings() == ratings
