import re
import sys

import pytest

from spline_arena.terminal.board import board, board_after
from spline_rules import get_game
from support.cli import arena
from support.data import TESTS
from support.positions import BOARDS

FLAWED = ("--", sys.executable, "-I", "-S", str(TESTS / "authors" / "engines" / "flawed.py"))
# It always plays the last open cell: 1d4, 1c4, 1b4, 1a4.
PREDICTABLE = (*FLAWED, "minimal")


def play(*arguments, typed, **settings):
    return arena("play", "--time", "50ms", *arguments, input="".join(f"{line}\n" for line in typed), **settings)


def test_bad_moves_get_a_reason_and_another_try():
    output = play(*PREDICTABLE, typed=["a1", "2a1", "udno", "", "[red]\x1b", "1A1", "1d4", "quit", "1b1"]).stdout
    for reason in ("did you mean 1a1?", "would float", "did you mean 'undo'?", r"[red]\x1b", "1d4 is already filled"):
        assert reason in output
    assert "\x1b" not in output
    assert output.endswith("The game: 1a1 1d4\n")


def test_a_win_with_a_hint_then_undo_and_a_loss():
    output = play(*PREDICTABLE, typed=["1a1", "1b1", "1c1", "hint", "1d1", "1a2", "undo", "1a2", "new"]).stdout
    assert "Hint: 1d1 wins at once." in output
    assert "You win as White, with the line 1a1 1b1 1c1 1d1." in output
    assert "The game is over." in output
    assert "Took back 1d1." in output
    assert "flawed.py wins as Black, with the line 1a4 1b4 1c4 1d4." in output
    assert "The game:" not in output


def test_undo_as_black_keeps_the_engines_first_move():
    output = play("--as", "black", *PREDICTABLE, typed=["undo", "1a1", "undo", "1b1"]).stdout
    assert "no move of yours to undo" in output
    assert "Took back 1a1 and 1c4." in output
    assert output.endswith("The game: 1d4 1b1 1c4\n")


def test_a_lift_in_spline_plus():
    bot = "from spline_protocol import run; run(lambda position, search: position.legal_moves()[0])"
    output = play("--game", "spline-plus", "--", sys.executable, "-c", bot, typed=["1b2", "1b2 1c3"]).stdout
    assert "<.>" in output
    assert output.endswith("The game: 1b2 1a1 1b2-1c3 1b1\n")


def test_the_largest_board_fits_an_ascii_terminal():
    environment = {"LC_ALL": "C", "FORCE_COLOR": "1", "TERM": "xterm-256color", "NO_COLOR": ""}
    output = play("greedy", "--size", 6, typed=["1f6", "moves"], env=environment).stdout
    plain = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", output)
    assert plain != output
    assert "greedy plays" in plain
    assert plain.isascii()
    assert max(map(len, plain.splitlines())) <= 80


def test_an_engine_that_cheats_is_reported():
    errors = play(*FLAWED, "floats", typed=["1a1"], code=1).stderr
    assert "illegal move 4a1" in errors
    assert "< bestmove 4a1" in errors


def test_the_picture_marks_the_last_move_and_the_line_without_colour():
    moves = ["1a1", "1b1", "1a2", "1c1", "1b2", "1d1", "1c2", "2a1", "1a1-1d2"]
    picture = board_after(get_game("spline-plus"), moves).plain
    assert [row.rstrip() for row in picture.splitlines()][2:4] == [
        "2*W**W**W*(W)   2 -  -  -    2 -  -",
        "1<B> B  B  B    1 .  .  .    1 -  -    1 -",
    ]


@pytest.mark.parametrize("name_and_size", BOARDS)
def test_the_picture_has_every_cell(name_and_size):
    game = get_game(*name_and_size)
    picture = board(game.start()).plain
    assert (picture.count("."), picture.count("-")) == (game.size**2, len(game.geometry.names) - game.size**2)
