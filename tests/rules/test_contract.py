"""Every bundled game keeps the contract, and the contract catches the faults that it is there for."""

import pytest

from spline_rules import BrokenGame, Effect, Game, Outcome, Side, get_game
from spline_rules.catalogue import BUNDLED, game_class
from spline_rules.contract import check_game
from spline_rules.spline import Spline
from support.data import load


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_keeps_the_contract(name):
    check_game(game_class(name), games=1 if name == "spargo" else 10)


def spoiling(change):
    return {"play": lambda game, position, move: change(Spline.play(game, position, move))}


def ending(**fields):
    return spoiling(lambda after: after._replace(outcome=after.outcome and after.outcome._replace(**fields)))


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"name": "My Game"}, "one word in lower case"),
        ({"sizes": (4, 9)}, "sizes must be among"),
        ({"legal_moves": lambda game, position: []}, "needs an outcome|no legal move"),
        ({"legal_moves": lambda game, position: Spline.legal_moves(game, position) * 2}, "twice"),
        ({"legal_moves": lambda game, position: Spline.legal_moves(game, position)[1:]}, "does not list"),
        ({"read_cell": lambda game, name: game.geometry.index[name.lower()]}, "may raise only"),
        ({"effect": lambda game, position, move: Effect()}, "does not lead to the board"),
        ({"counts": lambda game, position: {str(position.ply): (0, 0)}}, "same labels"),
        (spoiling(lambda after: after._replace(turn=Side.WHITE)), "on size 3, after 1..: the sides must alternate"),
        (spoiling(lambda after: after._replace(ply=0)), "add one to the ply"),
        (spoiling(lambda after: after._replace(history=[])), "unhashable"),
        (ending(winner=None), "has_draws is False"),
        (ending(winner="white"), "must be a Side"),
        (ending(reason="time"), "kept for forfeits"),
    ],
)
def test_a_fault_is_named(members, complaint):
    with pytest.raises(BrokenGame, match=complaint):
        check_game(type("Faulty", (Spline,), members))


def bare(name):
    """A bundled game with nothing but what a game must define."""
    whole = game_class(name)
    described = ("effect", "picks", "counts", "describe_ending", "winning_lines", "only_adds_balls")
    return type("Bare", (whole,), {"name": "bare-game", **{member: vars(Game)[member] for member in described}})


@pytest.mark.parametrize("name", ["spline-plus", "pylos", "spire"])
def test_the_defaults_describe_any_game(name):
    check_game(bare(name), games=5)


def test_the_defaults_claim_nothing():
    game = bare("spline")(4)
    assert (game.title, game.solvable, game.winning_lines, game.only_adds_balls) == ("Bare Game", "no", (), False)
    assert Game.judge(game, game.from_fen("wwww............/........./..../. b")._replace(outcome=None)) is None
    assert game.describe_ending(game.start()._replace(outcome=Outcome(None, "full-board"))) == "by full board"


@pytest.mark.parametrize(
    ("name", "data"), [(name, f"{name.replace('-', '')}_games") for name in ("spline-plus", "pylos", "spire")]
)
def test_no_two_moves_are_entered_alike(name, data):
    position = get_game(name).start()
    for played in load(data)[0]["moves"]:
        ways = [way for move in position.legal_moves() for way in position.game.picks(position, move)]
        assert len(set(ways)) == len(ways) and all(ways)
        position = position.play(played)
