from itertools import count, islice
from random import Random

import pytest

from spline_arena.ratings.marking import DEFAULT_GAMES, mark
from spline_arena.store import RunReader
from spline_arena.store.results import played_pairs
from support.runs import made_up_pair, simulate_run


def pairs_scoring(score, seed=0):
    chooser = Random(seed)
    for number in count():
        half_points = 2 * sum(chooser.random() < score for _ in range(2))
        yield made_up_pair(number, half_points)


@pytest.mark.parametrize(("share", "side", "wrong"), [(0.5, 1, "fail"), (0.5, -1, "pass"), (0.9, -1, "pass")])
def test_a_mark_is_seldom_wrong_and_seldom_close(share, side, wrong):
    near, far = (
        [mark(pairs_scoring(share + side * away, seed), share).result for seed in range(60)] for away in (0.05, 0.1)
    )
    assert near.count(wrong) <= 1
    assert far.count("close") <= 5


def test_an_entrant_on_the_mark_is_mostly_close():
    marks = [mark(pairs_scoring(0.5, seed), 0.5) for seed in range(50)]
    close = [found for found in marks if found.result == "close"]
    assert len(close) >= 44
    assert all(found.low < 0.5 < found.high and found.games == DEFAULT_GAMES for found in close)


@pytest.mark.parametrize(
    ("score", "share", "result", "games"),
    [(1, 0.5, "pass", 12), (0, 0.5, "fail", 12), (1, 0.9, "pass", 76)],
)
def test_a_clear_result_stops_early(score, share, result, games):
    found = mark(pairs_scoring(score), share)
    assert (found.result, found.games, found.score) == (result, games, score)
    assert found.low >= share if result == "pass" else found.high < share


def test_a_mark_is_unfinished_until_its_games_are_in():
    assert mark([], 0.5) is None
    assert mark(islice(pairs_scoring(0.5), 3), 0.5, most_games=8) is None
    assert mark(pairs_scoring(0.5), 0.5, most_games=9).games == 8


def test_repeating_a_few_won_games_passes_nobody():
    found = mark((made_up_pair(number, 4, number % 3, (1, 1)) for number in count()), 0.5)
    assert (found.result, found.games) == ("close", 66)


def test_stored_pairs_are_marked(tmp_path):
    with RunReader.open(simulate_run(tmp_path, {"entrant": 40, "yardstick": 25}, games=40)) as run:
        assert mark(played_pairs(run), 0.5).result == "pass"
        assert mark(played_pairs(run, after=2, up_to=6), 0.5, most_games=4).games == 4
