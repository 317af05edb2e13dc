"""`arena check` must find every one of these bugs, and nothing in the same engine without them."""

import re
import subprocess

import pytest

from spline_arena.check import rules
from spline_arena.check.conversation import Failed, Subject
from spline_arena.check.positions import key_positions
from spline_arena.check.rare_games import rare_games
from spline_arena.model.tournament import EngineSpec
from spline_rules import get_game
from spline_rules.pylos import Pylos
from support.cli import arena
from support.data import TESTS
from support.positions import OTHER_BOARDS

CYCLES = "no-repetition draws-the-second-time repetition-ignores-the-turn ends-a-ply-late"
WRONG_MOVES = {
    "spline": "misses-a-diagonal no-lines-on-level-3 black-misses-a-column floats-on-3b2",
    "spline-plus": f"{CYCLES} lifts-pinned-balls drops-only-one-ball rests-on-a-drop-on-level-2 only-the-mover-wins",
    "pylos": f"""{CYCLES} no-take-back-on-level-3 no-square-on-level-3 no-square-by-raising first-frees-no-second
        takes-back-in-both-orders has-16-balls no-raise-without-reserve raises-only-one-level""",
    "spire": "red-rests-on-red level-3-rests-on-any no-crowding-on-level-3 no-apex red-saves-nobody no-red-on-level-3",
    "spargo": """nothing-is-buried no-overpass captures-only-the-top no-capture-on-level-3 no-ko simple-ko
        ko-ignores-the-turn ends-a-ply-late""",
}
# These end each game at the right time, so only a query can show them.
WRONG_RESULTS = {
    "spline-plus": "any-own-line-wins mover-loses-ties no-win-on-the-last-ply",
    "pylos": "no-move-is-a-draw no-win-on-the-last-ply",
    "spire": "no-move-is-a-draw",
    "spargo": "never-draws",
}
BUGS = [
    pytest.param(check, game, bug, id=f"{game}:{bug}")
    for check, table in ((rules.check_perft, WRONG_MOVES), (rules.check_queries, WRONG_RESULTS))
    for game, bugs in table.items()
    for bug in bugs.split()
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    program = tmp_path_factory.mktemp("rule_bugs") / "engine"
    subprocess.run(["cc", "-O1", TESTS / "authors" / "engines" / "rule_bugs.c", "-o", program], check=True)
    return str(program)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine must not cut the positions short, and a short game is not needed to count a bug as found."""
    monkeypatch.setattr(rules, "SECONDS_FOR_A_CHECK", 100)
    monkeypatch.setattr(rules, "MOST_PLIES_OF_SHORTER_GAMES", 0)


def subject(engine, game, bug):
    return Subject(EngineSpec("bot", (engine, bug)), get_game(game), 60_000)


@pytest.mark.parametrize("game", WRONG_MOVES)
def test_the_engine_without_a_bug_agrees(engine, game):
    assert "its rules agree" in rules.check_perft(subject(engine, game, "none"))
    assert "result: agreed" in rules.check_queries(subject(engine, game, "none"))


@pytest.mark.parametrize(("check", "game", "bug"), BUGS)
def test_every_seeded_bug_is_found(engine, check, game, bug):
    with pytest.raises(Failed) as raised:
        check(subject(engine, game, bug))
    assert "Shortest difference found" in raised.value.problem


@pytest.mark.parametrize(
    ("bug", "finding"),
    [("has-16-balls", r"It invents: \d"), ("takes-back-in-both-orders", r"It lists twice: \S+x\S+x")],
)
def test_a_move_too_many_is_named(engine, bug, finding):
    with pytest.raises(Failed, match=finding):
        rules.check_perft(subject(engine, "pylos", bug))


def test_the_command_names_the_referees_moves_and_those_that_are_missing(engine):
    output = arena("check", "--strict", "--game", "pylos", "--", engine, "raises-only-one-level", code=1).stdout
    lists = r"The referee's moves: (.*?) It lacks: (.*?) Shortest .*? > position startpos moves (.*?) > go perft 1"
    listed, lacking, moves = map(str.split, re.search(lists, " ".join(output.split())).groups())
    assert listed == get_game("pylos").start().after(moves).legal_moves()
    assert lacking == [move for move in listed if re.match(r"1..-3", move)] != []


@pytest.mark.parametrize("board", OTHER_BOARDS)
def test_the_key_positions_reach_every_way_of_ending(board):
    reasons = {
        "pylos": {"apex", "no-move", "repetition", "move-limit"},
        "spire": {"no-move"},
        "spargo": {"count", "move-limit"},
    }
    outcomes = {sample.position.outcome for sample in key_positions(get_game(*board))} - {None}
    assert {outcome.reason for outcome in outcomes} == reasons[board[0]]
    assert len({outcome.winner for outcome in outcomes}) == 2 + get_game(*board).has_draws


def test_a_plug_ins_rare_games_are_found_on_the_spot():
    class Derived(Pylos):
        name = "derived"

    games = rare_games(Derived(4))
    outcomes = {Derived(4).start().after(moves).outcome for moves in games} - {None}
    assert {outcome.reason for outcome in outcomes} == {"apex", "no-move", "repetition", "move-limit"}
    assert any(re.search(r"x3", moves[-1]) for moves in games)
