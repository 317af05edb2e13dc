"""A position with the moves that reach it, since engines are sent moves."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from spline_rules import Game, Position, RulesError
from spline_rules.geometry import indices

from ..support.errors import BadInput
from ..support.text import shorten


class Variation(NamedTuple):
    """A position and the moves that reach it, from `fen` or else from the empty board."""

    position: Position
    moves: tuple[str, ...] = ()
    fen: str | None = None

    def then(self, move: str) -> "Variation":
        after = self.position.play(move)
        return Variation(after, (*self.moves, after.game.spelling(move)), self.fen)


def read_variation(game: Game, moves: Iterable[str], fen: str | None = None) -> Variation:
    """Play the moves that a user gave. Raises BadInput, with the number of the first illegal one."""
    try:
        position = game.start() if fen is None else game.from_fen(fen)
    except RulesError as error:
        raise BadInput(f"the FEN cannot be read: {shorten(str(error), 120)}") from None
    start, spelled = None if fen is None else position.fen(), []
    for number, move in enumerate(moves, start=1):
        try:
            position = game.play(position, move)
        except RulesError as error:
            raise BadInput(f"move {number} is illegal: {shorten(str(error), 120)}") from None
        spelled.append(game.spelling(move))
    return Variation(position, tuple(spelled), start)


def variations_along(game: Game, moves: Iterable[str]) -> list[Variation]:
    """The empty board, and then the position after each move."""
    return list(accumulate(moves, Variation.then, initial=Variation(game.start())))


def winning_at_once(position: Position) -> str | None:
    """A move that ends the game in favour of the side to move, if there is one."""
    outcomes = ((move, position.play(move).outcome) for move in position.legal_moves())
    return next((move for move, outcome in outcomes if outcome and outcome.winner is position.turn), None)


def up_to_symmetry(position: Position) -> tuple[int, int, str]:
    """A key that a position shares with its turns and reflections, and with no other."""
    white, black = list(indices(position.white)), list(indices(position.black))
    return min(
        (sum(1 << image[cell] for cell in white), sum(1 << image[cell] for cell in black), position.turn)
        for image in position.game.geometry.symmetries
    )
