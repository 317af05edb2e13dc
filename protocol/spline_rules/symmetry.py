"""The turns and reflections of the board, applied to positions, moves and actions."""

import re

from .game import Game, Position
from .geometry import indices


class Symmetry:
    """`cells` and `actions` give the image of each cell and of each action, by its number."""

    def __init__(self, game: Game, cells: tuple[int, ...]) -> None:
        self._game = game
        self.cells = cells
        self.actions = tuple(
            at * len(cells) + (cell if kind == "end" else image)
            for at, kind in enumerate(game.action_kinds)
            for cell, image in enumerate(cells)
        )
        names = game.geometry.names
        self._names = {name: names[image] for name, image in zip(names, cells, strict=True)}

    def move(self, move: str) -> str:
        return self._game.spelling(re.sub(r"\d[a-f]\d", lambda cell: self._names[cell[0]], move.lower()))

    def position(self, position: Position) -> Position:
        outcome = position.outcome
        if outcome:
            line = sorted((self._names[name] for name in outcome.line), key=self._game.geometry.index.__getitem__)
            outcome = outcome._replace(line=tuple(line))
        return position._replace(
            white=self._balls(position.white),
            black=self._balls(position.black),
            outcome=outcome,
            history=tuple((self._balls(white), self._balls(black)) for white, black in position.history),
        )

    def _balls(self, balls: int) -> int:
        return sum(1 << self.cells[cell] for cell in indices(balls))


def symmetries(game: Game) -> list[Symmetry]:
    """The board's eight, with the identity first. The rules of every bundled game are the same under each."""
    return [Symmetry(game, cells) for cells in game.geometry.symmetries]
