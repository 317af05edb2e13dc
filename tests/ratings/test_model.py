import math
from dataclasses import replace
from itertools import combinations
from statistics import NormalDist, fmean

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spline_arena
from spline_arena.model.engine_record import EngineRecord
from spline_arena.ratings.fit import NOISE, Fit
from spline_arena.ratings.pair_statistics import head_to_head
from spline_arena.ratings.tally import DRAWN, GAME, LOST, WON, Tally, tally
from spline_arena.store import RunReader

SKILLS = [30, 28, 26, 24, 22, 20]


def tally_of(games, engines=2):
    """Each game is White, Black, White's half points and the opening."""
    rows = [(n, *game[:3], 0, n, game[3], game[3], 0) for n, game in enumerate(games)]
    return Tally([EngineRecord(str(n), None) for n in range(engines)], numpy.array(rows, GAME), ["line"])


def ratings_of(counts):
    return Fit(counts).skills().ratings(counts.anchors())


def pairs_of(*results):
    return tally_of(game for n, pair in enumerate(results) for game in [(0, 1, pair[0], n), (1, 0, pair[1], n)])


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    """Real games on 80 hard openings."""
    engines = [
        {"name": f"{name}-{nodes}", "builtin": name, "limit": {"nodes": nodes}}
        for name, nodes in [("alphabeta", 300), ("alphabeta", 1500), ("mcts", 100), ("mcts", 700)]
    ]
    spline_arena.play({"engines": engines, "games": 160}, out=(folder := tmp_path_factory.mktemp("pool") / "run"))
    with RunReader.open(folder) as run:
        return tally([run])


@pytest.mark.parametrize(("openings", "least", "most"), [(8, 0.9, 1), (50, 0.93, 0.98)])
def test_on_real_games_an_interval_holds_the_value_of_the_whole_pool(pool, openings, least, most):
    truth, dice, held = ratings_of(pool), numpy.random.default_rng(1), []
    by_opening = numpy.sort(pool.games, order="opening").reshape(80, -1)
    for _ in range(200):
        games = dice.choice(by_opening, openings)
        games["start"] = games["opening"] = numpy.arange(openings)[:, None]
        drawn = ratings_of(replace(pool, games=games.ravel()))
        held += [abs(mu - whole.mu) <= 2 * sigma for (mu, sigma), whole in zip(drawn, truth, strict=True)]
    assert least <= fmean(held) <= most


@pytest.mark.parametrize("pairing", [(0, 1), (0, 3), (1, 3), (2, 3)])
def test_on_real_games_a_gap_stays_as_others_join(pool, pairing):
    gaps = []
    for field in [*pairing], *([*pairing, other] for other in range(4)), range(4):
        games = pool.only(numpy.isin(pool.games["white"], field) & numpy.isin(pool.games["black"], field))
        gaps.append(Fit(games).skills().gap(*pairing).mu)
    assert max(gaps) - min(gaps) <= 1.5


@pytest.mark.parametrize("share", [0.5, 0.57, 0.75, 0.96])
def test_the_scale_is_trueskills(share):
    games = tally_of((0, 1, WON if n < 10_000 * share else LOST, n) for n in range(10_000))
    assert Fit(games).skills().gap(0, 1).mu == pytest.approx(NormalDist(0, 25 / 6 * 2**0.5).inv_cdf(share), abs=0.01)


@pytest.mark.parametrize(("margin", "liking"), [(0, 0), (2.3, 0), (0, 4)], ids=["plain", "draws", "likings"])
def test_errors_are_as_large_as_the_deviations_say(margin, liking):
    """An engine's liking for an opening is a part of its luck that all of its games there share."""
    squares, dice = [], numpy.random.default_rng(1)
    for _ in range(40):
        skills, games = dice.normal(SKILLS, liking, (60, 6)), []
        for first, second in combinations(range(6), 2):
            for white, black in (first, second), (second, first):
                leads = dice.normal(skills[:, white] - skills[:, black], math.sqrt(NOISE**2 - 2 * liking**2))
                results = DRAWN + (leads > margin) - (leads < -margin)
                games += [(white, black, result, opening) for opening, result in enumerate(results)]
        found = ratings_of(tally_of(games, engines=6))
        squares += [((mu - skill) / sigma) ** 2 for (mu, sigma), skill in zip(found, SKILLS, strict=True)]
    assert 0.7 < fmean(squares) < 1.3


@pytest.mark.parametrize(("won", "split", "lost"), [(60, 100, 40), (10, 90, 0), (3, 400, 9), (0, 50, 0)])
def test_chance_better_is_close_to_a_sign_test_on_the_pairs(won, split, lost):
    skills = Fit(pairs_of(*[(WON, LOST)] * won, *[(WON, WON)] * split, *[(LOST, WON)] * lost)).skills()
    expected = NormalDist().cdf((won - lost) / math.sqrt(won + lost or 1))
    assert skills.chance_better(0, 1) == pytest.approx(expected, abs=0.01)
    assert skills.chance_better(1, 0) == pytest.approx(1 - expected, abs=0.01)


@pytest.mark.parametrize("pairs", [150, 50_000])
def test_a_clean_sweep_converges(pairs):
    mu, sigma = ratings_of(pairs_of(*[(WON, LOST)] * pairs))[0]
    assert 33 < mu < 45
    assert 1 < sigma < (mu - 29) / 2


GAMES = st.tuples(st.permutations(range(4)), st.sampled_from([LOST, DRAWN, WON]), st.integers(0, 2))


@given(st.lists(st.tuples(GAMES, st.sampled_from([1, 7, 3000])), max_size=8))
@settings(max_examples=40, deadline=None)
def test_any_record_gives_finite_ratings_in_any_order(record):
    games = [(*players[:2], *rest) for (players, *rest), count in record for _ in range(count)]
    ratings = ratings_of(tally_of(games, engines=4))
    assert all(math.isfinite(mu) and 0 < sigma < 40 for mu, sigma in ratings)
    assert numpy.allclose(ratings_of(tally_of(games[::-1], engines=4)), ratings)


# The figures that fastchess's own tests expect for these pairs.
@pytest.mark.parametrize(
    ("counts", "figures", "los"),
    [
        ([34, 54, 63, 64, 75], (55.58, 27.65, 57.94, 28.28), 1),
        ([332, 433, 498, 333, 334], (-8.64, 10.33, -9.17, 10.96), 0.0505),
    ],
)
def test_two_engines_figures_agree_with_fastchess(counts, figures, los):
    match = head_to_head("a", "b", counts, counts)
    assert (match.elo, match.elo_error, match.nelo, match.nelo_error) == pytest.approx(figures, abs=0.006)
    assert match.los == pytest.approx(los, abs=5e-5)


@given(st.lists(st.sampled_from([0, 0, 0.001, 0.25, 1, 3.6, 19.5, 50_000]), min_size=5, max_size=5).filter(any))
def test_any_weights_of_pairs_give_an_elo_within_its_interval(weights):
    match = head_to_head("a", "b", [round(weight) for weight in weights], weights)
    assert match.elo_low is None or match.elo_low <= match.elo
    assert match.elo_high is None or match.elo <= match.elo_high
