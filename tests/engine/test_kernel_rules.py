"""The kernel's games against the readable rules and the reference data."""

from functools import cache

import pytest
from hypothesis import given, settings

from spline_engine import kernel
from spline_engine.tables.weights import spline, spline_plus
from spline_rules import get_game, perft
from spline_rules.geometry import indices
from support.data import load
from support.positions import BOARDS, games_in_progress

kernel_for = cache(kernel.load)
PLUS = get_game("spline-plus")
SHUFFLE = ["1a1-1b1", "1d4-1c4", "1b1-1a1", "1c4-1d4"]


def named(position, moves):
    return {kernel_for(position.game).move_name(move): move for move in moves}


def walk(position, moves):
    """Play from a position in the rules and in the kernel side by side, yielding both before and after each move."""
    node = kernel_for(position.game).root(position)
    yield position, node
    for move in moves:
        position, node = position.play(move), node.after(named(position, node.legal_moves())[move])
        yield position, node


def assert_same(position, node):
    assert sorted(named(position, node.legal_moves())) == sorted(position.legal_moves())
    assert node.is_over() == bool(position.outcome)
    if position.outcome:
        assert node.is_lost() == (position.outcome.winner is position.turn.other)
        assert node.can_win_now() == (position.outcome.winner is position.turn)


def wins_now(position):
    outcomes = [position.outcome] if position.outcome else [position.play(m).outcome for m in position.legal_moves()]
    return any(outcome and outcome.winner is position.turn for outcome in outcomes)


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_reference_games(name, size):
    for game in load("splineplus_games" if name == "spline-plus" else f"spline{size}_games"):
        counts = []
        for position, node in walk(get_game(name, size).start(), game["moves"]):
            counts.append(len(node.legal_moves()))
            assert node.is_over() == bool(position.outcome)
        assert counts == [*game["legal"], 0]
        assert node.is_lost() == (position.turn != game["winner"])


@pytest.mark.parametrize("case", load("splineplus_cases"), ids=lambda case: case["name"])
def test_spline_plus_edge_cases(case):
    for position, node in walk(PLUS.start(), case["moves"]):
        assert_same(position, node)
        assert node.can_win_now() == wins_now(position)
    assert len(node.legal_moves()) == case["legal_after"]


def test_reference_perft(start):
    engine = start("random")
    for case in load("spline4_perft"):
        for depth, leaves in enumerate([1, *case["perft"]]):
            assert engine.go(case["moves"], f"perft {depth}")[-1] == f"nodes {leaves}"


@settings(max_examples=100)
@given(games_in_progress())
def test_moves_and_results_follow_the_rules(game):
    last, moves = game
    for position, node in walk(last.game.start(), moves):
        assert_same(position, node)


@settings(max_examples=200)
@given(games_in_progress())
def test_a_loaded_position_is_the_one_reached_by_play(game):
    position, moves = game
    if position.outcome:
        return
    *_, (_, played) = walk(position.game.start(), moves)
    kernel = kernel_for(position.game)

    def view(node):
        return kernel.heuristics().explain(node), node.candidates(), node.threatened_cells(), node.can_win_now()

    expected = view(played)
    loaded = kernel.root(position)
    assert view(loaded) == expected
    assert loaded.perft(2, kernel.budget(1000)) == perft(position, 2)


@settings(max_examples=150)
@given(games_in_progress())
def test_a_move_is_left_out_only_if_it_loses_at_once(game):
    position, _ = game
    if position.outcome:
        return
    node = kernel_for(position.game).root(position)
    assert node.can_win_now() == wins_now(position)
    if not wins_now(position):
        left_out = set(position.legal_moves()) - set(named(position, node.candidates()))
        assert all(wins_now(position.play(move)) for move in left_out)


@pytest.mark.parametrize("known_plies", [2, 5, 9])
def test_the_third_occurrence_draws_however_much_of_it_came_before_the_root(known_plies):
    moves = ["1a1", "1d4", *SHUFFLE, *SHUFFLE]
    for position, node in walk(PLUS.start().after(moves[:known_plies]), moves[known_plies:]):
        assert_same(position, node)
    assert position.outcome.reason == "repetition"


@pytest.mark.parametrize(("move", "reason"), [("1d1", "line"), ("1d2", "move-limit")])
def test_ply_200_draws_unless_it_wins(move, reason):
    late = PLUS.from_fen("bbb.........www./........./..../. b")._replace(ply=199)
    for position, node in walk(late, [move]):
        assert_same(position, node)
    assert position.outcome.reason == reason


def winning_chance(position):
    """The exact chance that the side to move wins by random play."""

    @cache
    def chance(position):
        if position.outcome:
            return 0.0
        moves = position.legal_moves()
        return sum(1 - chance(position.play(move)) for move in moves) / len(moves)

    return chance(position)


@pytest.mark.parametrize(("size", "plies_back"), [(3, 5), (4, 4), (5, 3), (6, 3)])
def test_playouts_are_uniformly_random(size, plies_back):
    moves = max((game["moves"] for game in load(f"spline{size}_games")), key=len)
    position = get_game("spline", size).start().after(moves[: -plies_back - 4])
    kernel = kernel_for(position.game)
    wins = kernel.root(position).random_wins(100_000, kernel.dice(1))
    assert wins / 100_000 == pytest.approx(winning_chance(position), abs=0.006)


@given(games_in_progress())
def test_an_evaluation_is_the_sum_of_its_terms_and_the_same_in_a_mirror(game):
    position, _ = game
    if position.outcome:
        return
    kernel = kernel_for(position.game)
    heuristics, weights = kernel.heuristics(), (spline_plus if position.game is PLUS else spline).WEIGHTS
    terms = heuristics.explain(kernel.root(position))
    worth = sum(sign * weights.get(name, (0, 0))[role] for name, role, sign in terms)
    for image in position.game.geometry.symmetries:
        white, black = (sum(1 << image[cell] for cell in indices(balls)) for balls in (position.white, position.black))
        assert heuristics.evaluate(kernel.root(position._replace(white=white, black=black, history=()))) == worth


def test_the_terms_of_a_waiting_threat():
    position = get_game().from_fen("wbwbbwb.wwbb..../bb......./..../. w")
    kernel = kernel_for(position.game)
    terms = kernel.heuristics().explain(kernel.root(position))
    # Twelve of the 25 cells under the top level are empty, so White, to move, would be first on it.
    assert {("side 3 cell 0,0 threat", 0, -1), ("side 3 gaps 1 unplayable 1", 0, -1), ("size 4 turn", 1, 1)} <= set(
        terms
    )
