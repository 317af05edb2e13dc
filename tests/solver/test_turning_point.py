"""The move on which a game was lost, in `grade` and `show --brief`."""

import shutil
from dataclasses import replace

import pytest

from spline_arena.model.grades import Blunder, GameGrade, Mistake, Slip
from spline_arena.model.records import GameRecord
from spline_arena.solving.grades import marked_slips, turning_point
from spline_arena.solving.grading import Grader
from spline_arena.store import RunEditor
from spline_rules import get_game
from support.cli import arena, games_of, play
from support.data import ROOT
from support.runs import store_games
from support.solving import minimax

from .test_grade import SMALL, grade, small_games

# Ply 13 leaves three in a row open.
LEFT_OPEN = ["1a3", "1c2", "1b3", "1a1", "1c3", "1d3", "1b1", "1d4", "1c4", "2c3", "1c1", "1d2", "1a4", "1d1"]


def record_of(moves, winner=None):
    plies = len(moves)
    return GameRecord(1, 1, "a", "b", moves, 0, winner, "line" if winner else "", [1] * plies, [None] * plies)


def expected_by_the_rules(game):
    """The kind and the ply of the turning point, and the moves that would do as the better one."""
    found = []
    for ply in range(game.opening_plies + 1, len(game.moves) + 1):
        position = SMALL.start().after(game.moves[: ply - 1])
        values = {move: -minimax(position.play(move)) for move in position.legal_moves()}
        best, played = max(values.values()), values[game.moves[ply - 1]]
        if position.turn != game.winner and best > 0 > played:
            found.append((1000, ply, "mistake", [move for move in values if values[move] > 0]))
        elif position.turn != game.winner and 0 > best > played:
            found.append((best - played, ply, "shortening", [move for move in values if values[move] == best]))
    return max(found)[1:] if found else None


def test_turning_points_agree_with_a_plain_search_of_the_rules(tmp_path):
    games, kinds = small_games(range(1, 81)), set()
    games[40:] = [
        game._replace(opening_plies=len(game.moves) - 2, times_us=[1, 1], reports=[None, None]) for game in games[40:]
    ]
    for game, graded in zip(games, grade(store_games(tmp_path, "ab", games, size=3))["games"], strict=True):
        found, expected = graded["turning_point"], expected_by_the_rules(game)
        kinds.add(found and found["kind"])
        assert bool(found) == bool(expected)
        if expected:
            ply, kind, better = expected
            assert found.pop("better") in better
            assert found == {"engine": game.mover(ply), "ply": ply, "move": game.moves[ply - 1], "kind": kind}
    assert kinds == {"mistake", "shortening", None}


def test_a_game_that_was_lost_throughout_turns_on_the_move_that_shortened_it_most(tmp_path):
    run = store_games(tmp_path, "ab", [record_of(LEFT_OPEN, "black")])
    graded = grade(run)
    expected = {"engine": "a", "ply": 13, "move": "1a4", "better": "1d1", "kind": "shortening"}
    assert graded["games"][0]["turning_point"] == expected
    assert [(engine["mistakes"], engine["blunders"]) for engine in graded["engines"]] == [(0, 0), (0, 0)]
    brief = arena("show", run, 1, "--brief").stdout
    assert "Ply 13: 1a4 by a loses by ply 14; 1d1 holds out until 20" in brief
    assert "Before ply 13, the turning point:" in brief
    assert "1a4 by a loses by ply 14" in arena("show", run, 1).stdout


def test_a_grade_that_lacks_the_lesser_slips_gains_them_and_keeps_the_rest(tmp_path):
    run = store_games(tmp_path, "ab", [record_of(LEFT_OPEN, "black")])
    with RunEditor.reopen(run) as editor:
        editor.add_grades([GameGrade(1, "a", "b", 1, 14, 0, None, [14], [])])
    assert "Next: arena grade" in arena("show", run, 1, "--brief").stdout
    graded = grade(run)
    assert graded["games"][0]["turning_point"]["ply"] == 13
    assert sum(engine["decisions"] for engine in graded["engines"]) == 1


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_run_gets_turning_points(tmp_path, version):
    run = shutil.copytree(ROOT / "tests" / "data" / "runs" / f"format-{version}", tmp_path / "run")
    losers = {game["id"]: game["black" if game["winner"] == "white" else "white"] for game in games_of(run)}
    found = {game["id"]: game["turning_point"]["engine"] for game in grade(run)["games"] if game["turning_point"]}
    assert found and found.items() <= losers.items()


MISTAKES = [Mistake(ply, "x", ["y"]) for ply in (7, 8, 9)]
BLUNDERS = [Blunder(1, "x", "y", 0.9, 0.4), Blunder(2, "x", "y", 0.9, 0.1), Blunder(3, "x", "y", 0.5, 0.2)]
SHORTENING = Slip("shortening", 11, "x", ["y"], 20, 12)


@pytest.mark.parametrize(
    ("found", "ply"),
    [
        ({"mistakes": MISTAKES, "blunders": BLUNDERS}, 9),
        ({"mistakes": MISTAKES[1:2], "blunders": BLUNDERS}, 1),
        ({"lesser_slips": [Slip("inaccuracy", 5, "x", ["y"], 0.5, 0.4), SHORTENING]}, 5),
        ({"lesser_slips": [Slip("inaccuracy", 5, "x", ["y"], 0.5, 0.48), SHORTENING]}, 11),
    ],
)
def test_the_gravest_of_the_losers_slips_is_the_turning_point(found, ply):
    graded = replace(GameGrade(1, "a", "b", 1, 14, 6, 100, [], []), **found)
    lost = record_of(LEFT_OPEN, "black")
    assert turning_point(graded, lost).ply == ply
    assert [slip.ply for slip in marked_slips(graded, lost)].count(ply) == 1
    assert turning_point(graded, record_of(LEFT_OPEN)) is None


def test_a_close_game_of_pylos_has_a_turning_point_too(tmp_path):
    engines = [{"name": f"n{nodes}", "builtin": "alphabeta", "limit": {"nodes": nodes}} for nodes in (3000, 5000)]
    run = play(tmp_path, game="pylos", engines=engines, games=4, concurrency=1, seed=1)
    kinds = set()
    for game, graded in zip(games_of(run), grade(run, "--nodes", 3000, "--time", "5ms")["games"], strict=True):
        if game["winner"]:
            found = graded["turning_point"]
            position = get_game("pylos").start().after(game["moves"][: found["ply"] - 1])
            assert position.turn != game["winner"]
            assert found["better"] in set(position.legal_moves()) - {found["move"]}
            kinds.add(found["kind"])
    assert kinds - {"mistake", "blunder"}


def test_a_move_is_no_blunder_merely_because_the_proofs_begin_after_it():
    """The first player loses Spire whatever it does. The solver is given only the positions after the start."""
    game = record_of(["r1a1+1b1", "1a2", "r1d4+1b2", "1c3", "r1c1+1a4", "1d1"])
    with Grader(get_game("spire"), None) as grader:
        solve = grader.solver.solve
        grader.solver.solve = lambda line, time_ms=None: solve(line, time_ms if line.moves else 1)
        graded = grader.grade(game)
    assert (graded.unsolved, graded.blunders) == (1, [])
