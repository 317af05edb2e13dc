import subprocess
import sys

import pytest

from support.cli import arena, games_of, play, write_config

CHATTY = """
import os
from spline_protocol import run

print("bestmove 4a1")
print("loading...", end="")

def choose(position, search):
    print("bestmove 4a1")
    os.write(1, b"bestmove 4a1\\n")
    return position.legal_moves()[0]

run(choose)
"""
BROKEN = """
from spline_protocol import run

def my_evaluation(position):
    return 1 / 0

run(lambda position, search: my_evaluation(position))
"""
WARNS = """
from spline_protocol import Engine, serve

class Bot(Engine):
    notice = "its weights are missing"

    def choose(self, position, search):
        return position.legal_moves()[0]

serve(Bot())
"""
ENDLESS = """
from spline_protocol import run

def choose(position, search):
    try:
        if position.ply == 0:
            yield "1b2"
        while True:
            try:
                search.visit()
            except Exception:
                pass
    finally:
        search.report(nodes=search.nodes)

run(choose)
"""


def settings(file, **engine):
    engines = [{"name": "mine", "command": f"{{python}} {file}", **engine}, {"name": "random", "builtin": "random"}]
    return {"games": 2, "limit": {"nodes": 10}, "concurrency": 1, "engines": engines}


def talk(bot, *lines):
    return subprocess.run([sys.executable, "-c", bot], input="\n".join(lines), capture_output=True, text=True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_stray_prints_in_a_bot_named_engine_py_cost_no_game(tmp_path, unbuffered):
    (tmp_path / "engine.py").write_text(CHATTY)
    # With no python on its PATH, only the arena's own interpreter can run the bot.
    run = play(tmp_path, **settings("engine.py", env={"PYTHONUNBUFFERED": unbuffered, "PATH": str(tmp_path)}))
    assert [game["reason"] for game in games_of(run)] == ["line", "line"]


def test_an_exception_shows_its_traceback_in_the_fault_report(tmp_path):
    (tmp_path / "bot.py").write_text(BROKEN)
    live = arena("run", write_config(tmp_path, **settings("bot.py")), "--out", tmp_path / "run").stderr
    for report in (live, arena("show", tmp_path / "run", 1).stdout):
        assert "in my_evaluation" in report
        assert "ZeroDivisionError" in report


def test_a_warning_in_the_handshake_is_passed_on(tmp_path):
    (tmp_path / "bot.py").write_text(WARNS)
    assert "its weights are missing" in arena("run", write_config(tmp_path, **settings("bot.py")), cwd=tmp_path).stderr


@pytest.mark.parametrize("go", [["go movetime 20"], ["go p1time 100"], ["go infinite", "stop"]])
def test_visit_leaves_a_search_for_the_last_move_yielded(go):
    assert talk(ENDLESS, *go).stdout.splitlines()[-1] == "bestmove 1b2"


def test_visit_counts_nodes_and_there_is_a_move_even_before_the_first_yield():
    counted, excuse, move = talk(ENDLESS, "position startpos moves 1a1", "go nodes 500").stdout.splitlines()
    assert counted.startswith("info nodes 500 ")
    assert "before it yielded a move" in excuse
    assert move == "bestmove 1b1"


@pytest.mark.parametrize("result", ["None", "(0, 1)", "iter([])"])
def test_a_result_that_is_no_move_is_explained(result):
    done = talk(f"from spline_protocol import run; run(lambda *_: {result})", "go depth 1")
    assert done.returncode == 1
    assert "must return or yield a move" in done.stderr
