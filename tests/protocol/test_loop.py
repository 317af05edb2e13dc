import subprocess
import sys

import pytest

BOT = """
import time
from spline_protocol import Option, run

def choose(position, search):
    print("a stray line")
    while search.options["Patient"] and not search.should_stop():
        time.sleep(0.001)
    return search.random.choice(position.legal_moves())

run(choose, name="bot", options=[Option("Patient", "check", False)])
"""
ANYTIME_BOT = """
import itertools
from spline_protocol import run

run(lambda position, search: (move for move in itertools.cycle(position.legal_moves())))
"""
OPTIONS_BOT = """
from spline_protocol import Engine, Option, serve

class Bot(Engine):
    options = [
        Option("Piece value", "spin", 1, 0.0, 5.0),
        Option("Book", "string", "book.txt"),
        Option("Clear Hash", "button"),
    ]
    pressed = ()

    def press(self, button):
        self.pressed += (button,)

    def choose(self, position, search):
        search.report(string=repr((search.options["Piece value"], search.options["Book"], self.pressed)))
        return "1a1"

serve(Bot())
"""
TIMING_BOT = """
from spline_protocol import run, search

search.perf_counter = lambda: 0.0
run(lambda position, search: str(round(search.remaining_ms())))
"""
WHITE_WINS = "1a1 1a2 1b1 1b2 1c1 1c2 1d1"


def talk(*lines, bot=BOT):
    done = subprocess.run([sys.executable, "-c", bot], input="\n".join(lines), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("greeting", ["ugi", "uci"])
def test_handshake(greeting):
    assert talk(greeting, "isready") == [
        "id name bot",
        "id author unknown",
        "option name Game type combo default spline var spline var spline-plus",
        "option name Size type spin default 4 min 3 max 6",
        "option name Seed type spin default 0 min 0 max 2147483647",
        "option name Patient type check default false",
        f"{greeting}ok",
        "readyok",
    ]


def test_isready_and_stop_are_answered_during_a_search():
    with subprocess.Popen([sys.executable, "-c", BOT], stdin=-1, stdout=-1, stderr=-1, text=True, bufsize=1) as bot:
        bot.stdin.write("setoption name Patient value true\ngo infinite\nisready\n")
        assert bot.stdout.readline() == "readyok\n"
        assert bot.stderr.readline() == "a stray line\n"
        bot.stdin.write("isready\n")
        assert bot.stdout.readline() == "readyok\n"
        bot.stdin.write("stop\n")
        assert bot.stdout.readline().startswith("bestmove 1")
        bot.stdin.write("go movetime 600000\nquit\n")
        assert bot.wait(30) == 0


@pytest.mark.parametrize(
    "go", ["go movetime 20", "go movetime 9 searchmoves 1a1 mate 3", "go infinite", "go p1time 200 p2time 1"]
)
def test_end_of_input_lets_a_search_print(go):
    [line] = talk("setoption name Patient value true", go)
    assert line.startswith("bestmove 1")


def test_quit_lets_a_short_perft_finish_but_not_a_long_one():
    assert talk("go perft 3", "go perft 12", "quit") == ["nodes 3360", "info string perft stopped"]


def test_a_generator_is_stopped_for_its_author():
    assert talk("go depth 3", bot=ANYTIME_BOT) == ["bestmove 1c1"]
    assert len(talk("go movetime 10", "go nodes 50", "go infinite", "stop", bot=ANYTIME_BOT)) == 3


@pytest.mark.parametrize("bad", ["position startpos moves 2a1", "position fen x w", "position"])
def test_no_move_after_a_rejected_position(bad):
    lines = talk(bad, "go depth 1", "position startpos", "go perft 2")
    assert lines[0].startswith("info string error: ")
    assert lines[-2:] == ["bestmove none", "nodes 240"]


def test_bad_lines_are_named_and_survived():
    *errors, last = talk("hello", "setoption name Size value 9", "setoption name X value 1", "go nodes x", "isready")
    assert [error.startswith("info string error: ") for error in errors] == [True] * 4
    assert last == "readyok"


def test_decimal_empty_and_button_options_are_settable():
    settings = ("piece value value 2.5", "Book value <empty>", "Clear Hash", "Piece value")
    lines = talk("go depth 1", *(f"setoption name {setting}" for setting in settings), "go depth 1", bot=OPTIONS_BOT)
    assert [line.partition(" string ")[2] for line in lines if " string " in line] == [
        "(1.0, 'book.txt', ())",
        "error: write setoption name Piece value value VALUE",
        "(2.5, '', ('Clear Hash',))",
    ]


@pytest.mark.parametrize("clock", [0, 100])
def test_with_only_an_increment_a_move_takes_a_safe_part_of_it(clock):
    assert talk(f"go p1time {clock} p1inc 100", bot=TIMING_BOT) == ["bestmove 48"]


def test_queries_and_a_finished_game():
    queries = ("query p1turn", "query gameover", "query result")
    assert talk(*queries, f"position startpos moves {WHITE_WINS}", *queries, "go depth 1", "go perft 1") == [
        *("response true", "response false", "response none"),
        *("response false", "response true", "response p1win"),
        *("bestmove none", "nodes 0"),
    ]


def test_game_size_and_fen():
    lines = talk(
        *("setoption name Size value 5", "go perft 1", "setoption name Game value spline-plus"),
        *("setoption name Size value 4", "position fen w.............../........./..../. b moves 1d4", "go perft 1"),
        "d",
    )
    assert lines[:2] == ["nodes 25", "nodes 28"]
    assert lines[-1] == "fen w..............b/........./..../. w"


def test_a_new_game_repeats_seeded_play():
    game = ("uginewgame", *["go depth 1"] * 8)
    lines = talk("setoption name Seed value 0", *game, *game, "setoption name Seed value 1", *game)
    assert lines[:8] == lines[8:16] != lines[16:]
