"""Pylos, Spire and Spargo in the kernel, against the readable rules and the reference data."""

from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spline_engine import kernel
from spline_engine.tables.options import DEFAULTS
from spline_rules import get_game, perft
from spline_rules.geometry import indices
from support.data import load
from support.positions import OTHER_BOARDS

kernel_for = cache(kernel.load)


def moves_of(node, game):
    return {kernel_for(game).move_name(move): move for move in node.legal_moves()}


def assert_same(position, node):
    assert sorted(map(kernel_for(position.game).move_name, node.legal_moves())) == sorted(position.legal_moves())
    assert node.is_over() == bool(position.outcome)
    if position.outcome:
        assert node.is_lost() == (position.outcome.winner is position.turn.other)
        assert node.can_win_now() == (position.outcome.winner is position.turn)


def follow(position, moves):
    node = kernel_for(position.game).root(position)
    for move in moves:
        position, node = position.play(move), node.after(moves_of(node, position.game)[move])
        assert_same(position, node)
    return position


def random_game(game, random):
    """Every position of a game, the finished one too."""
    positions = [game.start()]
    while not positions[-1].outcome:
        positions.append(positions[-1].play(random.choice(positions[-1].legal_moves())))
    return positions


@pytest.mark.parametrize(
    ("data", "name", "size"),
    [("pylos", "pylos", 4), ("spire", "spire", 4), ("spargo4", "spargo", 4), ("spargo6", "spargo", 6)],
)
def test_reference_games(data, name, size):
    rules = get_game(name, size)
    for game in load(f"{data}_games"):
        node, counts = kernel_for(rules).root(rules.start()), []
        for move in game["moves"]:
            counts.append(len(node.legal_moves()))
            node = node.after(moves_of(node, rules)[move])
        assert (counts, node.is_over()) == (game["legal"], True)
        mover = rules.turn_at(len(counts))
        assert (node.can_win_now(), node.is_lost()) == (game["winner"] == mover, game["winner"] == mover.other)


@pytest.mark.parametrize("interpreted", [False, True], ids=["compiled", "interpreted"])
@pytest.mark.parametrize(("name", "size"), OTHER_BOARDS)
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
def test_whole_games_follow_the_rules_whether_a_position_is_played_to_or_loaded(name, size, interpreted, seed):
    random, position = Random(seed), get_game(name, size).start()
    game_kernel = kernel_for(position.game, interpreted)
    heuristics, node = game_kernel.heuristics(), game_kernel.root(position)
    while not position.outcome:
        if random.random() < 0.1:
            played = heuristics.evaluate(node)
            node = game_kernel.root(position)
            assert heuristics.evaluate(node) == played
        move = random.choice(node.legal_moves())
        position, node = position.play(game_kernel.move_name(move)), node.after(move)
        assert_same(position, node)


@pytest.mark.parametrize(("name", "size"), OTHER_BOARDS[:3])
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_perft_and_wins_in_one_near_the_end(name, size, seed):
    game = get_game(name, size)
    for position in random_game(game, Random(seed))[-6:-1]:
        node = kernel_for(game).root(position)
        outcomes = [position.play(move).outcome for move in position.legal_moves()]
        assert node.can_win_now() == any(outcome and outcome.winner is position.turn for outcome in outcomes)
        assert node.perft(3, kernel_for(game).budget(1000)) == perft(position, 3)


@pytest.mark.parametrize(("name", "size"), OTHER_BOARDS)
def test_an_evaluation_is_the_same_in_a_mirror(name, size):
    game = get_game(name, size)
    heuristics, seen = kernel_for(game).heuristics(), set()
    for position in random_game(game, Random(1))[:-1:3]:
        worths = set()
        for image in game.geometry.symmetries:
            white, black = (sum(1 << image[cell] for cell in indices(balls)) for balls in position[1:3])
            mirrored = position._replace(white=white, black=black, history=())
            worths.add(heuristics.evaluate(kernel_for(game).root(mirrored)))
        assert len(worths) == 1
        seen |= worths
    assert len(seen) > 3


@pytest.mark.parametrize("known_plies", [6, 7, 9])
def test_pylos_is_drawn_by_a_third_occurrence_however_much_of_it_came_before_the_root(known_plies):
    moves = ["1a1", "1d4", "1b1", "1c4", "1a2", "1d3", *["1b2x1b2", "1c3x1c3"] * 2]
    end = follow(get_game("pylos").start().after(moves[:known_plies]), moves[known_plies:])
    assert end.outcome.reason == "repetition"


@pytest.mark.parametrize(("name", "last_ply"), [("pylos", 200), ("spargo", 1000)])
def test_the_last_ply_ends_a_game_and_a_playout(name, last_ply):
    late = get_game(name).start()._replace(ply=last_ply - 3)
    assert follow(late, ["1a1", "1d4", "1b3"]).outcome.reason == "move-limit"
    wins = kernel_for(late.game).root(late).random_wins(50, kernel_for(late.game).dice(1))
    assert wins == (50 if name == "spargo" else 0)


def test_pylos_has_room_for_more_moves_than_any_other_game():
    game = get_game("pylos")
    crowded = game.from_fen("wbbwbbbbbbbbwbbw/.w.www.w./..../. w")
    assert len(crowded.legal_moves()) > 256
    assert_same(crowded, kernel_for(game).root(crowded))


@pytest.mark.parametrize("name", ["pylos", "spire", "spargo"])
def test_playouts_are_uniformly_random(name):
    game, random = get_game(name), Random(2)
    game_kernel = kernel_for(game)

    def wins_by_listing_moves(node):
        sign = 1
        while not node.is_over():
            node, sign = node.after(random.choice(node.legal_moves())), -sign
        return node.can_win_now() if sign > 0 else node.is_lost()

    root = game_kernel.root(random_game(game, random)[8])
    expected = sum(wins_by_listing_moves(root) for _ in range(2000)) / 2000
    assert 0.05 < expected < 0.95
    assert root.random_wins(20_000, game_kernel.dice(1)) / 20_000 == pytest.approx(expected, abs=0.035)


@pytest.mark.parametrize("name", ["pylos", "spire", "spargo"])
def test_every_weight_among_the_options_changes_the_evaluation(name):
    game, random = get_game(name), Random(1)
    positions = [position for _ in range(40) for position in random_game(game, random)[:-1]]

    def worths(settings):
        heuristics = kernel_for(game).heuristics(settings)
        return [heuristics.evaluate(kernel_for(game).root(position)) for position in positions]

    usual, weights = worths(DEFAULTS), [option for option in DEFAULTS if option.startswith(game.title)]
    assert len(weights) >= 7
    assert [weight for weight in weights if worths({**DEFAULTS, weight: 1}) == usual] == []
