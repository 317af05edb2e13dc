import csv
import json
import re
from functools import cache
from random import Random

import pytest

from spline_arena.books.book_file import Book
from spline_arena.model.records import Fault, GameRecord
from spline_arena.model.searches import read_report
from spline_arena.solving.grades import EngineGrade
from spline_arena.store import RunReader, RunWriter
from spline_rules import get_game
from support.cli import arena, play
from support.data import load
from support.runs import HOSTILE_NAMES, made_up_game, store_games

SMALL = get_game("spline", 3)
FAULT = Fault("a", "was late", None, "", (), "")


def grade(run, *arguments):
    return json.loads(arena("grade", run, *arguments, "--format", "json").stdout)


def positions(run):
    return list(csv.DictReader(arena("games", run, "--format", "positions").stdout.splitlines()))


def small_games(ids, names=("a", "b")):
    return [
        made_up_game(n, *names[:: 1 if n % 2 else -1], ("white", "black")[n % 3 == 0], rules=SMALL, opening=("1a1",))
        for n in ids
    ]


@cache
def is_won(position):
    return not position.outcome and any(not is_won(position.play(move)) for move in position.legal_moves())


def judged_by_the_rules(game):
    """Each decision, as the engine, the ply, the move and the winning moves."""
    for ply in range(game.opening_plies + 1, len(game.moves) + 1):
        position = SMALL.start().after(game.moves[: ply - 1])
        winning = [move for move in position.legal_moves() if not is_won(position.play(move))]
        if 0 < len(winning) < len(position.legal_moves()):
            yield getattr(game, position.turn), ply, game.moves[ply - 1], winning


def test_grades_agree_with_a_plain_search_of_the_rules(tmp_path):
    games = small_games(range(1, 41))
    graded = grade(store_games(tmp_path, "ab", games, size=3))
    for game, found in zip(games, graded["games"], strict=True):
        expected = [decision for decision in judged_by_the_rules(game) if decision[2] not in decision[3]]
        assert [tuple(mistake.values()) for mistake in found["mistakes"]] == expected
    for engine in graded["engines"]:
        own = [decision for game in games for decision in judged_by_the_rules(game) if decision[0] == engine["name"]]
        assert engine["decisions"] == len(own)
        assert engine["mistakes"] == sum(move not in winning for _, _, move, winning in own) > 0
        assert engine["graded"] == engine["moves"]


def test_positions_have_the_values_of_a_plain_search_once_graded(tmp_path):
    games = small_games(range(1, 31))
    games += [
        game._replace(
            id=game.id + 30, moves=game.moves[:5], times_us=[1] * 4, reports=[None] * 4, reason="time", fault=FAULT
        )
        for game in games[:10]
    ]
    run = store_games(tmp_path, "ab", games, size=3)
    assert {row["value"] for row in positions(run)} == {""}
    arena("grade", run)
    rows = positions(run)
    assert len(rows) == sum(len(game.reports) for game in games)
    for row in rows:
        game, ply = games[int(row["game"]) - 1], int(row["ply"])
        position = SMALL.start().after(game.moves[: ply - 1])
        assert (row["fen"], row["move"], row["score"]) == (
            position.fen(),
            game.moves[ply - 1],
            read_report(game.reports[ply - 2])[0] or "",
        )
        assert row["result"] == str(int(game.winner == position.turn))
        assert row["value"] == str(int(is_won(position))) or (game.fault and not row["value"])
        winning = [move for move in position.legal_moves() if not is_won(position.play(move))]
        assert row["winning"].split() == (winning if row["value"] else [])
    assert any(row["value"] for row in rows if row["reason"] == "time")


def test_show_marks_each_graded_mistake(tmp_path):
    games = small_games(range(1, 7))
    run = store_games(tmp_path, "ab", games, size=3)
    assert "Graded" not in arena("show", run, 1).stdout
    worst = max(grade(run)["games"], key=lambda game: len(game["mistakes"]))
    shown = arena("show", run, worst["id"]).stdout
    marked = re.findall(r"^Ply (\d+): .* is a mistake; winning: (\w+)", shown, re.M)
    assert marked == [(str(mistake["ply"]), mistake["winning"][0]) for mistake in worst["mistakes"]] != []
    assert f"Graded: {len(marked)} mistake" in shown
    game, many = next((g, m["winning"]) for g in grade(run)["games"] for m in g["mistakes"] if len(m["winning"]) > 3)
    assert " ".join(many) in arena("show", run, game["id"]).stdout


def test_mistakes_agree_with_the_solved_positions(tmp_path):
    games, expected = [], []
    for number, known in enumerate(load("spline4_solved"), start=1):
        move = Random(number).choice(get_game().start().after(known["moves"]).legal_moves())
        plies = len(known["moves"])
        games.append(GameRecord(number, 1, "a", "b", [*known["moves"], move], plies, "white", "time", [1], [None]))
        expected.append([sorted(known["winning"])] if known["winning"] and move not in known["winning"] else [])
    graded = grade(store_games(tmp_path, "ab", games))["games"]
    assert [[sorted(mistake["winning"]) for mistake in game["mistakes"]] for game in graded] == expected


def test_from_a_run_to_a_book_of_one_engines_failures(tmp_path):
    engines = [{"name": name, "builtin": name} for name in ("perfect", "random")]
    run = play(tmp_path, engines=engines, games=10, limit={"depth": 30}, concurrency=1)
    page = (run / "report.html").read_text()
    perfect, careless = grade(run)["engines"]
    assert (perfect["name"], perfect["mistakes"]) == ("perfect", 0) and perfect["decisions"] > 0
    assert (run / "report.html").read_text() != page

    book = tmp_path / "practice.txt"
    book.write_text(arena("grade", run, "--engine", "random", "--format", "book").stdout)
    openings = Book(book, get_game())
    assert 0 < len(openings) <= careless["mistakes"]
    assert json.loads(arena("analyse", *openings[-1], "--format", "json").stdout)["value"] == "win"
    assert "no mistake" in arena("grade", run, "--engine", "perfect", "--format", "book").stderr
    assert "did you mean 'random'?" in arena("grade", run, "--engine", "randon", code=2).stderr


def test_a_live_run_is_graded_and_later_games_are_added(tmp_path):
    store_games(tmp_path, "ab", small_games([2]), size=3)
    with RunWriter.reopen(tmp_path) as writer:
        assert [game["id"] for game in grade(tmp_path)["games"]] == [2]
        writer.add(small_games([1, 3]))
    grade(tmp_path)
    with RunReader.open(tmp_path) as run:
        assert [grade.id for grade in run.grades()] == [1, 2, 3]


def test_a_large_board_is_graded_as_far_as_the_time_allows(tmp_path):
    games = [made_up_game(1, "a", "b", "white", rules=get_game("spline", 6))]
    run = store_games(tmp_path, "ab", games, size=6)
    output = arena("grade", run, "--time", "20ms").stdout
    engines = grade(run, "--time", "20ms")["engines"]
    graded = sum(engine["graded"] for engine in engines)
    assert graded < sum(engine["moves"] for engine in engines) == len(games[0].moves)
    assert f"Proved {graded} of {len(games[0].moves)} moves" in output


def test_names_stay_text(tmp_path):
    names = [HOSTILE_NAMES[0], HOSTILE_NAMES[-1]]
    output = arena("grade", store_games(tmp_path, names, small_games(range(1, 21), names), size=3)).stdout
    assert "[red]x" in output and "\\x1b[31mred" in output and "\x1b" not in output
    assert max(len(line) for line in output.splitlines() if "arena show" not in line) <= 80


def test_a_run_without_games(tmp_path):
    assert [engine["rate"] for engine in grade(store_games(tmp_path, "ab", []))["engines"]] == [None, None]


@pytest.mark.parametrize(("mistakes", "interval"), [(0, (0, 0.2775)), (5, (0.2366, 0.7634)), (10, (0.7225, 1))])
def test_the_interval_is_wilsons(mistakes, interval):
    engine = EngineGrade("a")
    engine.decisions_by_ply[1], engine.by_opening["only"] = 10, [mistakes, 10]
    assert engine.interval == pytest.approx(interval, abs=1e-4)


def test_games_that_are_played_again_leave_the_interval_as_it_was(tmp_path):
    openings = [("1a1",), ("1a2",), ("1b2",)]
    six = [made_up_game(n + 1, *("ab", "ba")[n % 2], "white", rules=SMALL, opening=openings[n // 2]) for n in range(6)]
    again = [game._replace(id=n) for n, game in enumerate(six * 20, start=1)]
    once = grade(store_games(tmp_path / "once", "ab", six, size=3))
    with RunWriter.reopen(store_games(tmp_path / "often", "ab", again, size=3)) as playing:
        playing.set_finished(False)
        often = grade(playing.folder)
    for first, second in zip(once["engines"], often["engines"], strict=True):
        assert second["decisions"] == 20 * first["decisions"] > 0
        assert second["interval"] == pytest.approx(first["interval"])


def test_the_report_of_a_run_that_is_playing_gets_the_new_grades(tmp_path):
    run = store_games(tmp_path, "ab", small_games(range(1, 5)), size=3)
    arena("report", run)
    with RunWriter.reopen(run) as playing:
        playing.set_finished(False)
        arena("grade", run)
    assert '"graded":true' in (run / "report.html").read_text()
