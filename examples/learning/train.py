"""Teaches a network the solver's winning moves in 4x4 Spline, and rates its checkpoints on a ladder.

python train.py [--positions N] [--steps N] [--games N]

It writes ckpt/, ladder/ and results/ in the working folder.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The matrices are too small to gain from more.

import numpy as np
from player import forward

import spline_arena
from spline_rules import Turn, get_game, symmetries

GAME = get_game("spline", 4)
PLAYER = Path(__file__).parent
HIDDEN, BATCH, RATE, CHECKPOINTS = (256, 256), 256, 0.003, 3


def lessons(count: int) -> Iterator[tuple[list[list[int]], list[int], list[int]]]:
    """Won positions in which some move does not win: the observation, the legal actions and the winning ones."""
    random = Random(1)
    with spline_arena.connect("perfect") as solver:
        while count > 0:
            position, moves = GAME.start(), []
            while not position.outcome:
                legal, winning = position.legal_moves(), solver.solve(moves).winning
                if 0 < len(winning) < len(legal):
                    turn, count = Turn(position), count - 1
                    wins = [int(name in winning) for name in GAME.geometry.names]
                    yield turn.observation(), turn.action_mask(), wins
                moves.append(random.choice(winning if winning and random.random() < 0.5 else legal))
                position = position.play(moves[-1])


def softmax(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    scores = np.where(allowed, scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def train(positions: int, steps: int) -> Iterator[list[np.ndarray]]:
    """Raise the chance of a winning move, by Adam. Each batch is turned or reflected. Yields each checkpoint."""
    seen, legal, winning = (np.array(column, np.float32) for column in zip(*lessons(positions), strict=True))
    random, images = np.random.default_rng(1), [list(symmetry.cells) for symmetry in symmetries(GAME)]
    sizes = pairwise((seen[0].size, *HIDDEN, legal[0].size))
    weights = [random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32) for inputs, outputs in sizes]
    means, squares = [0 * matrix for matrix in weights], [0 * matrix for matrix in weights]
    for step in range(1, steps + 1):
        rows, cells = random.integers(len(seen), size=BATCH), images[step % 8]
        *layers, scores = forward(weights, seen[rows][:, :, cells].reshape(BATCH, -1))
        error = softmax(scores, legal[rows][:, cells]) - softmax(scores, winning[rows][:, cells])
        for at in reversed(range(len(weights))):
            slope = np.vstack([layers[at].T @ error, error.sum(axis=0)])
            error = error @ weights[at][:-1].T * (layers[at] > 0)
            means[at] += 0.1 * (slope - means[at])
            squares[at] += 0.01 * (slope**2 + 1e-12 - squares[at])
            weights[at] -= RATE * (1 - step / steps) * (means[at] / np.sqrt(squares[at]) + 0.1 * weights[at])
        if step % (steps // CHECKPOINTS) == 0:
            yield weights


def arena(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "spline_arena", *map(str, words)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in (("--positions", 30_000), ("--steps", 10_500), ("--games", 1000)):
        parser.add_argument(flag, type=int, default=default)
    size = parser.parse_args()
    arena(
        "league", "init", "ladder", "--set", "limit.depth=1", "--set", "engines=[{builtin: random}, {builtin: greedy}]"
    )
    Path("ckpt").mkdir(exist_ok=True)
    for number, weights in enumerate(train(size.positions, size.steps), start=1):
        np.savez(checkpoint := f"ckpt/e{number:02}.npz", *weights)
        with_weights = "--set", f"{PLAYER.name}.options.Weights={checkpoint}"
        arena("league", "add", "ladder", PLAYER, *with_weights)
    arena("league", "play", "ladder", "--games", size.games)
    arena("match", PLAYER, "greedy", "--games", size.games, *with_weights)


if __name__ == "__main__":
    main()
