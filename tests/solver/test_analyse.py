import json
import signal

import pytest

from spline_arena.model.events import Advanced, ignore
from spline_arena.model.variation import Variation
from spline_arena.solving.analysis import Analyst
from spline_arena.solving.budget import choose_hash_mb, default_time_ms
from spline_arena.solving.solver import SolverClient
from spline_arena.support.errors import ArenaError
from spline_arena.terminal import printer
from spline_rules import get_game
from support.cli import arena
from support.data import load
from support.processes import Family, wait_until


def analyse(*arguments):
    return json.loads(arena("analyse", *arguments, "--format", "json").stdout)


def test_every_solved_position_agrees_and_every_line_is_played_to_its_end():
    game = get_game()
    with SolverClient(game) as solver:
        for known in load("spline4_solved"):
            position = game.start().after(known["moves"])
            line = Variation(position, tuple(known["moves"]))
            analysis = Analyst(solver, line, None, ignore).analyse(value_only=False)
            assert sorted(analysis.moves_that("win")) == sorted(known["winning"])
            assert analysis.verdict.ends_at_ply == known["ends_at_ply"]
            wins = [analysis.moves[move].ends_at_ply for move in known["winning"]]
            best = min(wins) if wins else max(verdict.ends_at_ply for verdict in analysis.moves.values())
            assert best == known["ends_at_ply"]
            for verdict in (analysis.verdict, *analysis.moves.values()):
                end = position.after(verdict.best_line)
                assert (end.ply, end.outcome.winner is position.turn) == (verdict.ends_at_ply, verdict.value == "win")


def test_the_empty_boards():
    assert analyse().items() >= {"value": "loss", "winning": [], "ends_at_ply": 26, "unsolved": []}.items()
    assert analyse("--size", 3).items() >= {"value": "win", "winning": ["1b2"], "estimate": None}.items()


def test_the_table_has_the_best_move_first_and_fits_80_columns():
    known = load("spline4_solved")[1]
    lines = arena("analyse", ", ".join(known["moves"]).upper()).stdout.splitlines()
    assert "White to move wins by 1c1, on ply 21 with best play." in lines
    rows = [line.split()[:3] for line in lines[lines.index("Move  Result  On ply  Then") + 1 :]]
    assert rows[0] == ["1c1", "wins", "21"]
    assert sorted(row[0] for row in rows) == sorted(get_game().start().after(known["moves"]).legal_moves())
    assert max(map(len, lines)) <= 80


def test_value_only_gives_one_winning_move_and_claims_nothing_of_the_rest():
    known = load("spline4_solved")[4]
    answer = analyse(*known["moves"], "--value-only", "--hash", 1)
    [move] = answer["winning"]
    assert answer["value"] == "win" and move in known["winning"] and answer["ends_at_ply"] is None
    assert len(answer["unsolved"]) == len(answer["moves"]) - 1


def test_a_board_too_big_to_solve_gets_an_estimate():
    output = arena("analyse", "--size", 6, "--time", "200ms").stdout
    assert "Not solved in 200 ms" in output and "Estimate: " in output
    answer = analyse("--game", "spline-plus", "--time", "200ms")
    assert answer["value"] == "unknown" and len(answer["unsolved"]) == 16
    assert answer["estimate"]["best_line"][0] in answer["unsolved"]


def test_a_fen_with_moves_after_it_is_solved_as_the_moves_are():
    known = load("spline4_solved")[1]
    fen = get_game().start().after(known["moves"][:-1]).fen()
    answer = analyse("--fen", fen.upper(), known["moves"][-1], "--hash", "16MB")
    assert (sorted(answer["winning"]), answer["ends_at_ply"]) == (sorted(known["winning"]), known["ends_at_ply"])
    picture = arena("analyse", "--fen", fen, "--value-only").stdout.split("L1")[0]
    assert picture.count("W") + picture.count("B") == len(known["moves"]) - 1


def test_an_engines_move_is_shown_with_the_solvers_verdict_on_it():
    threat = "1a1 1a2 1b1 1b2 1c1 1c2"
    assert "greedy would play 1d1, which wins." in arena("analyse", threat, "--engine", "greedy").stdout
    estimate = analyse(threat, "--engine", "alphabeta", "--value-only")["estimate"]
    assert estimate.items() >= {"engine": "alphabeta", "move": "1d1", "score": "mate 1", "best_line": ["1d1"]}.items()


def test_spire_is_solved_from_its_empty_board_and_move_by_move():
    assert analyse("--game", "spire", "--value-only")["value"] == "loss"
    known = next(known for known in load("spire_solved") if len(known["moves"]) == 5 and known["winning"])
    fen = get_game("spire").start().after(known["moves"]).fen()
    played, set_up = analyse("--game", "spire", *known["moves"]), analyse("--game", "spire", "--fen", fen)
    for answer in (played, set_up):
        assert (sorted(answer["winning"]), answer["unsolved"]) == (sorted(known["winning"]), [])
    for move in played["moves"]:
        end = get_game("spire").start().after([*known["moves"], *move["best_line"]])
        assert (end.ply, end.outcome.winner) == (move["ends_at_ply"], "black" if move["value"] == "win" else "white")


def test_a_game_can_end_on_the_losers_move():
    moves = ["1c3 1b1 1b3 1c1 1a1 1c2 1b4 1c4 1d2 1d4 1d3 2c2", "1b2 1a2 2b2 1c4 1a4 1a3 2a2 1d1 2b1 2c1 2a3 2b3 3a2"]
    answer = analyse("--game", "spargo", *moves)
    assert (answer["value"], answer["ends_at_ply"], len(answer["best_line"])) == ("loss", 26, 1)


def test_a_forced_win_in_pylos_is_followed_to_its_end():
    moves = next(record["moves"] for record in load("pylos_games") if record["winner"])[:-3]
    answer = analyse("--game", "pylos", *moves)
    end = get_game("pylos").start().after([*moves, *answer["best_line"]])
    assert (end.ply, end.outcome.winner == answer["to_move"]) == (answer["ends_at_ply"], answer["value"] == "win")


def test_what_is_not_proved_gets_the_estimate_of_a_named_engine():
    output = arena("analyse", "--game", "spargo", "--engine", "random", "--time", "100ms", "1a1").stdout
    assert "Not solved in 100 ms" in output and "random would play" in output


def test_a_finished_game():
    moves = "1a1 1b1 1a2 1b2 1a3 1b3 1a4"
    assert "The game is over: White won on ply 7, with the line 1a1 1a2 1a3 1a4." in arena("analyse", moves).stdout
    assert analyse(moves).items() >= {"value": "loss", "winning": [], "ends_at_ply": 7}.items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1a1", "1a1"], "move 2 is illegal: 1a1 is already filled"),
        (["--game", "spline-plus", "--size", "5"], "played on size 4"),
        (["--time", "5"], "needs a unit"),
        (["--hash", "99999999"], "--hash of 99,999,999 MB"),
        (["--hash", "900TB"], "--hash of 943,718,400 MB"),
        (["--hash", "1 gigglebyte"], "is not a size"),
        (["--hash", "64KB"], "less than 1MB"),
        (["--fen", "wb/. w"], "the FEN cannot be read"),
        (["--engine", "gredy"], "did you mean 'greedy'?"),
    ],
)
def test_a_bad_call_names_its_cause(arguments, message):
    assert message in arena("analyse", *arguments, code=2).stderr


def test_an_engines_hash_option_takes_a_unit_too():
    with SolverClient(get_game()) as solver, pytest.raises(ArenaError, match=r"Hash must be at most .* not 943718400"):
        solver.client.configure({"hash": "900 TB"})


def test_only_an_answer_that_is_sure_to_come_has_no_time_limit():
    five = get_game("spline", 5)
    assert default_time_ms(five, value_only=True) is None
    assert default_time_ms(five, value_only=False) and default_time_ms(get_game("spline", 6), value_only=True)
    assert choose_hash_mb(five, None) > choose_hash_mb(five, 1000)


def test_progress_off_a_terminal_is_a_plain_line_ever_more_rarely(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(printer, "monotonic", lambda: now)
    with printer.Printer() as shown:
        for now in range(200):
            shown(Advanced(f"second {now}"))
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == ["0:05 second 5", "0:10 second 10"] and lines[-1] == "2:20 second 140"


def test_ctrl_c_ends_a_long_solve_and_its_engine():
    family = Family()
    with family.arena("analyse", "--size", 5, "--value-only", "--hash", 16) as process:
        wait_until(lambda: family.alive("spline_engine"))
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130 and "Traceback" not in errors
    wait_until(lambda: not family.alive())
