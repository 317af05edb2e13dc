import random
from itertools import chain, cycle, permutations
from math import inf, log
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spline_arena.formats.sprt import Sprt
from spline_arena.model.tournament import SprtSettings
from spline_arena.ratings.pair_statistics import PAIR_SCORES, elo_of, estimate_elo, expected_score, misfit
from spline_arena.ratings.sprt import SequentialTest
from spline_arena.ratings.table import rate
from spline_arena.store import RunReader, RunWriter
from spline_rules import get_game, symmetries
from support.runs import made_up_game, made_up_pair, random_opening, simulate_run, store_games

WIDE = SprtSettings(elo0=0, elo1=80)


def always(name):
    return lambda _, white, black: "white" if white == name else "black"


def finished(folder, judge=None, skills=None, games=1000, sprt=WIDE, **settings):
    skills = skills or {"new": 25, "old": 25}
    return Sprt(RunReader.open(simulate_run(folder, skills, judge, format="sprt", games=games, sprt=sprt, **settings)))


def sprt_as_json(sprt):
    return sprt.conclusion().data["sprt"]


def describe_sprt(sprt):
    conclusion = sprt.conclusion()
    return [conclusion.verdict.sentence, *conclusion.parts[-1].evidence]


def stored_test(folder, pairs, **settings):
    """Each pair is its two winners, as in `wb`. A capital letter is a win by forfeit."""
    games = []
    for number, letter in enumerate("".join(pairs)):
        sides, winner = ("old", "new") if number % 2 else ("new", "old"), "white" if letter in "wW" else "black"
        forfeit = "crash" if letter.isupper() else None
        games.append(made_up_game(number + 1, *sides, winner, opening=random_opening(number // 2), forfeit=forfeit))
    return Sprt(RunReader.open(store_games(folder, ["new", "old"], games, format="sprt", games=1000, **settings)))


def run_test(chances, settings, elo, seed):
    shift, chooser, test = expected_score(elo) - 0.5, random.Random(seed), SequentialTest(settings)
    while not test.stop:
        [half_points] = chooser.choices(range(5), [chances[0] - shift, *chances[1:4], chances[4] + shift])
        test.add(made_up_pair(test.pairs, half_points))
    return test


@pytest.mark.parametrize("chances", [(0.1, 0, 0.8, 0, 0.1), (0.1, 0.25, 0.3, 0.25, 0.1)])
def test_error_rates_match_alpha_and_beta(chances):
    settings = SprtSettings(0, 50, alpha=0.05, beta=0.2)
    at_h0, at_h1 = ([run_test(chances, settings, elo, seed) for seed in range(400)] for elo in (0, 50))
    assert 0.02 < fmean(test.verdict == "H1" for test in at_h0) < 0.075
    assert 0.12 < fmean(test.verdict == "H0" for test in at_h1) < 0.24


@pytest.mark.parametrize("elo", [0, 25])
def test_the_interval_after_a_test_holds_as_labelled(elo):
    tests = [run_test((0.25, 0, 0.5, 0, 0.25), SprtSettings(0, 50), elo, seed) for seed in range(300)]
    assert fmean(test.elo.low <= elo <= (test.elo.high or inf) for test in tests) >= 0.94
    assert elo or 0.02 < fmean(test.verdict == "H1" for test in tests) < 0.075


def test_with_two_outcomes_the_likelihood_is_binomial():
    assert misfit([3, 0, 0, 0, 7], 0.4) == pytest.approx(7 * log(0.7 / 0.4) + 3 * log(0.3 / 0.6))


@given(st.lists(st.sampled_from([0, 0, 1, 9, 5000]), min_size=5, max_size=5), st.floats(0.01, 0.99))
def test_misfit_finds_the_peak(counts, mean):
    low, high = -1 / (1 - mean), 1 / mean
    tilts = (low + (high - low) * step / 200 for step in range(1, 200))
    heights = (sum(n * log(1 + t * (x - mean)) for n, x in zip(counts, PAIR_SCORES, strict=True)) for t in tilts)
    assert misfit(counts, mean) >= max(heights) - 1e-6


def test_the_interval_approaches_the_normal_one():
    error = 1.96 * (0.6 * 0.4 / 10_000) ** 0.5
    expected = [elo_of(score) for score in (0.6, 0.6 - error, 0.6 + error)]
    assert list(estimate_elo([4000, 0, 0, 0, 6000])) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("winner", "verdict", "words", "open_end"),
    [("new", "H1", "new is stronger than old", "elo_high"), ("old", "H0", "new is weaker than old", "elo_low")],
)
def test_a_clean_sweep_ends_early(tmp_path, winner, verdict, words, open_end):
    sprt = finished(tmp_path, always(winner))
    result = sprt_as_json(sprt)
    assert (result["verdict"], result[open_end]) == (verdict, None)
    assert 400 < abs(result["elo"]) < 1000
    assert sprt.run.count() == result["games"] <= 30
    assert words in describe_sprt(sprt)[0]


@pytest.mark.parametrize("settings", [{}, {"games": 10}, {"sprt": SprtSettings(-80, 0)}, {"openings": [()]}])
def test_split_pairs_blame_the_openings(tmp_path, settings):
    sprt = finished(tmp_path, lambda *_: "black", **settings)
    assert sprt.test.verdict is None
    assert sprt.run.count() < 100
    assert "the openings do not separate these engines" in describe_sprt(sprt)[0]


def test_replaying_a_short_book_proves_nothing(tmp_path):
    sprt = finished(tmp_path, always("new"), openings=[random_opening(n) for n in range(3)], variety=1)
    assert (sprt.test.verdict, sprt.test.sample.counts, sprt.run.count()) == (None, [0, 0, 0, 0, 3], 66)
    assert "only repeat their earlier games" in describe_sprt(sprt)[0]


def test_move_orders_and_reflections_of_one_position_are_one_pair(tmp_path):
    white, black = ("1c2", "1c3", "1a1", "1b1"), ("1a2", "1d1", "1d2", "1a4")
    orders = [tuple(chain(*zip(order, black, strict=True))) for order in permutations(white)]
    images = [tuple(map(symmetry.move, orders[0])) for symmetry in symmetries(get_game())[1:]]
    sprt = finished(tmp_path, always("new"), openings=orders + images, variety=1)
    assert (sprt.test.stop, sprt.test.sample.counts, sprt.test.elo.low) == ("only-repeats", [0, 0, 0, 0, 1], None)
    assert rate([sprt.run]).standings[0].better_than_next < 0.95


def test_varied_games_from_a_short_book_speak_for_that_book(tmp_path):
    sprt = finished(tmp_path, always("new"), openings=[random_opening(n) for n in range(3)])
    assert sprt.test.verdict == "H1"
    assert "Each of the 3 openings was played several times" in describe_sprt(sprt)[-1]


def test_an_opening_that_suits_one_engine_is_not_evidence_again_and_again():
    test = SequentialTest(SprtSettings())
    for pair, half_points in enumerate(cycle([4, 4, 4, 2, 2, 0])):
        test.add(made_up_pair(pair, half_points, opening=pair % 6))
        if test.stop:
            break
    assert (test.stop, sum(test.sample.weights())) == ("only-repeats", pytest.approx(6))


@pytest.mark.parametrize(
    ("bounds", "verdict"), [((-20, 0), "H1"), ((-10, 10), "H1"), ((-30, -10), "H1"), ((0, 20), "H0"), ((5, 25), "H0")]
)
def test_the_same_moves_pass_a_test_for_no_loss_and_fail_one_for_a_gain(tmp_path, bounds, verdict):
    openings = [random_opening(number, plies=6) for number in range(80)]
    sprt = finished(tmp_path, lambda *_: "black", sprt=SprtSettings(*bounds), openings=openings, variety=1)
    assert describe_sprt(sprt)[0] == f"{verdict} accepted: new plays the same moves as old."
    assert sprt_as_json(sprt)["same_moves"] and 80 <= sprt.run.count() <= 110
    assert "the same moves so far" in sprt.progress(2).activity


def test_the_same_moves_from_one_opening_prove_nothing(tmp_path):
    sprt = finished(tmp_path, lambda *_: "black", sprt=SprtSettings(-20, 0), openings=[()], variety=1)
    assert describe_sprt(sprt)[0].startswith("No verdict: new played the same moves as old, but from too few")


def test_a_change_that_alters_a_few_moves_and_no_result_passes_a_test_for_no_loss():
    test = SequentialTest(SprtSettings(-20, 0))
    while not test.stop:
        test.add(made_up_pair(test.pairs, 2, moves=(test.pairs, test.pairs) if test.pairs % 10 else None))
    assert (test.verdict, test.has_the_same_moves) == ("H1", False)


@pytest.mark.parametrize(("pair", "forfeiter"), [("WB", "old"), ("Ww", "old"), ("BW", "new")])
def test_an_engine_that_keeps_forfeiting_is_the_verdict(tmp_path, pair, forfeiter):
    sprt = stored_test(tmp_path, [pair] * 60)
    assert (sprt.test.verdict, sprt.test.stop, sprt.test.pairs) == (None, "forfeits", 5)
    assert describe_sprt(sprt)[0].startswith(f"{forfeiter} forfeits")


def test_forfeits_neither_make_an_h1_nor_spoil_one(tmp_path):
    level = stored_test(tmp_path / "level", ["wb", "bw", "ww", "bb", "WB"] * 60, sprt=WIDE)
    assert level.test.verdict == "H0" and "old forfeited in" in describe_sprt(level)[2]
    assert stored_test(tmp_path / "strong", (["wb"] * 9 + ["WB"]) * 10).test.verdict == "H1"


def test_h0_says_weaker_only_if_the_games_show_it(tmp_path):
    weak = stored_test(tmp_path / "weak", ["bw", "bw", "ww"] * 30)
    level = stored_test(tmp_path / "level", ["wb", "bw", "ww"] * 60, sprt=WIDE)
    assert describe_sprt(weak)[0] == "H0 accepted: new is weaker than old."
    assert describe_sprt(level)[0] == "H0 accepted: new is not 80 Elo or more stronger than old."


def test_the_verdict_ignores_the_order_of_arrival_and_later_games(tmp_path):
    in_order = finished(tmp_path / "in-order", skills={"new": 27, "old": 25})
    games = list(in_order.run.games())
    later = [game._replace(id=game.id + len(games), winner="black" if game.id % 2 else "white") for game in games]
    with RunWriter.create(tmp_path / "shuffled", in_order.tournament, in_order.run.openings()) as run:
        live = Sprt(run)
        for game in random.Random(1).sample(games[1:] + later, 2 * len(games) - 1):
            run.add([game])
            live.observe([game])
        assert (live.decided, live.progress(2).activity) == (False, "2 games: LLR +0.00/+2.94")
        run.add(games[:1])
        live.observe(games[:1])
        assert in_order.test.verdict == "H1"
        assert sprt_as_json(live) == sprt_as_json(Sprt(run)) == sprt_as_json(in_order)


def test_an_llr_that_rounds_to_zero_has_no_minus(tmp_path):
    assert describe_sprt(stored_test(tmp_path / "run", ["wb", "bw"]))[1].startswith("LLR +0.00;")


def test_draws_are_half_points(tmp_path):
    sprt = finished(tmp_path, lambda game_id, *_: None if game_id % 2 else "black", game="spline-plus", games=4)
    assert sprt.test.sample.counts == [0, 0, 0, 2, 0]
    assert "No verdict within the limit of 4 games" in describe_sprt(sprt)[0]


def test_a_stored_test_that_ended_short_of_a_bound_does_not_blame_its_limit(tmp_path):
    games = [made_up_game(1, "new", "old", "white"), made_up_game(2, "old", "new", "black")]
    with RunWriter.reopen(store_games(tmp_path, ["new", "old"], games, format="sprt", games=400)) as run:
        run.set_finished(True)
        assert describe_sprt(Sprt(run))[0] == "No verdict in the 2 games that the test played."


def test_a_test_with_no_games(tmp_path):
    sprt = finished(tmp_path, stop_after=0)
    assert describe_sprt(sprt)[0] == "No verdict yet."
    assert (sprt_as_json(sprt)["llr"], sprt.test.path) == (0, [(0, 0)])


def test_the_path_of_a_long_test_is_thinned():
    test = SequentialTest(SprtSettings(-1, 1))
    for pair in range(3001):
        test.add(made_up_pair(pair, pair % 2 * 4))
    assert 500 < len(test.path) <= 1025
    assert (test.path[0], test.path[-1]) == ((0, 0), (6002, test.llr))
