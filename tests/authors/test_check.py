import re
import sys

import pytest

from spline_arena.check.checks import Status, run_checks
from spline_arena.check.conversation import Subject
from spline_arena.check.positions import key_positions, stacked_games
from spline_arena.model.tournament import EngineSpec
from spline_rules import get_game
from support.cli import arena
from support.data import TESTS
from support.positions import BOARDS

FLAWED = (sys.executable, "-I", "-S", str(TESTS / "authors" / "engines" / "flawed.py"))


def first_failure(flaw):
    waits_it_out = flaw in ("never-flushes", "speaks-uci", "hangs-upstairs")
    subject = Subject(EngineSpec("bot", (*FLAWED, flaw)), get_game(), 3_000 if waits_it_out else 30_000)
    return next(result for result in run_checks(subject) if result.status is Status.FAILED)


def statuses(output):
    return {name: status for status, name in re.findall(r"^  (ok|FAIL|absent|skipped) +(.{14})", output, re.M)}


def named(output, status):
    return [name.strip() for name, found in statuses(output).items() if found == status]


@pytest.mark.parametrize(
    ("flaw", "check", "problem", "line"),
    [
        ("speaks-uci", "handshake", "no ugiok", "< uciok"),
        ("never-flushes", "flushing", "only when its input ends", "> ugi"),
        ("holds-its-move", "flushing", "held back", "> go movetime 10"),
        ("floats", "legal moves", "would float", "< bestmove 4a1"),
        ("answers-twice", "legal moves", "two bestmove", "< bestmove 1d4"),
        ("answers-again-later", "legal moves", "answered twice: two bestmove", "< bestmove 1d4"),
        ("is-ready-again-later", "legal moves", "answered twice: two readyok", "< readyok"),
        ("hangs-upstairs", "legal moves", "no bestmove within 3 s", "> go movetime 10"),
        ("slow", "time", "allowed 20 ms", "> go movetime 20"),
        ("reads-whites-clock", "time", "allowed 200 ms", "> go p1time 60000 p2time 200 p1inc 0 p2inc 0"),
        ("never-resets", "second game", "played", "> position startpos"),
        ("dies-of-unknown-lines", "unknown lines", "exit code 3", "> xyzzy"),
        ("ignores-quit", "quit", "after quit", "> quit"),
        ("outlives-its-input", "quit", "after its input ended", "< readyok"),
        ("misses-a-diagonal-on-2", "query", "gameover gives false", "< response false"),
        ("ignores-moves-after-fen", "fen", "played", "> go movetime 10"),
        ("answers-every-stop", "stop", "second bestmove", "> stop"),
    ],
)
def test_each_flaw_is_caught_by_its_own_check(flaw, check, problem, line):
    result = first_failure(flaw)
    assert result.check.name == check
    assert problem in result.failure.problem
    assert line in result.failure.exchange
    assert result.failure.hint


def test_missing_features_are_absent_even_when_strict():
    output = arena("check", "--strict", "--", *FLAWED, "minimal").stdout
    assert named(output, "absent") == ["perft", "query", "fen", "stop"]
    assert len(named(output, "ok")) == 7


def test_wrong_rules_are_shown_in_the_shortest_game_and_fail_only_when_strict():
    output = arena("check", "--", *FLAWED, "misses-a-diagonal-on-1").stdout
    assert named(output, "FAIL") == ["perft"]
    moves = re.search(r"> position startpos moves (.*)", output)[1].split()
    assert len(moves) == 7
    assert "the game has ended with the line 1d1 1c2 1b3 1a4" in " ".join(output.split())
    assert "To have the wrong moves named" in output
    assert get_game().start().after(moves).outcome.line == ("1d1", "1c2", "1b3", "1a4")
    arena("check", "--strict", "--", *FLAWED, "misses-a-diagonal-on-1", code=1)


def test_a_crash_shows_stderr_and_skips_what_would_repeat_it():
    output = arena("check", "--", *FLAWED, "crashes-upstairs", code=1).stdout
    assert "IndexError: no level 2" in output
    assert "Hint:" in output
    assert named(output, "FAIL") == ["legal moves"]
    assert "second game" in named(output, "skipped")


def test_the_engines_text_stays_text():
    output = arena("check", "--", *FLAWED, "prints-escapes", code=1).stdout
    assert r"< bestmove \x1b[2J[red]" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--", "./nothing"], 1, "there is no file"),
        (["--", sys.executable, "-I", "-S", "-c", "import spline_protocol"], 1, "This Python lacks the SDK"),
        (["--size", "5", "--", *FLAWED, "minimal"], 1, "declares no Size option"),
        (["--game", "spline-plus", "--size", "5", "greedy"], 2, "played on size 4"),
        (["gredy"], 2, "did you mean 'greedy'"),
        (["--", ""], 2, "command is empty"),
    ],
)
def test_an_engine_that_cannot_be_checked(tmp_path, arguments, code, cause):
    done = arena("check", *arguments, cwd=tmp_path, code=code)
    assert cause in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("game", ["spline-plus", "spire", "spargo"])
def test_a_bundled_engine_has_every_feature_in_other_games(game):
    output = arena("check", "--strict", "--game", game, "greedy").stdout
    assert len(named(output, "ok")) == 11


@pytest.mark.parametrize("board", BOARDS)
def test_the_samples_reach_every_line_and_ending(board):
    game = get_game(*board)
    outcomes = [sample.position.outcome for sample in key_positions(game) if sample.position.outcome]
    lines = {game.geometry.cell_names(line) for line in game.geometry.lines}
    assert {outcome.line for outcome in outcomes if outcome.winner} == lines
    assert {outcome.reason for outcome in outcomes} - {"line"} == (
        {"repetition", "move-limit"} if game.has_draws else set()
    )
    assert any(move.startswith(str(game.size - 1)) for samples in stacked_games(game) for move in samples[-1].moves)
