import subprocess
import sys

import pytest

from support.cli import arena, games_of, write_config

CHATTY = """
import os
from spline_protocol import Engine, serve

print("bestmove 4a1")
print("loading...", end="")

class Bot(Engine):
    notice = "its weights are missing"

    def choose(self, position, search):
        print("bestmove 4a1")
        os.write(1, b"bestmove 4a1\\n")
        return position.legal_moves()[0]

serve(Bot())
"""
BROKEN = """
from spline_protocol import run

def my_evaluation(position):
    return 1 / 0

run(lambda position, search: my_evaluation(position))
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


def run_against_itself(folder, source):
    """The bot is in engine.py, and with no python on its PATH only the arena's own interpreter can run it."""
    (folder / "engine.py").write_text(source)
    engines = [
        {"name": name, "command": "{python} engine.py", "env": {"PYTHONUNBUFFERED": flag, "PATH": str(folder)}}
        for name, flag in (("buffered", ""), ("unbuffered", "1"))
    ]
    config = write_config(folder, games=2, limit={"nodes": 10}, concurrency=1, engines=engines)
    return arena("run", config, "--out", "run", cwd=folder)


def talk(bot, *lines):
    return subprocess.run([sys.executable, "-c", bot], input="\n".join(lines), capture_output=True, text=True)


def test_stray_prints_cost_no_game_and_a_notice_is_passed_on(tmp_path):
    assert "its weights are missing" in run_against_itself(tmp_path, CHATTY).stderr
    assert [game["reason"] for game in games_of(tmp_path / "run")] == ["line", "line"]


def test_an_exception_shows_its_traceback_in_the_fault_report(tmp_path):
    live = run_against_itself(tmp_path, BROKEN).stderr
    for report in (live, arena("show", tmp_path / "run", 1).stdout):
        assert "in my_evaluation" in report
        assert "ZeroDivisionError" in report


@pytest.mark.parametrize("go", [["go movetime 20"], ["go p1time 100"], ["go infinite", "stop"]])
def test_visit_leaves_a_search_for_the_last_move_yielded(go):
    assert talk(ENDLESS, *go).stdout.splitlines()[-1] == "bestmove 1b2"


def test_visit_counts_nodes_and_there_is_a_move_even_before_the_first_yield():
    counted, _, excuse, move = talk(ENDLESS, "position startpos moves 1a1", "go nodes 500").stdout.splitlines()
    assert counted.startswith("info nodes 500 ")
    assert "before it yielded a move" in excuse
    assert move == "bestmove 1b1"


@pytest.mark.parametrize("result", ["None", "(0, 1)", "iter([])"])
def test_a_result_that_is_no_move_is_explained(result):
    done = talk(f"from spline_protocol import run; run(lambda *_: {result})", "go depth 1")
    assert done.returncode == 1
    assert "must return or yield a move" in done.stderr
