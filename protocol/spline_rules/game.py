"""The interface that every game implements, and the values that pass through it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from .errors import IllegalMove, MalformedMove, RulesError
from .fen import read_fen, write_fen
from .geometry import Geometry, indices

Colour = Literal["white", "black", "red"]
REPETITIONS_TO_DRAW = 3
LAST_PLY = 200


class Side(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> "Side":
        return BLACK if self is WHITE else WHITE


WHITE, BLACK = Side.WHITE, Side.BLACK


class Outcome(NamedTuple):
    """Who won (None in a draw), why, in a word such as `line` or `move-limit`, and the cells of any winning line."""

    winner: Side | None
    reason: str
    line: tuple[str, ...] = ()


class Effect(NamedTuple):
    """The balls that a move touches, by the names of their cells. The moved and dropped ones go first, all at once;
    then come the placed ones, which replace any ball on their cells; the removed ones leave last.
    """

    placed: tuple[tuple[str, Colour], ...] = ()
    moved: tuple[tuple[str, str], ...] = ()
    """From and to, for each ball that the player carries."""
    dropped: tuple[tuple[str, str], ...] = ()
    """From and to, for each ball that falls."""
    removed: tuple[str, ...] = ()


class Pick(NamedTuple):
    """One touch of the board. A `place` that follows a `lift` puts the lifted ball down."""

    action: Literal["place", "lift", "remove"]
    colour: Colour
    cell: str


class Position(NamedTuple):
    """An immutable, hashable position. `white` and `black` have one bit per cell, in cell order.

    A red ball has its bit in both, so `white | black` is always the filled cells.
    """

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
        """The position after these moves, which may also be one string with spaces between them."""
        position = self
        for move in moves.split() if isinstance(moves, str) else moves:
            position = self.game.play(position, move)
        return position

    def ball_at(self, cell: str) -> Side | None:
        """The side that owns the ball on a cell. A red ball has no owner: `Game.balls` shows those too."""
        bit = 1 << self.game.read_cell(cell) & (self.white ^ self.black)
        return WHITE if self.white & bit else BLACK if self.black & bit else None

    def fen(self) -> str:
        return write_fen(self.game.geometry, self.white, self.black, self.turn is WHITE)

    def __repr__(self) -> str:
        return f"<{self.game.name} position {self.fen()}>"


# `new_tuple(Position, fields)` skips the constructor, which would take a fifth of a ply. It needs every field.
new_tuple = tuple.__new__


class Game(ABC):
    """One game on one size of board. Moves are text: read in any case, written in lower case.

    A game must define `name`, `sizes`, `has_draws`, `legal_moves` and `play`. The other members are what tools ask it,
    and their defaults hold for any game.
    """

    name: ClassVar[str]
    sizes: ClassVar[tuple[int, ...]]
    has_draws: ClassVar[bool]

    title: ClassVar[str]
    """The name as people write it; by default `name`, capitalised."""
    credit: ClassVar[str] = ""
    """Who invented the game."""
    instructions: ClassVar[Sequence[str]] = ()
    """A few sentences for a person about to play: the aim, and how to type each kind of move."""
    explanation: ClassVar[Sequence[str]] = ()
    """The rules in a few sentences with no notation, for a newcomer who points at cells. By default, `instructions`."""
    has_red: ClassVar[bool] = False
    only_adds_balls: ClassVar[bool] = False
    """Whether every move adds a ball, and none moves or leaves. Then no position recurs."""
    random_plies: ClassVar[int] = 4
    """The length of a random opening. A short game needs fewer, or too little is left to play."""
    action_kinds: ClassVar[tuple[str, ...]] = ("place", "place red", "place other", "lift", "remove", "end")
    """The kinds of action that a `Turn` numbers. A game that needs fewer may list just those.

    `end` chooses among the moves that the touches so far have entered, where they leave a choice. In place of a cell it
    has that move's place in alphabetical order.
    """

    def __init_subclass__(cls) -> None:
        """Keep a game that is derived from another from inheriting its title, its solver and its kinds of action."""
        if "name" in vars(cls):
            own = {member: vars(Game)[member] for member in ("solvable", "action_kinds")}
            own["title"] = str(cls.name).replace("-", " ").title()
            for member in own.keys() - vars(cls).keys():
                setattr(cls, member, own[member])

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

    @staticmethod
    def turn_at(ply: int) -> Side:
        """The side to move after this many plies from the start. A whole turn is one move, so the sides alternate."""
        return BLACK if ply % 2 else WHITE

    def from_fen(self, fen: str) -> Position:
        """The position of a FEN. That has no move counter, so the ply is taken to be the number of balls."""
        white, black, white_to_move = read_fen(self.geometry, fen, self.has_red)
        position = Position(self, white, black, WHITE if white_to_move else BLACK, (white | black).bit_count())
        return position._replace(outcome=self.judge(position))

    def judge(self, position: Position) -> Outcome | None:
        """The outcome of a board that was set up, not played to."""
        if not self.legal_moves(position):
            raise RulesError(f"there is no legal move, and {self.name} cannot tell from a FEN who has won")
        return None

    def read_cell(self, name: str) -> int:
        cell = self.geometry.index.get(name.lower())
        if cell is None:
            raise MalformedMove(f"{name!r} is not a cell of the {self.size}x{self.size} board; cells look like 1b2")
        return cell

    def spelling(self, move: str) -> str:
        """A move that `play` has accepted, as `legal_moves` writes it."""
        return move.lower()

    def balls(self, position: Position) -> dict[str, Colour]:
        """The colour on each filled cell, in cell order."""
        white, black, names = position.white, position.black, self.geometry.names
        return {
            names[cell]: "black" if not white >> cell & 1 else "red" if black >> cell & 1 else "white"
            for cell in indices(white | black)
        }

    def counts(self, position: Position) -> dict[str, tuple[int, int]]:
        """Figures to show beside the board, such as reserves: White's and Black's under each label."""
        return {}

    def effect(self, position: Position, move: str) -> Effect:
        """What a legal move does. By default, the difference between the boards before and after it."""
        before, after = self.balls(position), self.balls(self.play(position, move))
        placed = {cell: colour for cell, colour in after.items() if before.get(cell) != colour}
        removed = [cell for cell in before if cell not in after]
        moved = []
        match self.geometry.cells_in(move):
            case [origin, target, *_] if origin in removed and placed.get(target) == before[origin]:
                moved.append((origin, target))
                removed.remove(origin)
                del placed[target]
        return Effect(tuple(placed.items()), tuple(moved), (), tuple(removed))

    def picks(self, position: Position, move: str) -> list[tuple[Pick, ...]]:
        """Each sequence of picks that enters a legal move. By default there is one: the cells that the move names.

        One move's picks may begin another's. Moves that have the same picks, or none, must be offered by name.
        """
        effect, board = self.effect(position, move), self.balls(position)
        lifted = dict(effect.moved)
        arriving = dict(effect.placed) | {target: board[origin] for origin, target in effect.moved}
        picks = []
        for cell in self.geometry.cells_in(move):
            if lifted.pop(cell, None):
                picks.append(Pick("lift", board.pop(cell), cell))
            elif cell in arriving or cell not in board:
                board[cell] = arriving.pop(cell, position.turn.value)
                picks.append(Pick("place", board[cell], cell))
            else:
                picks.append(Pick("remove", board.pop(cell), cell))
        return [tuple(picks)]

    def describe_ending(self, position: Position) -> str:
        """How a finished game ended, to follow "White wins" or "drawn"."""
        assert position.outcome
        _, reason, line = position.outcome
        if line:
            return f"with the line {' '.join(line)}"
        if reason == "no-move" and position.outcome.winner:
            return f"by leaving {position.turn.title()} no move"
        return "at the move limit" if reason == "move-limit" else f"by {reason.replace('-', ' ')}"

    @property
    def winning_lines(self) -> tuple[int, ...]:
        """The sets of cells that win when one side fills them."""
        return ()

    @property
    def solvable(self) -> Literal["quickly", "slowly", "partly", "no"]:
        """What the bundled engines can prove: every position in a moment, the value of any in minutes, only those
        near enough to the end, or nothing.
        """
        return "no"

    @property
    def has_exact_solver(self) -> bool:
        """Whether time alone limits a proof. Where positions recur, only forced wins and losses are proved."""
        return self.solvable != "no" and self.only_adds_balls

    def _require_unfinished(self, position: Position) -> None:
        if position.outcome:
            raise IllegalMove("the game is already over")

    def _require_playable(self, cell: int, filled: int) -> None:
        if filled >> cell & 1:
            raise IllegalMove(f"{self.geometry.names[cell]} is already filled")
        if gaps := self.geometry.below[cell] & ~filled:
            name = self.geometry.names[cell]
            raise IllegalMove(f"a ball on {name} would float: it needs {' '.join(self.geometry.cell_names(gaps))}")


def own_and_other(position: Position) -> tuple[int, int]:
    """The balls of the side to move, and those of the other."""
    return (position.white, position.black) if position.turn is WHITE else (position.black, position.white)


def drawn(board: tuple[int, int], history: tuple[tuple[int, int], ...], ply: int) -> Outcome | None:
    """The draw by repetition or by length. Both are this project's own, for games whose rules do not end a cycle."""
    # Every second board had the same side to move.
    if history[-2::-2].count(board) + 1 >= REPETITIONS_TO_DRAW:
        return Outcome(None, "repetition")
    return Outcome(None, "move-limit") if ply >= LAST_PLY else None


def perft(position: Position, depth: int) -> int:
    """The number of move sequences of exactly this length. A finished game has no children."""
    if depth == 0:
        return 1
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(perft(position.play(move), depth - 1) for move in moves)
