"""An engine that plays whichever legal move its network likes best. It does no search."""

from functools import cache

import numpy as np

from spline_protocol import Option, Search, run
from spline_rules import Position, Turn


def forward(weights: list[np.ndarray], inputs: np.ndarray) -> list[np.ndarray]:
    """The values of each layer, from the inputs to a score for each action."""
    layers = [inputs]
    for matrix in weights[:-1]:
        layers.append(np.maximum(layers[-1] @ matrix[:-1] + matrix[-1], 0))
    return [*layers, layers[-1] @ weights[-1][:-1] + weights[-1][-1]]


@cache
def load(path: str) -> list[np.ndarray]:
    return list(np.load(path).values())


def choose_move(position: Position, search: Search) -> str:
    weights, turn = load(str(search.options["Weights"])), Turn(position)
    while turn.move is None:
        scores = forward(weights, np.ravel(turn.observation()).astype(np.float32))[-1]
        turn = turn.then(max(turn.actions(), key=lambda action: scores[action]))
    return turn.move


if __name__ == "__main__":
    run(choose_move, name="net", games={"spline": [4]}, options=[Option("Weights", "string", "weights.npz")])
