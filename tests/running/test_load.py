"""Engines on a core that other programs keep busy. More load on the machine only makes each case clearer."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from spline_arena.model.records import Batch, GameTask, Match
from spline_arena.model.tournament import Limit, Timeouts, Tournament
from spline_arena.running.referee.match_player import MatchPlayer
from support.cli import arena, write_config
from support.engines import scripted
from support.leagues import add, new_league, submission
from support.processes import stored_games

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows the waits")

TIMEOUTS = Timeouts(startup_ms=60_000, margin_ms=50)
MOVETIME = Limit(movetime_ms=100)
ON_ONE_CORE = "ugi=run os.sched_setaffinity(0, {max(os.sched_getaffinity(0))});ugiok"
WHITE_TO_WIN = ("1a1", "1a2", "1b1", "1b2", "1c1", "1c2")
# It needs 80 of its 150 ms, and so is late with a third of a core.
WORK = "spin 0.08"


@contextmanager
def busy_core():
    hogs = [subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(3)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, {max(os.sched_getaffinity(0))})
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def at_once_on_rank(rank):
    return f"uginewgame=run script['go'] = [f'bestmove 1{{file}}{rank}' for file in 'abcd']"


def game_of(*script, limit=MOVETIME, opening=WHITE_TO_WIN):
    white = scripted(ON_ONE_CORE, *script, name="w", limit=limit)
    black = scripted(at_once_on_rank(2), name="b", limit=Limit(nodes=1))
    with MatchPlayer(Tournament((white, black), timeouts=TIMEOUTS), log=False) as player:
        [game] = player.play(Batch(Match(1, "w", "b", 1, 2), [GameTask(1, "w", "b", opening)]))
    return game


@pytest.mark.parametrize(
    "work",
    [
        WORK,
        f"run os.fork() or (act('{WORK}'), os._exit(0));run os.wait()",
        f"run thread = Timer(0, act, ['{WORK}']);run thread.start(), thread.join()",
    ],
    ids=["itself", "a child", "a thread"],
)
def test_a_game_in_which_an_engine_waited_for_a_core_is_played_again(work):
    with busy_core():
        game = game_of(f"go={work};bestmove 1a4", "go=bestmove 1d1")
    assert (game.reason, game.moves[6:]) == ("line", ["1d1"])
    assert "machine is busy" in game.warnings[0]


def test_waits_in_earlier_moves_that_ran_the_clock_down_count_too():
    """It needs 320 of its 500 ms. In the second try it does not think."""
    slowed = [f"go={WORK};bestmove 1{file}1" for file in "abcd"]
    with busy_core():
        game = game_of(*slowed, "uginewgame=", at_once_on_rank(1), limit=Limit(clock_ms=500), opening=())
    assert (game.reason, game.winner, len(game.warnings)) == ("line", "white", 1)


@pytest.mark.parametrize("action", ["spin 60", "sleep 60", "run os.nice(5);spin 60"])
def test_an_engine_that_is_slow_by_itself_loses_on_a_busy_machine_too(action):
    with busy_core():
        game = game_of(f"go={action}")
    assert (game.reason, game.winner, game.warnings) == ("time", "black", ())


def test_an_engine_that_starves_itself_loses():
    """Its move needs only 80 ms of a core, which it shares with seven children of its own."""
    children = "run [os.fork() or (act('spin 5'), os._exit(0)) for _ in range(7)]"
    game = game_of(f"go={children};{WORK};bestmove 1d1")
    assert (game.reason, game.winner) == ("time", "black")


def test_a_run_that_keeps_meeting_load_stops_and_can_be_resumed(tmp_path):
    (slow := tmp_path / "slow").touch()
    go = f"go=run os.path.exists('{slow}') and act('{WORK}');bestmove 1d1"
    engines = [{"name": name, "command": list(scripted(ON_ONE_CORE, go).command)} for name in "ab"]
    (tmp_path / "book.txt").write_text(" ".join(WHITE_TO_WIN))
    settings = {"limit": {"movetime": "100ms"}, "timeouts": {"margin": "50ms"}}
    config = write_config(tmp_path, games=2, concurrency=1, openings="book.txt", engines=engines, **settings)
    with busy_core():
        stopped = arena("run", config, "--out", tmp_path / "run", code=1)
    assert "the machine is too busy" in stopped.stderr
    assert f"arena resume {tmp_path / 'run'}" in stopped.stderr
    assert stored_games(tmp_path / "run") == []
    slow.unlink()
    arena("resume", tmp_path / "run")
    assert [game.reason for game in stored_games(tmp_path / "run")] == ["line", "line"]


def test_a_league_and_its_marks_stop_too_and_forfeit_nobody(tmp_path):
    league = new_league(tmp_path / "league", limit={"movetime": "100ms"}, timeouts={"margin": "50ms"})
    add(league, submission(tmp_path / "worker", "works", 0.08), "random")
    with busy_core():
        for command in (["play"], ["mark", "--against", "random=50%"]):
            assert "the machine is too busy" in arena("league", command[0], league, *command[1:], code=1).stderr
    assert stored_games(league) == stored_games(league / "marking") == []
