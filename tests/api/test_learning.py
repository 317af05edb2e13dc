"""Observations, actions and symmetries, the environment that is built on them, and the example that uses them."""

import json
import re
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

import spline_arena
from spline_rules import IllegalMove, Side, Turn, get_game, symmetries
from spline_rules.catalogue import BUNDLED
from spline_rules.spline import Spline
from support.cli import arena
from support.data import ROOT
from support.positions import BOARDS, OTHER_BOARDS, games_in_progress


class Chosen(Spline):
    """A plug-in's game, with two moves for each cell, and a move that touches nothing."""

    name = "chosen"

    def legal_moves(self, position):
        cells = super().legal_moves(position)
        return [*cells, *(f"{cell}!" for cell in cells), *(["pass"] if cells else [])]

    def play(self, position, move):
        if move == "pass":
            return position._replace(turn=position.turn.other, ply=position.ply + 1)
        return super().play(position, move.rstrip("!"))

    def effect(self, position, move):
        return super().effect(position, move.rstrip("!"))


def reachable(turn):
    if turn.move:
        return {turn.move}
    return {move for action in turn.actions() for move in reachable(turn.then(action))}


def environment(*arguments, **keywords):
    return pytest.importorskip("spline_arena.pettingzoo").env(*arguments, **keywords)


@settings(max_examples=25)
@given(games_in_progress(BOARDS + OTHER_BOARDS))
def test_the_actions_make_every_legal_move_and_no_other(game):
    position, _ = game
    assert reachable(Turn(position)) == set(position.legal_moves())


def test_moves_that_the_board_cannot_tell_apart_have_actions_too():
    position = Chosen(3).start().play("1b2")
    assert reachable(Turn(position)) == set(position.legal_moves())


def test_a_turn_of_several_parts_shows_what_it_has_touched():
    game = get_game("pylos")
    turn = Turn(game.start().after(["1a1", "1d4", "1b1", "1d3", "1a2", "1c4"]))
    place, remove, end = turn.actions_for("1b2x1a1")
    halfway = turn.then(place).then(remove)
    assert (halfway.move, halfway.then(end).move) == (None, "1b2x1a1")
    planes = [" ".join(np.array(game.geometry.names)[np.array(plane) == 1]) for plane in halfway.observation()]
    assert planes == ["1a1 1b1 1a2", "1d3 1c4 1d4", " ".join(game.geometry.names), "1b2", "", "1a1"]
    assert halfway.observation(Side.BLACK)[0] == halfway.observation()[1]
    with pytest.raises(IllegalMove, match="action 0 is not legal"):
        turn.then(0)


@settings(max_examples=15)
@given(games_in_progress(BOARDS + OTHER_BOARDS))
def test_a_symmetry_turns_a_game_into_a_game(game):
    position, moves = game
    symmetry = symmetries(position.game)[1 + len(moves) % 7]
    image = position.game.start().after(map(symmetry.move, moves))
    assert symmetry.position(position)._replace(outcome=None) == image._replace(outcome=None)
    assert set(map(symmetry.move, position.legal_moves())) == set(image.legal_moves())
    assert sorted(symmetry.actions[action] for action in Turn(position).actions()) == Turn(image).actions()
    assert np.array_equal(np.array(Turn(image).observation())[:, symmetry.cells], Turn(position).observation())


@pytest.mark.parametrize(("game", "size"), [*((name, 4) for name in BUNDLED), ("spline", 6)])
def test_the_environment_passes_pettingzoos_own_test(game, size):
    env = environment(game=game, size=size)
    with warnings.catch_warnings(action="ignore"):  # It has advice for every observation that is a dict.
        pytest.importorskip("pettingzoo.test").api_test(env, num_cycles=60)


@pytest.mark.parametrize("game", ["spline", "spire"])
def test_the_winner_of_the_moves_is_rewarded(game):
    env, random, rewards = environment(game), Random(1), {}
    env.reset()
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        env.step(None if over else random.choice(np.flatnonzero(seen["action_mask"])))
    winner = get_game(game).start().after(env.moves).outcome.winner
    assert rewards == {winner: 1, winner.other: -1}


def test_the_examples_in_the_manual_run():
    pytest.importorskip("pettingzoo")
    names = {}
    section = (ROOT / "docs" / "python.md").read_text("utf-8").split("\n## Learning\n")[1]
    for example in re.findall(r"```python\n(.*?)```", section, re.S):
        exec(example, names)
    assert get_game("pylos").start().after(names["game"].moves).outcome
    assert bool(names["winning"]) == (names["value"] == "win")


def test_the_environment_names_what_is_wrong():
    env = environment()
    env.reset()
    with pytest.raises(spline_arena.ArenaError, match="action 29 is not legal"):
        env.step(29)
    with pytest.raises(spline_arena.ArenaError, match="played on size 4"):
        environment("pylos", 5)


def test_without_the_extra_the_error_says_how_to_get_it():
    script = "import sys; sys.modules['gymnasium'] = None; import spline_arena.pettingzoo"
    assert (
        "spline-arena[pettingzoo]"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


def test_the_example_trains_a_player_and_rates_its_checkpoints(tmp_path):
    small = "--positions", "600", "--steps", "150", "--games", "40"
    command = [sys.executable, ROOT / "examples" / "learning" / "train.py", *small]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "learning scored" in done.stdout
    table = json.loads(arena("ratings", tmp_path / "ladder", "--format", "json").stdout)["engines"]
    versions = [engine for engine in table if engine["name"].startswith("learning-v")]
    assert [(engine["games"] > 0, engine["forfeits"]) for engine in versions] == [(True, 0)] * 3
