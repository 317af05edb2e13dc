import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spline_rules import IllegalMove, MalformedMove, RulesError, Side, draw, get_game, perft
from support.data import load
from support.positions import games_in_progress

PLUS = get_game("spline-plus")


@pytest.mark.parametrize(
    ("name", "size", "data"),
    [
        *(("spline", size, f"spline{size}_games") for size in (3, 4, 5, 6)),
        ("spline-plus", 4, "splineplus_games"),
        ("pylos", 4, "pylos_games"),
        ("spire", 4, "spire_games"),
        *(("spargo", size, f"spargo{size}_games") for size in (4, 6)),
    ],
)
def test_recorded_games(name, size, data):
    for game in load(data):
        position = get_game(name, size).start()
        for move, legal in zip(game["moves"], game["legal"], strict=True):
            assert len(position.legal_moves()) == legal
            position = position.play(move)
        assert position.outcome.winner == game["winner"]
        if "balls" in game:
            assert list(position.game.counts(position)["on the board"]) == game["balls"]


def test_perft_counts():
    for case in load("spline4_perft"):
        position = get_game().start().after(case["moves"])
        assert [perft(position, depth + 1) for depth in range(len(case["perft"]))] == case["perft"]


@pytest.mark.parametrize("case", load("splineplus_cases"), ids=lambda case: case["name"])
def test_spline_plus_edge_cases(case):
    position = PLUS.start().after(case["moves"])
    assert (position.outcome and position.outcome.winner) == case["winner"]
    assert len(position.legal_moves()) == case["legal_after"]


def test_third_occurrence_draws():
    moves = ["1a1", "1d4", *["1a1-1b1", "1d4-1c4", "1b1-1a1", "1c4-1d4"] * 2]
    assert PLUS.start().after(moves[:-1]).outcome is None
    assert PLUS.start().after(moves).outcome == (None, "repetition", ())


def test_the_same_board_with_the_other_side_to_move_is_another_position():
    white_loses_a_tempo = ["1a1-1b1", "1d4-1c4", "1b1-1c1", "1c4-1d4", "1c1-1a1"]
    black_loses_a_tempo = ["1d4-1c4", "1a1-1b1", "1c4-1b4", "1b1-1a1", "1b4-1d4"]
    assert PLUS.start().after(["1a1", "1d4", *white_loses_a_tempo, *black_loses_a_tempo]).outcome is None


def test_ply_200_draws():
    position, seen = PLUS.start().after(["1a1", "1d4", "1b1", "1c4"]), set()
    while not position.outcome:
        lifts = (position.play(move) for move in position.legal_moves() if "-" in move)
        position = next(child for child in lifts if child.fen() not in seen)
        seen.add(position.fen())
    assert (position.ply, position.outcome) == (200, (None, "move-limit", ()))


def test_a_line_on_ply_200_still_wins():
    position = PLUS.start().after(["1a4", "1a1", "1b4", "1b1", "1a3", "1c1", "1b3"])._replace(ply=199)
    assert position.play("1d1").outcome == (Side.BLACK, "line", ("1a1", "1b1", "1c1", "1d1"))


def test_fen_and_drawing():
    position = get_game().start().after(["1A1", "1c1"])
    assert position.fen() == "w.b............./........./..../. w"
    assert draw(position).splitlines()[3] == "1 W . B .    1 - - -    1 - -    1 -"


@pytest.mark.parametrize(
    ("name", "moves", "error", "reason"),
    [
        ("spline", "1a1 1a1", IllegalMove, "already filled"),
        ("spline", "1a1 1b1 1a2 2a1", IllegalMove, "would float: it needs 1b2"),
        ("spline", "1e1", MalformedMove, "not a cell"),
        ("spline", "1a1 1b1 1a1-1c1", MalformedMove, "not a cell"),
        ("spline", "1a1 1a2 1b1 1b2 1c1 1c2 1d1 1d2", IllegalMove, "already over"),
        ("spline-plus", "1a1 1a1-1b1", IllegalMove, "no black ball"),
        ("spline-plus", "1a1 1b1 1a1-1a1", IllegalMove, "must leave"),
        ("spline-plus", "1a1 1b1 1a2 1b2 1d4 2a1 1a1-2a1", IllegalMove, "just dropped"),
        ("spline-plus", "1b1 1a1 1a2 1b2 1c1 1c2 2a1 2b1 1b1-1d4", IllegalMove, "pinned"),
        ("spline-plus", "1a1-1b1-1c1", MalformedMove, "not a move"),
    ],
)
def test_a_refused_move_says_why(name, moves, error, reason):
    with pytest.raises(error, match=reason):
        get_game(name).start().after(moves.split())


@pytest.mark.parametrize(("name", "size"), [("chess", 4), ("spline", 7), ("spline-plus", 5)])
def test_unknown_boards_are_refused(name, size):
    with pytest.raises(RulesError):
        get_game(name, size)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("................/w......../..../. w", "2a1 floats"),
        ("................/........./..../.", "side to move"),
        ("........./..../. w", "levels of 16, 9, 4, 1"),
        ("x.............../........./..../. w", "not 'x'"),
    ],
)
def test_a_bad_fen_says_why(fen, reason):
    with pytest.raises(RulesError, match=reason):
        get_game().from_fen(fen)


@given(games_in_progress())
def test_fen_round_trip(game):
    position, _ = game
    copy = position.game.from_fen(position.fen())
    assert (copy.white, copy.black, copy.turn) == (position.white, position.black, position.turn)
    assert (copy.outcome and copy.outcome.winner) == (position.outcome and position.outcome.winner)


@given(games_in_progress())
def test_play_accepts_exactly_the_legal_moves(game):
    position, _ = game
    names = position.game.geometry.names
    lifts = map("-".join, itertools.product(names, names)) if position.game is PLUS else ()
    accepted = set()
    for move in (*names, *lifts):
        try:
            position.play(move)
        except IllegalMove:
            continue
        accepted.add(move)
    assert accepted == set(position.legal_moves())


@given(games_in_progress(), st.integers(1, 7))
def test_a_mirrored_game_has_the_same_result(game, symmetry):
    position, moves = game
    geometry = position.game.geometry
    image = {name: geometry.names[geometry.symmetries[symmetry][cell]] for name, cell in geometry.index.items()}
    mirrored = position.game.start().after("-".join(image[cell] for cell in move.split("-")) for move in moves)
    assert len(mirrored.legal_moves()) == len(position.legal_moves())
    assert (mirrored.outcome and mirrored.outcome[:2]) == (position.outcome and position.outcome[:2])


def test_moves_may_be_one_string():
    start = get_game().start()
    assert start.after(" 1a1  1A2 ") == start.after(["1a1", "1a2"])
    assert start.after("1b2") == start.play("1b2")
