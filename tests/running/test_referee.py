"""The referee with real engines, and no executor."""

import os
import signal
import sys
import time

import psutil
import pytest

import spline_arena
from spline_arena.model.records import Batch, GameTask, Match
from spline_arena.model.searches import read_report
from spline_arena.model.tournament import EngineSpec, Limit, Tournament
from spline_arena.process.cores import claim_cores, home_core, physical_first
from spline_arena.running.referee import match_player, pool
from spline_arena.running.referee.match_player import MatchPlayer
from support.cli import arena, write_config
from support.engines import PATIENT, scripted
from support.processes import Family, bot, stored_games, wait_until

# White wins with these.
WHITE, BLACK = ([f"bestmove 1{file}{rank}" for file in "abcd"] for rank in "12")


def batch(first, second, games=1, **options):
    sides = [(first, second), (second, first)] * games
    return Batch(Match(1, first, second, 1, 2, **options), [GameTask(at + 1, *sides[at], ()) for at in range(games)])


def logging_bots(names, log):
    return tuple(
        EngineSpec(name, tuple(bot(name)["command"]), Limit(nodes=1), env={"BOT_LOG": str(log)}) for name in names
    )


def heard(log):
    by_process = {}
    for process, line in (line.split(" ", 1) for line in log.read_text().splitlines()):
        by_process.setdefault(int(process), []).append(line)
    return by_process


def one_game(white, limit, before="", **settings):
    moves = [f"go={before};{move}" for move in WHITE]
    engines = (
        scripted(*white, *moves, name="w", limit=limit, **settings),
        scripted(*(f"go={m}" for m in BLACK), name="b"),
    )
    with MatchPlayer(Tournament(engines, timeouts=PATIENT), log=False) as player:
        [game] = player.play(batch("w", "b"))
    return game


def test_an_engine_plays_itself_with_options_that_change_between_matches_and_no_restart(tmp_path):
    with MatchPlayer(Tournament(logging_bots("a", tmp_path / "log"), timeouts=PATIENT), log=False) as player:
        games = [*player.play(batch("a", "a", 2, first_options=(("Hash", "8"),)))]
        games += player.play(batch("a", "a", second_options=(("Hash", "4"),)))
    assert [game.reason for game in games] == ["line"] * 3
    first, second = heard(tmp_path / "log").values()
    assert [[line[-1] for line in lines if "Hash" in line] for lines in (first, second)] == [["8", "1"], ["4"]]
    assert [lines.count("position startpos") for lines in (first, second)] == [2, 1]


@pytest.mark.parametrize(("short_of_memory", "starts"), [(False, 5), (True, 7)])
def test_engines_wait_paused_and_the_least_recently_used_goes_first(tmp_path, monkeypatch, short_of_memory, starts):
    monkeypatch.setattr(pool, "MOST_ENGINES", 3)
    monkeypatch.setattr(pool, "memory_is_short", lambda: short_of_memory)
    with MatchPlayer(Tournament(logging_bots("abcd", tmp_path / "log"), timeouts=PATIENT), log=False) as player:
        for pairing in ("ab", "ac", "ab", "ad", "ab", "ac"):
            assert [game.reason for game in player.play(batch(*pairing))] == ["line"]
        processes = list(heard(tmp_path / "log"))
        if not short_of_memory:
            wait_until(lambda: psutil.Process(processes[1]).status() == "stopped")
    assert len(processes) == starts
    assert [lines[-1] for lines in heard(tmp_path / "log").values()] == ["quit"] * starts


def test_a_game_keeps_each_search_s_figures_and_the_cpu_of_an_engine_s_children():
    child = "run os.fork() or (act('spin 0.03'), os._exit(0));run os.wait()"
    game = one_game([], Limit(nodes=1), before=f"{child};info depth 2 nodes 9 score cp 5 lowerbound pv 1a1 1a2")
    assert game.reports[1] is None
    assert read_report(game.reports[0]) == ("cp 5 lowerbound", 2, 9, "1a1 1a2")
    assert game.cpu_us[0] > 60_000 > game.cpu_us[1] > 0


def test_a_clock_of_nothing_has_its_increment_for_the_first_move(tmp_path):
    game = one_game(
        [], Limit(clock_ms=0, increment_ms=60_000), before="sleep 0.15", env={"HEARD": str(tmp_path / "log")}
    )
    assert (game.reason, game.winner) == ("line", "white")
    assert "go p1time 60000 " in (tmp_path / "log").read_text()


@pytest.mark.parametrize("moment", ["go", "uginewgame"])
def test_time_for_which_the_arena_and_an_engine_are_stopped_is_not_charged(tmp_path, moment):
    stop = f"run open('{tmp_path}/stop', 'w');run while os.path.exists('{tmp_path}/stop'): time.sleep(0.01);sleep 0.1"
    first = {"go": f"go={stop};{WHITE[0]}", "uginewgame": f"uginewgame={stop}"}[moment]
    moves = [f"go={move}" for move in WHITE[moment == "go" :]]
    script = f"""
import sys
sys.path.insert(0, {os.path.dirname(os.path.dirname(__file__))!r})
from support.engines import *
from spline_arena.model.searches import read_report
from spline_arena.model.tournament import Limit, Tournament
from spline_arena.model.records import GameTask
from spline_arena.running.referee.referee import Referee
white = started(scripted(*{[first, *moves]!r}, limit=Limit(clock_ms=1500)))
black = started(scripted(*{[f"go={move}" for move in BLACK]!r}, limit=Limit(nodes=1)))
white.timeouts = Timeouts(startup_ms=1500)
game = Referee(Tournament(())).play(GameTask(1, "w", "b", ()), 1, white, black)
print(game.reason, sum(game.times_us) < 1_500_000)
"""
    family = Family()
    with family.start([sys.executable, "-c", script]) as process:
        wait_until((tmp_path / "stop").exists)
        stopped = [psutil.Process(process.pid), *family.alive("scripted.py")]
        for each in stopped:
            each.send_signal(signal.SIGSTOP)
        (tmp_path / "stop").unlink()
        time.sleep(1.8)
        for each in stopped:
            each.send_signal(signal.SIGCONT)
        assert process.communicate(timeout=60) == ("line True\n", "")


def test_physical_cores_come_before_their_siblings(tmp_path):
    for core, siblings in enumerate(["0-1", "0-1", "2-3", "2-3", "4"]):
        (tmp_path / f"cpu{core}/topology").mkdir(parents=True)
        (tmp_path / f"cpu{core}/topology/thread_siblings_list").write_text(siblings)
    assert physical_first({0, 1, 2, 3, 4}, tmp_path) == [0, 2, 4, 1, 3]
    assert physical_first({1, 2, 3}, tmp_path) == [1, 2, 3]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_game_is_pinned_to_cores_that_no_other_arena_holds(tmp_path):
    says_its_cores = "go=run print(*os.sched_getaffinity(0), file=sys.stderr);bestmove 4a1"
    engines = [{"name": name, "command": list(scripted(says_its_cores).command)} for name in "ab"]
    config = write_config(tmp_path, games=2, cores=1, limit={"nodes": 1}, engines=engines)
    held = wait_until(lambda: claim_cores(1))
    try:
        done = arena("run", config, "--out", tmp_path / "run")
    finally:
        held.release()
    assert "other arenas hold" in done.stderr
    for game in stored_games(tmp_path / "run"):
        assert int(game.fault.stderr.splitlines()[0]) not in held.cores
    assert "needs 1,024 cores" in arena("run", config, "--set", "cores=1024", cwd=tmp_path, code=2).stderr


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
@pytest.mark.parametrize("quick", [True, False])
def test_the_referee_of_quick_games_stays_on_one_core_and_its_engines_keep_them_all(monkeypatch, quick):
    monkeypatch.setattr(match_player, "LONGEST_QUICK_MOVE_US", 10**9 if quick else 0)
    cores = os.sched_getaffinity(0)
    assert home_core(0, len(cores) - 1) is None
    assert {home_core(place, len(cores)) for place in range(len(cores))} == cores
    tells_and_exits = "go=run sys.exit(str(len(os.sched_getaffinity(0))))"
    engines = scripted(f"go={WHITE[0]}", tells_and_exits, name="w"), *logging_bots("b", os.devnull)
    with MatchPlayer(Tournament(engines, timeouts=PATIENT), log=False, home_core=min(cores)) as player:
        for _ in range(2):
            [game] = player.play(batch("w", "b"))
            assert int(game.fault.stderr) == len(cores)
            assert os.sched_getaffinity(0) == ({min(cores)} if quick else cores)
    assert os.sched_getaffinity(0) == cores


def test_a_note_names_an_engine_that_thinks_on_its_opponent_s_time_unless_it_is_paused(tmp_path):
    def notes(**settings):
        thinks_on = "run os.fork() or (act('spin 300'), os._exit(0))"
        engines = [
            {
                "name": "eager",
                "command": list(scripted(f"ugi={thinks_on};ugiok", *(f"go={m}" for m in WHITE + BLACK)).command),
            },
            {"name": "fair", "command": list(scripted(*(f"go=spin 0.15;{m}" for m in BLACK[:3] + WHITE)).command)},
        ]
        config = {"games": 2, "concurrency": 1, "openings": "none", "limit": {"nodes": 1}, "engines": engines}
        run = spline_arena.play(config | settings, out=tmp_path / str(len(settings)))
        return [note.split()[0] for note in run.ratings().notes if "CPU time" in note]

    assert (notes(), notes(pause=True)) == (["eager"], [])
