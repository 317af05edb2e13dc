from spline_arena.contest.founding import found_league
from spline_arena.model.events import ignore
from spline_arena.ratings.table import rate
from spline_arena.store import RunReader
from support.cli import arena, write_config
from support.leagues import statuses


def test_a_league_of_spline_has_the_four_common_yardsticks(tmp_path):
    found_league(tmp_path, None, [], ignore)
    assert list(statuses(tmp_path)) == ["random", "greedy", "mcts-1k", "alphabeta-10k"]


def test_in_pylos_each_of_the_lower_yardsticks_takes_points_from_the_next(tmp_path):
    found_league(tmp_path / "league", None, ["game=pylos"], ignore)
    with RunReader.open(tmp_path / "league") as league:
        searchers = [spec for spec in league.tournament.engines if spec.name.startswith("mcts")]
    engines = [{"name": spec.name, "builtin": "mcts", "limit": {"nodes": spec.limit.nodes}} for spec in searchers]
    config = write_config(tmp_path, game="pylos", games=30, seed=1, engines=[{"builtin": "greedy"}, *engines[:2]])
    arena("run", config, "--out", tmp_path / "run")
    with RunReader.open(tmp_path / "run") as run:
        scores = rate([run]).crosstable
    assert 0 < scores["greedy", "mcts-30"].share < 0.5
    assert 0 < scores["mcts-30", "mcts-200"].share < 0.5
