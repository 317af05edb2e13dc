import os
import pty
import select
import subprocess
import sys

import numpy as np
import pytest

import spline_arena
from spline_protocol import Engine, Option, Score, think
from spline_rules import IllegalMove, get_game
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
NEVER_IN_TIME = """
from spline_protocol import Score, run

def choose(position, search):
    search.report(score=Score("cp", 55))
    while True:
        search.visit()
    yield

run(choose)
"""
STOPS = """
from spline_protocol import run

def choose(position, search):
    move = position.legal_moves()[-1]
    print("my move is", move, "\\x1b[2J", end="\\nand so on")
    breakpoint()
    return move

run(choose)
"""
START = get_game().start()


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


def test_a_search_that_never_yields_in_time_gets_a_warning_and_no_score(tmp_path):
    assert "stopped before it yielded a move" in run_against_itself(tmp_path, NEVER_IN_TIME).stderr
    assert {score for game in games_of(tmp_path / "run") for score in game["scores"]} == {None}


@pytest.mark.parametrize("first", [[], ["1a1"]])
def test_what_a_generator_returns_is_played(first):
    def choose(position, search):
        yield from first
        return "1c3"

    assert think(choose, START, nodes=100) == "1c3"


@pytest.mark.parametrize(
    ("score", "stored"),
    [("Score('cp', 6.67)", "cp 7"), ("-6.67", "cp -7"), ("Score('mate', -0.5)", "mate -1"), ("1e999", "cp 2147483647")],
)
def test_a_decimal_score_is_rounded(score, stored):
    bot = f"from spline_protocol import *; run(lambda _, search: search.report(score={score}, pv='1b2') or '1b2')"
    with spline_arena.connect([sys.executable, "-c", bot]) as engine:
        thought = engine.go(depth=1)
    assert (str(thought.score), thought.pv) == (stored, ("1b2",))


def test_a_numpy_score_is_a_plain_number():
    assert repr(Score("cp", np.float32(6.67)).value) == repr(Score("cp", np.int8(7)).value) == "7"


def test_think_keeps_to_its_limit_and_passes_on_options_and_reports():
    class Bot(Engine):
        options = (Option("Cell", "string", "1b2"),)

        def choose(self, position, search):
            while True:
                search.report(nodes=search.nodes)
                yield search.options["Cell"]
                search.visit()

    reports = []
    assert think(Bot(), START, nodes=5, on_info=reports.append) == "1b2"
    assert [info.nodes for info in reports] == [0, 1, 2, 3, 4]
    assert think(Bot().choose, START, depth=1, options={"Cell": "1C3"}) == "1c3"
    with pytest.raises(KeyError, match="no value for the option Cell"):
        think(Bot().choose, START, depth=1)
    with pytest.raises(IllegalMove, match="would float"):
        think(Bot(), START, depth=1, options={"Cell": "2a1"})


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        ("breakpoint()", "the breakpoint() on line 7 of engine.py was skipped"),
        ("input()", "waits for a person to type"),
    ],
)
def test_a_match_says_that_it_met_a_breakpoint(tmp_path, stop, message):
    said = run_against_itself(tmp_path, STOPS.replace("breakpoint()", stop)).stderr
    assert message in " ".join(said.split())
    assert {game["reason"] for game in games_of(tmp_path / "run")} == {"line" if stop == "breakpoint()" else "crash"}


def test_a_breakpoint_before_the_handshake_is_named(tmp_path):
    (tmp_path / "engine.py").write_text(f"breakpoint(){STOPS}")
    engines = [{"command": "{python} engine.py"}, {"builtin": "random"}]
    said = arena(
        "run", write_config(tmp_path, engines=engines, timeouts={"startup": "4s"}), cwd=tmp_path, code=1
    ).stderr
    assert "waiting at a breakpoint()" in " ".join(said.split())


@pytest.mark.parametrize("command", [("play", "--as", "black"), ("analyse", "1a1", "1b2", "--engine")])
def test_play_and_analyse_show_what_the_engine_prints(tmp_path, command):
    (tmp_path / "bot.py").write_text(STOPS)
    shown = arena(*command, "{python} bot.py", cwd=tmp_path, input="").stderr
    assert "bot.py| my move is 1d4 \\x1b[2J\n" in shown
    assert "bot.py| and so on\n" in shown


class Terminal:
    """A shell command that has a terminal, as when a person starts it."""

    def __init__(self, command, bot):
        self._fd, theirs = pty.openpty()
        takes_terminal = f"exec <>{os.ttyname(theirs)} >&0 2>&0; {command}"
        words = ["bash", "-c", takes_terminal, sys.executable, bot]
        self.process = subprocess.Popen(words, start_new_session=True, pass_fds=[theirs])
        os.close(theirs)

    def answer(self, typed, expected):
        os.write(self._fd, typed.encode())
        shown = ""
        while expected not in shown:
            assert select.select([self._fd], [], [], 30)[0], shown
            shown += os.read(self._fd, 4096).decode()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self._fd)  # This hangs up on it.
        self.process.wait(30)


@pytest.mark.parametrize("piped", [False, True])
def test_a_breakpoint_works_in_an_engine_that_is_started_by_hand(piped):
    with Terminal('echo go depth 1 | "$0" -c "$1"' if piped else '"$0" -c "$1"', STOPS) as terminal:
        terminal.answer("" if piped else "go depth 1\n", "(Pdb) ")
        for number in range(5):
            terminal.answer(f"p move * 2, {number}\n", f"('1d41d4', {number})")
        terminal.answer("c\n", "bestmove 1d4")
        if not piped:
            terminal.answer("go depth 1\n", "(Pdb) ")
            terminal.answer("c\n", "bestmove 1d4")


def test_a_search_can_be_stopped_by_hand():
    with Terminal('"$0" -c "$1"', ENDLESS) as terminal:
        terminal.answer("go infinite\nisready\n", "readyok")
        terminal.answer("stop\n", "bestmove 1b2")
