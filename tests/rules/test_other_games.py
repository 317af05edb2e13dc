"""Pylos, Spire and Spargo: the cases that recorded games do not pin down."""

import pytest

from spline_rules import Effect, IllegalMove, MalformedMove, RulesError, Side, draw, get_game

PYLOS, SPIRE, SPARGO = map(get_game, ("pylos", "spire", "spargo"))
SQUARE_AT_HAND = "1a1 1d4 1b1 1d3 1a2 1c4"
PLATFORM = "1a1 1b1 1b2 1a2 1d4 1d1"
KO = "1b1 1c1 1a2 1d2 1b3 1c3 1c2 1b2"


def after(game, moves):
    return game.start().after(moves.split())


@pytest.mark.parametrize(
    ("game", "moves", "error", "reason"),
    [
        (PYLOS, f"{SQUARE_AT_HAND} 1b2", IllegalMove, "completes a square, so take back"),
        (PYLOS, "1a1x1a1", IllegalMove, "completes no square"),
        (PYLOS, f"{SQUARE_AT_HAND} 1b2x1d4", IllegalMove, "1d4 holds no white ball"),
        (PYLOS, f"{SQUARE_AT_HAND} 1b2x1a1x1a1", IllegalMove, "1a1 holds no white ball"),
        (PYLOS, f"{SQUARE_AT_HAND} 1b2x1a1x1b1x1a2", MalformedMove, "not a move"),
        (PYLOS, f"{PLATFORM} 1d4-1c4", IllegalMove, "only move up"),
        (PYLOS, f"{PLATFORM} 1a1-2a1", IllegalMove, "2a1 rests on 1a1"),
        (PYLOS, f"{PLATFORM} 2a1 1b1-2b1", IllegalMove, "not free: it holds up 2a1"),
        (SPIRE, "1a1 1d4 1b1 1d1 1a2", IllegalMove, "white ball on 1a2 would share a square with .* 1a1 and 1b1"),
        (SPIRE, f"{PLATFORM} 2a1", IllegalMove, "would rest on two of its colour, 1a1 and 1b2"),
        (SPIRE, "r1a1+1d4 r1b1+1d1 r1a2+1a4", IllegalMove, "red ball on 1a2"),
        (SPIRE, "r1a1+1a1", IllegalMove, "already filled"),
        (SPIRE, "r1a1", IllegalMove, "must follow the red"),
        (SPIRE, "1a1+1b1", MalformedMove, "not a move"),
        (SPARGO, "1b1 1d4 1a2 1a1", IllegalMove, "would not live"),
        (SPARGO, f"{KO} 1c2", IllegalMove, "would repeat"),
    ],
)
def test_a_refused_move_says_why(game, moves, error, reason):
    *before, move = moves.split()
    position = game.start().after(before)
    with pytest.raises(error, match=reason):
        position.play(move)


def test_a_pair_taken_back_is_one_move_in_either_order():
    position = after(PYLOS, SQUARE_AT_HAND)
    assert position.play("1b2x1a1x1b2") == position.play("1b2x1b2x1a1")
    assert PYLOS.spelling("1B2X1A1X1B2") == "1b2x1b2x1a1"
    assert PYLOS.counts(position.play("1b2x1a1x1b2")) == {"in reserve": (13, 12)}
    assert [[(pick.action, pick.cell) for pick in way] for way in PYLOS.picks(position, "1b2x1b2x1a1")] == [
        [("place", "1b2"), ("remove", "1b2"), ("remove", "1a1")],
        [("place", "1b2"), ("remove", "1a1"), ("remove", "1b2")],
    ]


def test_pylos_is_drawn_by_repetition_and_at_ply_200():
    position = after(PYLOS, f"{SQUARE_AT_HAND} 1b2x1b2 1c3x1c3 1b2x1b2")
    assert position.outcome is None
    assert position.play("1c3x1c3").outcome == (None, "repetition", ())
    assert position._replace(ply=199).play("1d1").outcome == (None, "move-limit", ())


def test_an_empty_reserve_allows_only_raises():
    position = PYLOS.from_fen("wwwwwwwwwwwwwwbb/.b.w...../..../. w")
    assert position.legal_moves() and all("-" in move for move in position.legal_moves())
    with pytest.raises(IllegalMove, match="no ball in reserve"):
        position.play("2c3")
    with pytest.raises(RulesError, match="only 15 balls"):
        PYLOS.from_fen("wwwwwwwwwwwwwwww/........./..../. w")


def test_a_red_ball_belongs_to_neither_side():
    position = after(SPIRE, "r1a1+1b1")
    assert position.fen() == "rw............../........./..../. b"
    assert SPIRE.from_fen(position.fen())[1:4] == position[1:4]
    assert (position.ball_at("1a1"), position.ball_at("1b1")) == (None, Side.WHITE)
    assert draw(position).splitlines()[3].startswith("1 R W . .")
    assert position not in {after(SPIRE, "1b1"), after(SPIRE, "r1c1+1b1")}
    assert SPIRE.picks(SPIRE.start(), "r1a1+1b1") == [(("place", "red", "1a1"), ("place", "white", "1b1"))]
    with pytest.raises(RulesError, match="not 'r'"):
        get_game().from_fen(position.fen())


def test_a_capture_is_described_and_counted():
    *before, capture = KO.split()
    position = SPARGO.start().after(before)
    assert SPARGO.effect(position, capture) == Effect(placed=(("1b2", "black"),), removed=("1c2",))
    assert SPARGO.counts(position.play(capture)) == {"on the board": (3, 4), "captures": (0, 1)}


def test_spargo_is_counted_at_ply_1000():
    position = after(SPARGO, "1a1 1d4")._replace(ply=999).play("1b2")
    assert position.outcome == (Side.WHITE, "move-limit", ())
    assert SPARGO.describe_ending(position) == "by 2 balls to 1 at the move limit"
