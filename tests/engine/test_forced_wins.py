"""`go solve` where boards recur, against plain minimax on the referee's rules.

One engine answers all of a test's questions, so that its table is full of what held under other histories.
"""

from functools import cache
from random import Random

import pytest

from spline_engine import kernel
from spline_engine.players import create
from spline_protocol import Limits, Search
from spline_rules import game_names, get_game
from support.data import load

HORIZON = 4
GAMES = [("pylos", "pylos_games"), ("spargo", "spargo4_games")]
LAST_PLIES = {"pylos": 200, "spargo": 1000}


@cache
def forced(position, plies):
    """100 less the distance for a win that can be forced within so many plies, its negative for a loss, or else 0."""
    if outcome := position.outcome:
        return 0 if outcome.winner is None else 100 if outcome.winner is position.turn else -100
    if not plies:
        return 0
    best = max(-forced(position.play(move), plies - 1) for move in position.legal_moves())
    return best - (best > 0) + (best < 0)


def solve(engine, position, distance=False):
    reports, options = [], {option.name: option.default for option in engine.options}
    search = Search(Limits(nodes=20_000), position, options, Random(1), lambda: False, reports.append)
    return engine.solve(position, search, distance), reports


def endings(name, data, count):
    """Late positions with few moves, in which a result is forced within the horizon, but not at once."""
    found = []
    for record in load(data):
        for back in (2, 3, 4):
            position = get_game(name).start().after(record["moves"][:-back])
            is_small = len(position.legal_moves()) <= 4
            if is_small and 0 < abs(forced(position, HORIZON)) < 99:
                found.append(position)
        if len(found) >= count:
            return found
    raise AssertionError(f"{data} has only {len(found)} such endings")


def assert_agrees(engine, position, distance=False):
    """A result within the horizon must be found. Any other that is claimed must lie beyond it."""
    truth = forced(position, HORIZON)
    solved, reports = solve(engine, position, distance)
    if truth:
        assert solved.value == ("win" if truth > 0 else "loss")
    if solved.move:
        assert forced(position.play(solved.move), HORIZON - 1) <= 0
    if distance and solved.value != "unknown":
        line = reports[-1].pv
        assert position.after(line).outcome.winner is (position.turn if solved.move else position.turn.other)
        assert len(line) == 100 - abs(truth) if truth else len(line) > HORIZON
    return solved.value


def with_boards_seen(position, later, times):
    """The position, as if a later one had just come so many times.

    The history also starts with idle plies, as in Spargo a board comes back only after plies whose balls are gone.
    """
    board, empty = (later.white, later.black), (0, 0)
    visit = (empty, board) if (later.ply - position.ply) % 2 else (board, empty)
    history = (empty,) * 2 * HORIZON + position.history + visit * times
    return position._replace(history=history, ply=position.ply + len(history) - len(position.history))


@pytest.mark.parametrize(("name", "data"), GAMES)
def test_values_and_distances_agree_with_minimax(name, data):
    engine, positions = create("alphabeta"), endings(name, data, 25)
    for position in positions:
        assert_agrees(engine, position)
        assert_agrees(engine, position, distance=True)
    assert {forced(position, HORIZON) > 0 for position in positions} == {False, True}


@pytest.mark.parametrize(("name", "data", "times"), [(*GAMES[0], 2), (*GAMES[1], 1)])
def test_a_result_under_one_history_is_not_taken_for_another(name, data, times):
    engine, fresh, changed = create("alphabeta"), create("alphabeta"), 0
    for moves in [record["moves"][:-back] for record in load(data) for back in (3, 4, 5)]:
        position = get_game(name).start().after(moves)
        before, reports = solve(fresh, position, distance=True)
        line = () if before.value == "unknown" or len(position.legal_moves()) > 4 else reports[-1].pv
        for plies in range(2, min(len(line), HORIZON + 1)):
            repeating = with_boards_seen(position, position.after(line[:plies]), times)
            fresh.new_game()
            if solve(fresh, repeating)[0].value != before.value:
                assert solve(engine, position)[0].value == before.value
                assert assert_agrees(engine, repeating) != before.value
                changed += 1
        if changed >= 5:
            return
    raise AssertionError(f"the history changed only {changed} results")


@pytest.mark.parametrize(("name", "data"), GAMES)
def test_nothing_is_proved_that_the_last_ply_would_cut_short(name, data):
    engine, changed = create("alphabeta"), 0
    earlier = [get_game(name).start().after(record["moves"][:-14]) for record in load(data)[:30]]
    for position in endings(name, data, 10) + [position for position in earlier if len(position.legal_moves()) <= 3]:
        before = solve(engine, position)[0].value
        for plies_left in range(1, HORIZON + 1):
            late = position._replace(ply=LAST_PLIES[name] - plies_left)
            truth, value = forced(late, HORIZON), solve(engine, late)[0].value
            assert value == ("win" if truth > 0 else "loss" if truth < 0 else "unknown")
            changed += value != before
    assert changed >= 3


@pytest.mark.parametrize("name", game_names())
def test_the_kernel_proves_what_its_game_declares(name):
    game = get_game(name)
    assert (game.solvable != "no") == (name in kernel.GAMES)
    if game.has_exact_solver:
        assert not game.has_draws and kernel.load(game).solver(1 << 20).permille_full() == 0
