from spline_arena.ratings.search_stats import sample_of_games
from spline_arena.store import RunReader
from support.runs import made_up_game, store_games


def test_a_sample_of_a_large_run_spans_it_and_holds_a_newcomer(tmp_path):
    game = made_up_game(1, "a", "b", "white")
    games = [game._replace(id=number, black="b" if number < 9999 else "new") for number in range(1, 10_001)]
    with RunReader.open(store_games(tmp_path, ["a", "b", "new"], games)) as run:
        sample = list(sample_of_games(run))
    ids = [game.id for game in sample]
    assert len(set(ids)) == len(ids) == 2000 and sample[-1].black == "new"
    assert {(number - 1) // 100 for number in ids} == set(range(100))


def test_a_sample_of_long_games_has_fewer(tmp_path):
    game = made_up_game(1, "a", "b", "white")._replace(moves=["1a1"] * 100, times_us=[1] * 100, reports=[None] * 100)
    with RunReader.open(store_games(tmp_path, ["a", "b"], [game._replace(id=n) for n in range(1, 601)])) as run:
        assert sum(1 for _ in sample_of_games(run)) == 500
