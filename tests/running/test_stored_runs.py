"""Every released format of a run must keep opening. These folders are never regenerated."""

import json
import shutil

import pytest

from spline_arena.store.schema import FORMAT_VERSION
from support.cli import arena, games_of
from support.data import TESTS


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_run_opens_whole_and_can_be_finished(tmp_path, version):
    run = shutil.copytree(TESTS / "data" / "runs" / f"format-{version}", tmp_path / "run")
    expected = [json.loads(line) for line in (run / "games.jsonl").read_text(encoding="utf-8").splitlines()]
    for game, stored in zip(games_of(run), expected, strict=True):
        assert stored.items() <= game.items()
    ratings = json.loads(arena("ratings", run, "--format", "json").stdout)["engines"]
    assert {engine["name"]: engine["forfeits"] for engine in ratings} == {"mcts": 0, "greedy": 0, "floater": 3}
    grades = json.loads(arena("grade", run, "--format", "json").stdout)["engines"]
    assert {engine["name"]: engine["mistakes"] for engine in grades} == {"mcts": 4, "greedy": 3, "floater": 0}

    # Forced, because the bundled engines belong to a later version than the run.
    assert "Žofie's league" in arena("resume", run, "--force", cwd=tmp_path).stdout
    games = games_of(run)
    assert [game["id"] for game in games] == list(range(1, 9))
    for first, second in zip(games[::2], games[1::2], strict=True):
        opening = slice(first["opening_plies"])
        assert (second["white"], second["moves"][opening]) == (first["black"], first["moves"][opening])
