"""The worked example, installed as its author would install it, beside plug-ins that are broken."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import arena, games_of, write_config

ROOT = Path(__file__).parents[2]
FAULTY = """
from squares import Squares

class Quick(Squares):
    name = "quick"

    def play(self, position, move):
        after = super().play(position, move)
        return after._replace(outcome=after.outcome or (after.ply == 3 and Outcome(None, "haste")) or None)

class Buggy(Squares):
    name = "buggy"

    def play(self, position, move):
        return super().play(position, move) if position.ply < 6 else 1 / 0

class Passing(Squares):
    name = "passing"

    def legal_moves(self, position):
        moves = super().legal_moves(position)
        return [*moves, "pass"] if moves else []

    def play(self, position, move):
        passed = position._replace(turn=position.turn.other, ply=position.ply + 1)
        return passed if move == "pass" else super().play(position, move)

from spline_rules import Outcome
"""
ENTRY_POINTS = """[spline_rules.games]
quick = faulty:Quick
buggy = faulty:Buggy
passing = faulty:Passing
absent = no_such_module:Game
misnamed = faulty:Quick
no-game = os:getcwd
spline = no_such_module:Game
spline_plus = no_such_module:Game
two words = faulty:Quick
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source") / "squares", tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "examples" / "squares", source)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    (site / "faulty.py").write_text(FAULTY)
    (site / "faulty-1.0.dist-info").mkdir()
    (site / "faulty-1.0.dist-info" / "entry_points.txt").write_text(ENTRY_POINTS)
    return {"PYTHONPATH": os.pathsep.join([str(site), *filter(None, [os.environ.get("PYTHONPATH")])])}


def python(env, *arguments, typed=""):
    command = [sys.executable, "-P", *arguments]
    return subprocess.run(command, env={**os.environ, **env}, input=typed, capture_output=True, text=True)


def run(folder, env, game, players, code=0, games=2):
    engines = [{"name": f"{name}-{n}", "builtin": name, "limit": {"nodes": 60}} for n, name in enumerate(players)]
    config = write_config(folder, game=game, games=games, engines=engines)
    return arena("run", config, "--out", folder / "run", env=env, code=code)


def test_the_example_is_refereed_rated_and_drawn(env, tmp_path):
    table = run(tmp_path, env, "squares", ["random", "greedy", "mcts"], games=6).stdout
    ranking = [line.split()[1] for line in table.splitlines() if line[:2] in ("1 ", "2 ", "3 ")]
    assert ranking[2] == "random-0" and "Games ended by: " in table and "crash" not in table
    assert "Squares 4×4" in (tmp_path / "run" / "report.html").read_text()
    shown = arena("show", tmp_path / "run", 1, env=env).stdout
    assert "(W)" in shown and ("wins by square" in shown or "drawn by full pyramid" in shown)
    without = arena("show", tmp_path / "run", 1, code=1).stderr
    assert "needs the rules of its game: unknown game 'squares'" in without


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bwrap is not on PATH")
def test_one_that_lies_outside_site_packages_is_played_in_the_sandbox(env, tmp_path):
    settings = "--game", "squares", "--games", 2, "--set", "sandbox=true", "--max-forfeits", 0
    assert "2 games of 4x4 squares" in arena("match", "random", "greedy", *settings, "--out", tmp_path, env=env).stdout


def test_analyse_says_that_there_is_no_solver_and_gives_an_estimate(env):
    output = arena("analyse", "--game", "squares", "--time", "50ms", "1a1", env=env).stdout
    assert "There is no solver for Squares" in output and "mcts would play" in output


def test_a_person_can_play_a_move_that_is_a_word(env):
    assert "The game: pass " in arena("play", "--game", "passing", "random", input="pass\n", env=env).stdout


def test_a_book_of_a_plugin_s_game_can_come_only_from_a_run(env):
    assert "use arena book RUN" in arena("book", "--game", "squares", env=env, code=2).stderr


def test_the_author_can_run_the_contract(env):
    assert python(env, "-m", "spline_rules.contract", "squares").stdout == "squares keeps the contract.\n"
    failed = python(env, "-m", "spline_rules.contract", "buggy")
    assert (
        failed.returncode == 1 and "buggy on size 4, after 1" in failed.stderr and "ZeroDivisionError" in failed.stderr
    )


@pytest.mark.parametrize("player", ["greedy", "mcts"])
def test_a_player_takes_a_win_and_stops_one(env, player):
    setup = "setoption name Game value squares\nposition startpos moves 1a1 1d4 1b1 1d1 1a2"
    typed = f"{setup}\ngo nodes 600\n{setup} 1a4\ngo nodes 100\ngo perft 2\n"
    lines = python(env, "-m", "spline_engine", player, typed=typed).stdout.splitlines()
    assert [line for line in lines if line.startswith("bestmove")] == ["bestmove 1b2"] * 2
    assert lines[-1].split()[-1] == "81"


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("absent", "(no_such_module:Game, from faulty) is broken: ModuleNotFoundError"),
        ("misnamed", "calls the game 'quick'"),
        ("no-game", "not a subclass"),
    ],
)
def test_a_plugin_that_cannot_load_is_named(env, game, cause):
    assert cause in python(env, "-m", "spline_rules.contract", game).stderr


def test_a_broken_plugin_spoils_only_its_own_configs(env, tmp_path):
    assert "game: the plug-in for absent" in run(tmp_path, env, "absent", ["random", "random"], code=2).stderr
    assert "4x4 spline-plus" in run(tmp_path, env, "spline-plus", ["random", "random"]).stdout


def test_a_fault_in_the_rules_stops_the_run_and_blames_no_engine(env, tmp_path):
    error = run(tmp_path, env, "buggy", ["random", "random"], code=1).stderr
    assert "the plug-in for buggy (faulty:Buggy, from faulty) is broken: ZeroDivisionError" in error
    assert games_of(tmp_path / "run") == []


def test_a_game_shorter_than_a_random_opening_is_still_played(env, tmp_path):
    run(tmp_path, env, "quick", ["random", "random"])
    games = arena("games", tmp_path / "run", "--format", "jsonl", env=env).stdout.splitlines()
    assert [json.loads(game)["reason"] for game in games] == ["haste", "haste"]


def test_an_engine_offers_plugins_without_loading_them(env):
    done = python(env, "-X", "importtime", "-m", "spline_engine", "random", typed="ugi\ngo nodes 1\n")
    assert "var spargo var absent" in done.stdout and "var squares\n" in done.stdout and "bestmove 1" in done.stdout
    assert "words" not in done.stdout
    assert not [module for module in ("importlib.metadata", "squares", "faulty") if module in done.stderr]


def test_an_engine_that_names_no_games_is_offered_no_new_ones(env):
    engine = "import spline_protocol; spline_protocol.run(lambda position, search: position.legal_moves()[0])"
    assert "default spline var spline var spline-plus\n" in python(env, "-c", engine, typed="ugi\n").stdout


def test_a_run_is_graded_by_mcts_and_nothing_is_called_proved(env, tmp_path):
    run(tmp_path, env, "squares", ["greedy", "random"])
    graded = json.loads(arena("grade", tmp_path / "run", "--nodes", 20, "--format", "json", env=env).stdout)
    assert [game["judge"] for game in graded["games"]] == ["mcts at 20 nodes"] * 2
    for engine in graded["engines"]:
        assert engine["estimated"] == engine["moves"] > 0 and engine["graded"] == engine["mistakes"] == 0
    assert any(blunder["engine"] == "random-1" for game in graded["games"] for blunder in game["blunders"])
