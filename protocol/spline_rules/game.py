"""The interface that every game implements, and the values that pass through it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import StrEnum
from typing import ClassVar, NamedTuple

from .errors import IllegalMove, MalformedMove, RulesError
from .fen import read_fen, write_fen
from .geometry import Geometry


class Side(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> "Side":
        return BLACK if self is WHITE else WHITE


WHITE, BLACK = Side.WHITE, Side.BLACK


class Outcome(NamedTuple):
    """Who won (None in a draw), why (`line`, `repetition` or `move-limit`), and the cells of the winning line."""

    winner: Side | None
    reason: str
    line: tuple[str, ...] = ()


class Position(NamedTuple):
    """An immutable, hashable position. `white` and `black` have one bit per cell, in cell order."""

    game: "Game"
    white: int
    black: int
    turn: Side
    ply: int
    outcome: Outcome | None = None
    history: tuple[tuple[int, int], ...] = ()
    """The earlier boards that could still recur, oldest first, as (white, black)."""

    def legal_moves(self) -> list[str]:
        return self.game.legal_moves(self)

    def play(self, move: str) -> "Position":
        return self.game.play(self, move)

    def after(self, moves: Iterable[str]) -> "Position":
        position = self
        for move in moves:
            position = self.game.play(position, move)
        return position

    def ball_at(self, cell: str) -> Side | None:
        bit = 1 << self.game.read_cell(cell)
        return WHITE if self.white & bit else BLACK if self.black & bit else None

    def fen(self) -> str:
        return write_fen(self.game.geometry, self.white, self.black, self.turn is WHITE)

    def __repr__(self) -> str:
        return f"<{self.game.name} position {self.fen()}>"


class Game(ABC):
    """One game on one size of board. Moves are text: read in any case, written in lower case."""

    name: ClassVar[str]
    sizes: ClassVar[tuple[int, ...]]
    has_draws: ClassVar[bool]

    def __init__(self, size: int) -> None:
        if size not in self.sizes:
            raise RulesError(f"{self.name} is played on size {', '.join(map(str, self.sizes))}, not {size}")
        self.size = size
        self.geometry = Geometry(size)

    @abstractmethod
    def legal_moves(self, position: Position) -> list[str]:
        """Every legal move; none in a finished game."""

    @abstractmethod
    def play(self, position: Position, move: str) -> Position:
        """The position after a move. Raises MalformedMove or IllegalMove, with the reason."""

    def start(self) -> Position:
        return Position(self, 0, 0, WHITE, 0)

    def from_fen(self, fen: str) -> Position:
        """A FEN has no move counter, so the ply is taken to be the number of balls."""
        white, black, white_to_move = read_fen(self.geometry, fen)
        turn = WHITE if white_to_move else BLACK
        outcome = self._longest_line(white, black, mover=turn.other)
        return Position(self, white, black, turn, (white | black).bit_count(), outcome)

    def read_cell(self, name: str) -> int:
        cell = self.geometry.index.get(name.lower())
        if cell is None:
            raise MalformedMove(f"{name!r} is not a cell of the {self.size}x{self.size} board; cells look like 1b2")
        return cell

    def _require_unfinished(self, position: Position) -> None:
        if position.outcome:
            raise IllegalMove("the game is already over")

    def _require_playable(self, cell: int, filled: int) -> None:
        name = self.geometry.names[cell]
        if filled >> cell & 1:
            raise IllegalMove(f"{name} is already filled")
        if gaps := self.geometry.below[cell] & ~filled:
            raise IllegalMove(f"a ball on {name} would float: it needs {' '.join(self.geometry.cell_names(gaps))}")

    def _longest_line(self, white: int, black: int, mover: Side) -> Outcome | None:
        best: tuple[int, bool, int] | None = None
        for line in self.geometry.lines:
            if white & line == line or black & line == line:
                owned_by_mover = bool(white & line) == (mover is WHITE)
                if best is None or (line.bit_count(), owned_by_mover) > best[:2]:
                    best = line.bit_count(), owned_by_mover, line
        if best is None:
            return None
        return Outcome(mover if best[1] else mover.other, "line", self.geometry.cell_names(best[2]))


def perft(position: Position, depth: int) -> int:
    """The number of move sequences of exactly this length. A finished game has no children."""
    if depth == 0:
        return 1
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(perft(position.play(move), depth - 1) for move in moves)
