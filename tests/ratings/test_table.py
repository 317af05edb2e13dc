import random
from dataclasses import replace
from statistics import NormalDist

import pytest
import trueskill
from hypothesis import given, settings
from hypothesis import strategies as st

from spline_arena.model.engine_record import Program
from spline_arena.model.tournament import EngineSpec, Limit
from spline_arena.presentation.rating_columns import describe_head_to_head
from spline_arena.ratings.evidence import Sample, pairs_between
from spline_arena.ratings.pooling import pool
from spline_arena.ratings.results import Results
from spline_arena.ratings.table import history_of, rate
from spline_arena.ratings.tally import tally
from spline_arena.store import RunReader, RunWriter
from spline_arena.support.errors import BadInput
from spline_arena.terminal.overview import table_cells
from spline_rules import get_game
from support.runs import made_up_game, random_opening, simulate_run, store_games, tournament_of


@pytest.fixture
def stored(tmp_path):
    """Opens a run of these games, each given as (white, black, winner) and perhaps settings for `made_up_game`."""

    def store(names, games, **settings):
        records = [made_up_game(i, *game[:3], **dict(*game[3:])) for i, game in enumerate(games, start=1)]
        return RunReader.open(store_games(tmp_path / str(len(list(tmp_path.iterdir()))), names, records, **settings))

    return store


def sweep(winner, loser, pairs):
    return [(winner, loser, "white"), (loser, winner, "black")] * pairs


def ratings_of(table):
    return [(standing.name, standing.mu, standing.sigma) for standing in table.standings]


def nearly(ratings):
    return [(name, pytest.approx(mu), pytest.approx(sigma)) for name, mu, sigma in ratings]


def notes_of(run):
    return " ".join(rate([run]).notes)


def test_counts(stored):
    plus = {"rules": get_game("spline-plus")}
    games = [("a", "b", "white", plus), ("b", "a", None, plus), ("c", "a", "black", {**plus, "forfeit": "time"})]
    table = rate([stored("abc", games, game="spline-plus")])
    a = table.standings[0]
    assert (a.rank, a.name, a.as_white, a.as_black) == (1, "a", Results(1, 0, 0), Results(1, 0, 1))
    assert {standing.name: standing.forfeits for standing in table.standings} == {"a": 0, "b": 0, "c": 1}
    assert table.crosstable == {
        ("a", "b"): Results(1, 0, 1),
        ("b", "a"): Results(0, 1, 1),
        ("a", "c"): Results(1, 0, 0),
        ("c", "a"): Results(0, 1, 0),
    }
    assert table.endings == {"line": 1, "repetition": 1, "time": 1}
    assert sum(standing.mu for standing in table.standings) == pytest.approx(75)


def test_the_order_of_the_games_does_not_matter(stored):
    games = sweep("a", "b", 9) + sweep("b", "a", 4) + sweep("b", "c", 5) + sweep("c", "a", 1)
    games = [(*game, {"seed": seed}) for seed, game in enumerate(games)]
    pairs = random.Random(1).sample(list(zip(games[::2], games[1::2], strict=True)), len(games) // 2)
    assert rate([stored("abc", games)]) == rate([stored("cab", [game for pair in pairs for game in pair])])


@pytest.mark.parametrize(("opening", "sign"), [((), -1), (("1a1",), 1), (("1a1", "1b1"), -1)])
def test_the_advantage_belongs_to_the_side_to_move_after_the_opening(stored, opening, sign):
    run = stored("ab", [(*players, "black", {"opening": opening}) for players in ["ab", "ba"] * 10])
    assert sign * rate([run]).advantage.mu > 10
    assert "Black won 20 of 20 games" in notes_of(run)


def test_identical_games_are_rated_as_one_but_counted_in_full(stored):
    pair = [(*game, {"seed": 1}) for game in sweep("a", "b", 1)]
    once, often = rate([stored("ab", pair)]), rate([stored("ab", pair * 20)])
    assert ratings_of(often) == nearly(ratings_of(once))
    assert (often.duplicates, often.standings[0].total.wins) == (38, 40)
    assert "38 duplicate games" in " ".join(often.notes)


@pytest.mark.parametrize(
    "last",
    [
        ("a", "b", "white", {"seed": 2}),
        ("b", "a", "white", {"seed": 1}),
        ("a", "b", "white", {"opening": ("1a1",)}),
        ("a", "b", "white", {"forfeit": "time"}),
    ],
)
def test_one_different_game_does_not_make_repeats_count(stored, last):
    run = stored("ab", [("a", "b", "white", {"seed": 1})] * 5 + [last])
    assert rate([run]).duplicates == 4


def test_games_that_are_alike_by_luck_all_count(stored):
    table = rate([stored("ab", [(*game, {"seed": min(n, 70)}) for n, game in enumerate(sweep("a", "b", 38))])])
    assert (table.duplicates, table.match.effective_pairs) == (0, 38)


def test_nearly_deterministic_engines_are_judged_by_their_openings(stored):
    winners = [("white", "black")] * 3 + [("white", "white")] * 2 + [("black", "white")]
    games = [
        (*players, winner, {"opening": random_opening(pair % 6), "seed": pair if pair % 13 == 0 else 0})
        for pair in range(198)
        for players, winner in zip(("ab", "ba"), winners[pair % 6], strict=True)
    ]
    table = rate([stored("ab", games)])
    assert (table.match.pairs, table.match.effective_pairs) == ([1, 0, 2, 0, 3], pytest.approx(6))
    assert table.match.elo_low < 0 < table.match.elo_high
    assert max(table.match.los, table.standings[0].better_than_next) < 0.9


def test_with_one_opening_lopsided_pairs_do_not_stretch_the_scale(stored):
    winners = [("white", "black")] * 40 + [("white", "white"), ("black", "black")] * 25 + [("black", "white")] * 2
    games = [(*players, winner) for pair in winners for players, winner in zip(("ab", "ba"), pair, strict=True)]
    a, b = rate([stored("ab", games)]).standings
    assert a.mu - b.mu == pytest.approx(NormalDist(0, 25 / 6 * 2**0.5).inv_cdf(a.total.share), abs=0.03)


@pytest.mark.parametrize(("pairs", "words"), [(1, "too few games"), (3, "too few games"), (4, "at least +")])
def test_a_few_won_games_give_no_elo_difference(stored, pairs, words):
    assert words in describe_head_to_head(rate([stored("ab", sweep("a", "b", pairs))]).match)[1]


def test_identical_forfeits_all_count(stored):
    assert rate([stored("ab", [("a", "b", "black", {"forfeit": "crash"})] * 9)]).duplicates == 0


def test_a_rerun_of_the_same_games_adds_no_evidence(stored):
    first, again = stored("ab", sweep("a", "b", 1)), stored("ab", sweep("a", "b", 1))
    pooled = rate([first, again])
    assert (pooled.games, ratings_of(pooled)) == (4, nearly(ratings_of(rate([first]))))


@pytest.mark.parametrize(
    ("names", "games", "note"),
    [
        ("ab", [], "No games have been rated"),
        ("ab", sweep("a", "b", 1)[:1], "cannot separate a from b"),
        ("ab", sweep("a", "b", 150), "how wide the gap is between a and b"),
        ("abc", sweep("a", "b", 9), "no rank, for c"),
        ("abcd", sweep("a", "b", 9) + sweep("c", "d", 3), "never met, so ratings compare only within each: (a and b)"),
    ],
)
def test_thin_data_gets_finite_ratings_and_a_note(stored, names, games, note):
    run = stored(names, games)
    assert all(0 < mu < 50 and 0.5 < sigma < 21 for _, mu, sigma in ratings_of(rate([run])))
    assert note in notes_of(run)


def test_an_engine_with_no_games_is_unranked_and_last(stored):
    table = rate([stored("abc", sweep("c", "b", 9))])
    assert [(row.rank, row.name) for row in table.standings] == [(1, "c"), (2, "b"), (None, "a")]
    assert table.standings[1].better_than_next is None
    assert table_cells(table)[1][2][:3] == ["-", "a", "unranked"]


def test_a_gap_is_not_credited_to_an_engine_that_won_nothing(stored):
    notes = notes_of(stored("abcd", sweep("a", "b", 2) + sweep("c", "d", 9) + sweep("a", "c", 9)))
    assert "nobody lower took a point from anybody higher" in notes
    assert "won every game" not in notes


@pytest.mark.parametrize("splits", [["white"] * 41, ["white", "black"] * 20 + ["white"]], ids=["colour", "openings"])
def test_split_pairs_do_not_hide_a_difference(stored, splits):
    winners = [("white", "black")] * 8 + [(side, side) for side in splits] + [("black", "white")]
    games = [
        (*players, winner, {"opening": random_opening(number, plies=4 + number // 2 % 2)})
        for number, pair in enumerate(winners)
        for players, winner in zip(("ab", "ba"), pair, strict=True)
    ]
    table = rate([stored("ab", games)])
    assert table.match.pairs == [1, 0, 41, 0, 8]
    assert table.standings[0].better_than_next == pytest.approx(table.match.los, abs=0.005)
    assert table.notes == []


def test_the_match_is_seen_from_the_first_engine_and_counts_whole_new_pairs(stored):
    games = [(*game, {"seed": 1}) for game in sweep("a", "b", 3)] + [("a", "b", "black", {"opening": ("1a1",)})]
    match = rate([stored("ba", games)]).match
    assert (match.first, match.pairs, match.elo_low) == ("b", [1, 0, 0, 0, 0], None)
    assert match.los == pytest.approx(0.12, abs=0.005), "one lost pair proves little"
    assert rate([stored("abc", games)]).match is None


@given(st.data())
@settings(max_examples=30, deadline=None)
def test_the_table_and_a_match_discount_repeats_alike(tmp_path_factory, data):
    endings = st.fixed_dictionaries({"seed": st.integers(0, 9), "forfeit": st.sampled_from([None, None, "time"])})
    starts = st.tuples(st.sampled_from(["ab", "ba"]), st.sampled_from([(), ("1a1",), ("1d4",)]))
    games = []
    for players, opening in data.draw(st.lists(starts, min_size=1, max_size=12)):
        for colours in players, players[::-1]:
            games.append(made_up_game(len(games) + 1, *colours, "white", opening=opening, **data.draw(endings)))
    with RunReader.open(store_games(tmp_path_factory.mktemp("repeats"), "ab", games)) as run:
        assert tally([run]).weights.sum() == pytest.approx(2 * sum(Sample(pairs_between([run], "a", "b")).weights()))


@pytest.mark.parametrize("sequential", [False, True])
def test_games_against_oneself_are_not_rated(stored, sequential):
    alone, with_self_play = (stored("ab", sweep("a", "b", 2) + sweep("a", "a", pairs)) for pairs in (0, 5))
    assert rate([with_self_play], sequential=sequential) == rate([alone], sequential=sequential)


def test_clear_data_gets_no_note(stored):
    assert notes_of(stored("ab", sweep("a", "b", 30) + sweep("b", "a", 5))) == ""


def test_an_anchor_is_fixed_and_keeps_the_differences(stored):
    run = stored("abc", sweep("a", "b", 9) + sweep("b", "a", 3) + sweep("b", "c", 4) + sweep("c", "b", 1))
    free, anchored = rate([run]).standings, rate([run], anchor="c").standings
    assert (anchored[2].mu, anchored[2].sigma) == (25, 0)
    assert anchored[0].mu - 25 == pytest.approx(free[0].mu - free[2].mu)
    assert anchored[0].better_than_next == pytest.approx(free[0].better_than_next)
    assert anchored[0].sigma > anchored[1].sigma


def test_a_conservative_sort_distrusts_a_short_record(stored):
    run = stored("abc", sweep("a", "b", 40) + sweep("b", "a", 25) + sweep("c", "b", 1)[:1])
    assert [standing.name for standing in rate([run]).standings] == ["c", "a", "b"]
    assert [standing.name for standing in rate([run], conservative=True).standings] == ["a", "b", "c"]


def test_the_sequential_method_is_the_librarys(stored):
    model = trueskill.TrueSkill(draw_probability=0)
    a, b = trueskill.rate_1vs1(model.create_rating(), model.create_rating(), env=model)
    b, a = trueskill.rate_1vs1(b, a, env=model)
    table = rate([stored("ab", [("b", "a", "black"), ("b", "a", "white")])], sequential=True)
    assert ratings_of(table) == [("b", b.mu, pytest.approx(b.sigma)), ("a", a.mu, pytest.approx(a.sigma))]


def test_history_follows_the_games(tmp_path):
    skills = {"a": 30, "b": 25, "c": 20}
    run = RunReader.open(simulate_run(tmp_path / "swiss", skills, format="swiss", games=20, openings=[()], variety=2))
    history = history_of(tally([run]), points=10)
    assert [games for games, _ in history] == list(range(4, 41, 4))
    for games, ratings in history:
        so_far = {
            s.name: pytest.approx((s.mu, s.sigma), abs=0.03) for s in rate([run], games).standings if s.total.games
        }
        assert ratings == so_far
    history = history_of(tally([RunReader.open(simulate_run(tmp_path / "all", skills, games=4))]), by_pairing=True)
    assert [(games, len(ratings)) for games, ratings in history] == [(6, 3), (12, 3)]


@pytest.mark.parametrize("other", [{"size": 5}, {"game": "spline-plus"}])
def test_other_games_are_not_pooled(stored, other):
    with pytest.raises(BadInput, match="cannot pool different games or sizes"):
        pool([stored("ab", []), stored("ab", [], **other)])


def test_pooling_refuses_what_changed_under_one_name(tmp_path):
    def run_of(folder, engine, digest="1"):
        with RunWriter.create(tmp_path / folder, tournament_of([engine, "b"]), [()]) as run:
            run.set_program("a", Program("A", {f"{folder}/bot": digest}))
        return RunReader.open(tmp_path / folder)

    engine = EngineSpec("a", ("./bot",))
    first = run_of("first", engine)
    assert pool([first, run_of("moved", replace(engine, base="/elsewhere"))])[1] == []
    assert pool([first, first]) == ([first], ["a run that is named twice counts once"])
    for aspect, changed in [
        ("programs", run_of("edited", engine, digest="2")),
        ("limits", run_of("faster", replace(engine, limit=Limit(nodes=5)))),
        ("options", run_of("tuned", replace(engine, options={"Hash": "1"}))),
    ]:
        with pytest.raises(BadInput, match=f"a had different {aspect}"):
            pool([first, changed])
        [warning] = pool([first, changed], force=True)[1]
        assert warning.startswith(f"a had different {aspect}")
