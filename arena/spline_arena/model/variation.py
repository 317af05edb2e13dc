"""A position with the moves that reach it, since engines are sent moves."""

from typing import NamedTuple

from spline_rules import Position
from spline_rules.geometry import indices


class Variation(NamedTuple):
    position: Position
    moves: tuple[str, ...] = ()

    def then(self, move: str) -> "Variation":
        return Variation(self.position.play(move), (*self.moves, move))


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
