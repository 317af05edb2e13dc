"""Blunders: what `grade`, `suite`, `book`, `show` and `analyse --from` do where there is no proof."""

import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

from spline_arena.books.book_file import Book
from spline_arena.model.grades import LEAST_BLUNDER
from spline_arena.model.tournament import EngineSpec, builtin_command
from spline_arena.model.variation import read_variation
from spline_arena.solving.judge import Judge
from spline_arena.store import RunReader
from spline_rules import get_game
from support.cli import ARENA, arena, games_of, play
from support.data import load

PYLOS = get_game("pylos")
QUICK = ("--nodes", 2000, "--time", "5ms")
JUDGE = """
import sys
from spline_protocol import Score, run

searches = 0

def choose_move(position, search):
    global searches
    searches += 1
    if searches > int(sys.argv[1]):
        import os; os._exit(3)
    if sys.argv[2] == "scores":
        search.report(score=Score("cp", 0))
    if sys.argv[2] == "slow" and search.limits.nodes >= 100:
        search.report(score=Score("cp", 400))
    return position.legal_moves()[0]

run(choose_move, name="judge", games={"pylos": [4]})
"""


@pytest.fixture(scope="module")
def ungraded(tmp_path_factory):
    engines = [{"builtin": "alphabeta", "limit": {"nodes": 2000}}, {"builtin": "random"}]
    return play(tmp_path_factory.mktemp("pylos"), game="pylos", engines=engines, games=4, concurrency=1)


@pytest.fixture(scope="module")
def graded(ungraded, tmp_path_factory):
    run = shutil.copytree(ungraded, tmp_path_factory.mktemp("graded") / "run")
    return run, json.loads(arena("grade", run, *QUICK, "--format", "json").stdout)


def grades_in(run):
    with RunReader.open(run) as reader:
        return list(reader.grades())


def test_blunders_are_legal_large_and_apart_from_the_proved_moves(graded):
    run, result = graded
    for game, grade in zip(games_of(run), result["games"], strict=True):
        first_proved = game["opening_plies"] + grade["unsolved"] + 1
        assert all(mistake["ply"] >= first_proved for mistake in grade["mistakes"])
        for blunder in grade["blunders"]:
            assert list(blunder) == ["engine", "ply", "move", "better", "before", "after"]
            position = PYLOS.start().after(game["moves"][: blunder["ply"] - 1])
            assert game["opening_plies"] < blunder["ply"] < first_proved
            assert (blunder["engine"], blunder["move"]) == (game[position.turn], game["moves"][blunder["ply"] - 1])
            assert blunder["better"] in set(position.legal_moves()) - {blunder["move"]}
            assert blunder["before"] - blunder["after"] > LEAST_BLUNDER - 0.002
    blunders = {engine["name"]: engine["blunders"] for engine in result["engines"]}
    assert blunders["random"] > blunders["alphabeta"]
    assert all(engine["graded"] + engine["estimated"] == engine["moves"] for engine in result["engines"])


def test_with_its_solver_off_the_judge_never_calls_a_winning_move_the_loss_of_a_sure_win():
    game, found = get_game(), 0
    with Judge(game, EngineSpec("judge", builtin_command("alphabeta"), options={"Solver": "false"}), 20_000) as judge:
        for known in [known for known in load("spline4_solved") if known["winning"] and len(known["moves"]) > 13][:20]:
            variation = read_variation(game, known["moves"])
            for move in variation.position.legal_moves():
                if (blunder := judge.blunder(variation, move)) and (blunder.before, blunder.after) == (1, 0):
                    assert move not in known["winning"] and blunder.better in known["winning"]
                    found += 1
    assert found > 10


def test_a_book_and_a_suite_say_that_they_rest_on_estimates(graded, tmp_path):
    run, _ = graded
    for command in (("book", run, "--time", "1ms"), ("grade", run, *QUICK, "--engine", "random", "--format", "book")):
        (book := tmp_path / "book.txt").write_text(arena(*command).stdout)
        assert "estimated by alphabeta at 2,000 nodes, and not proved" in book.read_text()
        assert len(Book(book, PYLOS)) > 0
    suite = "suite", "random", "alphabeta", "--game", "pylos", "--book", book, "--count", 5, "--nodes", 2000
    result = json.loads(arena(*suite, "--format", "json").stdout)
    assert result["estimated"] and len(result["blunders"]) > len(result["baseline"]["blunders"])
    assert "their blunders are estimated" in " ".join(arena(*suite).stdout.split())


def test_a_brief_replay_fits_a_screen_and_leads_to_the_position(graded):
    run, result = graded
    for grade in result["games"]:
        lines = arena("show", ".", grade["id"], "--brief", cwd=run).stdout.splitlines()
        assert len(lines) <= 24 and max(map(len, lines)) <= 80
    worst = max(result["games"], key=lambda grade: len(grade["blunders"]))
    assert arena("show", run, worst["id"]).stdout.count(" is a blunder, ") == len(worst["blunders"])
    blunder = worst["blunders"][0]
    place = f"{run}:{worst['id']}:{blunder['ply']}"
    done = arena("analyse", "--from", place, "--time", "50ms", "--format", "json")
    assert f"{blunder['engine']} played {blunder['move']} here" in done.stderr
    assert {blunder["move"], blunder["better"]} <= {move["move"] for move in json.loads(done.stdout)["moves"]}


@pytest.mark.parametrize(
    ("place", "message"), [("1", "write the run"), ("99:1", "no game 99"), ("1:999", "no ply 999"), ("1:0", "no ply 0")]
)
def test_a_bad_place_names_its_cause(ungraded, place, message):
    assert message in arena("analyse", "--from", f"{ungraded}:{place}", code=2).stderr


def test_games_are_filtered(ungraded):
    def ids(*flags):
        return [
            json.loads(line)["id"] for line in arena("games", ungraded, "--format", "jsonl", *flags).stdout.splitlines()
        ]

    games = games_of(ungraded)
    lost = [game["id"] for game in games if game["winner"] and game[game["winner"]] == "alphabeta"]
    assert ids("--engine", "random", "--opponent", "alphabeta", "--result", "LOST") == lost != []
    assert ids("--result", "white") == [game["id"] for game in games if game["winner"] == "white"]
    assert "needs --engine" in arena("games", ungraded, "--result", "won", code=2).stderr
    assert "did you mean 'random'" in arena("games", ungraded, "--opponent", "randon", code=2).stderr


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ("{python} judge.py 999 silent", "gave no score"),
        ("{python} judge.py 3 scores", "the judge judge.py crashed"),
        ("{python} -c 'print(\"ugiok\")'", "cannot be used for Pylos"),
    ],
)
def test_a_bad_judge_is_named_and_the_grades_so_far_are_kept(graded, tmp_path, judge, message):
    run = shutil.copytree(graded[0], tmp_path / "run")
    (tmp_path / "judge.py").write_text(JUDGE)
    assert message in arena("grade", run, "--judge", judge, "--time", "5ms", cwd=tmp_path, code=1).stderr
    assert grades_in(run) == grades_in(graded[0])


def test_another_judge_replaces_the_estimates(graded, tmp_path):
    run = shutil.copytree(graded[0], tmp_path / "run")
    arena("grade", run, "--judge", "mcts", "--nodes", 20, "--time", "5ms")
    assert {grade.judge for grade in grades_in(run)} == {"mcts at 20 nodes"}
    judges = set()
    for version in ("first", "second"):
        (tmp_path / "judge.py").write_text(f"{JUDGE}# {version}")
        arena("grade", run, "--judge", "{python} judge.py 9999 scores", "--time", "5ms", cwd=tmp_path)
        judges |= {grade.judge for grade in grades_in(run)}
    assert len(judges) == 2


def test_an_interrupt_ends_a_long_search_at_once(ungraded, tmp_path):
    run = shutil.copytree(ungraded, tmp_path / "run")
    (tmp_path / "judge.py").write_text(
        JUDGE.replace("import os; os._exit(3)", "open('busy', 'w'); __import__('time').sleep(100)")
    )
    judge = f"{sys.executable} judge.py 0 scores"
    with subprocess.Popen([*ARENA, "grade", run, "--judge", judge, "--nodes", "1"], cwd=tmp_path) as grading:
        while not (tmp_path / "busy").exists() and grading.poll() is None:
            time.sleep(0.02)
        grading.send_signal(signal.SIGINT)
        assert grading.wait(20) == 130


def test_a_judge_that_gives_no_score_at_a_glance_is_given_its_whole_limit(tmp_path):
    (tmp_path / "judge.py").write_text(JUDGE)
    slow = EngineSpec("slow", (sys.executable, str(tmp_path / "judge.py"), "999", "slow"))
    start = read_variation(PYLOS, [], None)
    with Judge(PYLOS, slow, nodes=100) as judge:
        # It likes every position for the side to move, so its own move seems to lose, and the others are glanced at.
        assert judge.blunder(start, start.position.legal_moves()[0]) is None
