"""Along the stored games, the rules say all that the plainer rules of commit 80bc95d said, and in the same order."""

import copy
import pickle
from hashlib import sha256
from random import Random

import pytest

from spline_rules import RulesError, geometry, get_game
from support.data import load

MALFORMED = ["", "9z9", "r1a1", "1a1+1b1", "1a1-1a1", "1a1-1b1-1c1", "1a1x9z9", "1a1x1a1x1b1x1a2"]
TRIES_A_PLY = 4


def answer(position, move):
    try:
        return position.play(move)[1:]
    except RulesError as error:
        return error


def digest(game, records):
    """Covers each position, its legal moves, and the answers to some moves from elsewhere in the games."""
    random, transcript = Random(0), sha256()
    played = sorted({move for record in records for move in record["moves"]})
    others = [*played, *game.geometry.names, *MALFORMED, *map(str.upper, played[::8])]
    for record in records:
        position = game.start()
        for move in [*record["moves"], None]:
            answers = [answer(position, others[int(random.random() * len(others))]) for _ in range(TRIES_A_PLY)]
            said = position[1:], position.legal_moves(), game.judge(position), answers
            transcript.update(repr(said).encode())
            if move:
                transcript.update(repr(game.effect(position, move)).encode())
                position = position.play(move)
    return transcript.hexdigest()[:16]


@pytest.mark.parametrize("case", load("rules_digests"), ids=lambda case: case["data"])
def test_the_rules_say_what_they_always_said(case):
    assert digest(get_game(case["game"], case["size"]), load(case["data"])) == case["digest"]


def test_a_full_table_starts_again(monkeypatch):
    monkeypatch.setattr(geometry, "MOST_KEYS", 3)
    squares = geometry.Table(lambda number: number**2)
    assert [squares[number] for number in range(10)] == [number**2 for number in range(10)]
    assert len(squares) <= 3


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda position: pickle.loads(pickle.dumps(position))])
@pytest.mark.parametrize("name", ["spline", "spline-plus", "pylos", "spire", "spargo"])
def test_a_copied_position_plays_on(name, duplicate):
    position = get_game(name).start()
    while not position.outcome and position.ply < 12:
        moves, twin = position.legal_moves(), duplicate(position)
        assert twin.legal_moves() == moves
        position = position.play(moves[len(moves) // 2])
        assert twin.play(moves[len(moves) // 2])[1:] == position[1:]
