"""Spire: build without crowding any colour, with red balls to help or hinder, until a side cannot."""

from collections.abc import Iterator

from .errors import IllegalMove, MalformedMove
from .game import Game, Outcome, Position, own_and_other
from .geometry import indices
from .moves import Colour, Effect


class Spire(Game):
    name = "spire"
    sizes = (4,)
    has_draws = False
    has_red = True
    random_plies = 2
    only_adds_balls = True
    credit = "Dieter Stein"
    explanation = (
        "Take turns to place a ball in an empty hole, or on top of any four balls that form a square.",
        "Before your own ball you may place a red one, which belongs to neither side.",
        "No 2×2 square may hold three balls of one colour, and no ball may rest on two of its colour. Red counts too.",
        "The first side that cannot place a ball of its own loses.",
    )
    instructions = (
        "To win, leave the other side with no move.",
        "No 2x2 square may hold three balls of a colour, and no ball may rest on two of its colour. Red counts too.",
        "To place a ball, type its level, file and rank, such as 1b2. To place a red one first, type both: r1c3+1b2.",
    )

    def legal_moves(self, position: Position) -> list[str]:
        return [] if position.outcome else list(self._moves(position))

    def play(self, position: Position, move: str) -> Position:
        placements = self._read(move, position.turn.value)
        self._require_unfinished(position)
        white, black = position.white, position.black
        for cell, colour in placements:
            self._require_playable(cell, white | black)
            alike = {"white": white & ~black, "black": black & ~white, "red": white & black}[colour]
            if crowd := self._crowd(cell, alike):
                name, others = self.geometry.names[cell], " and ".join(self.geometry.cell_names(crowd))
                where = "rest on" if crowd & self.geometry.below[cell] else "share a square with"
                raise IllegalMove(f"a {colour} ball on {name} would {where} two of its colour, {others}")
            white |= (colour != "black") << cell
            black |= (colour != "white") << cell
        after = Position(self, white, black, position.turn.other, position.ply + 1)
        return after._replace(outcome=self.judge(after))

    def judge(self, position: Position) -> Outcome | None:
        return None if any(self._moves(position)) else Outcome(position.turn.other, "no-move")

    def effect(self, position: Position, move: str) -> Effect:
        placements = self._read(move, position.turn.value)
        return Effect(placed=tuple((self.geometry.names[cell], colour) for cell, colour in placements))

    def _moves(self, position: Position) -> Iterator[str]:
        names = self.geometry.names
        filled, red = position.white | position.black, position.white & position.black
        own = own_and_other(position)[0] & ~red
        yield from (names[cell] for cell in self._room(own, filled))
        for first in self._room(red, filled):
            yield from (f"r{names[first]}+{names[cell]}" for cell in self._room(own, filled | 1 << first))

    def _room(self, alike: int, filled: int) -> Iterator[int]:
        """The cells that can take one more ball of the colour that is on `alike`."""
        return (cell for cell in indices(self.geometry.playable(filled)) if not self._crowd(cell, alike))

    def _crowd(self, cell: int, alike: int) -> int:
        """Two balls that bar another of their colour from a cell, or 0."""
        for square in (self.geometry.below[cell], *self.geometry.squares[cell]):
            if (square & alike).bit_count() >= 2:
                return square & alike
        return 0

    def _read(self, move: str, own: Colour) -> list[tuple[int, Colour]]:
        match move.lower().split("+"):
            case [cell] if not cell.startswith("r"):
                return [(self.read_cell(cell), own)]
            case [red, cell] if red.startswith("r"):
                return [(self.read_cell(red[1:]), "red"), (self.read_cell(cell), own)]
            case [red]:
                self.read_cell(red[1:])
                raise IllegalMove("a ball of your own must follow the red, as in r1b2+1c3")
        raise MalformedMove(f"{move!r} is not a move; moves look like 1c3 or r1b2+1c3")
