"""Spline: place a ball; a full line of one colour on any level wins."""

from typing import Literal

from .game import BLACK, WHITE, Effect, Game, Outcome, Position, Side, new_tuple
from .geometry import SIZES, Table


class LineGame(Game):
    """A game that a full line wins."""

    def judge(self, position: Position) -> Outcome | None:
        return self._longest_line(position.white, position.black, mover=position.turn.other)

    @property
    def winning_lines(self) -> tuple[int, ...]:
        return self.geometry.lines

    def _longest_line(self, white: int, black: int, mover: Side) -> Outcome | None:
        """The win that the longest full line gives, whoever owns it. A tie goes to the mover."""
        best: tuple[int, bool, int] | None = None
        for line in self.geometry.lines:
            if white & line == line or black & line == line:
                owned_by_mover = bool(white & line) == (mover is WHITE)
                if best is None or (line.bit_count(), owned_by_mover) > best[:2]:
                    best = line.bit_count(), owned_by_mover, line
        if best is None:
            return None
        return Outcome(mover if best[1] else mover.other, "line", self.geometry.cell_names(best[2]))


class Spline(LineGame):
    name = "spline"
    sizes = SIZES
    has_draws = False
    action_kinds = ("place",)
    credit = "Néstor Romeral Andrés"
    explanation = (
        "Take turns to place a ball in an empty hole, or on top of any four balls that form a square.",
        "You win by filling a whole row, column or long diagonal of one level with your colour.",
        "Lines are shorter higher up: on the level of four cells, any two balls make one. The top cell is no line.",
        "A ball still counts when others cover it.",
    )
    instructions = (
        "To win, fill a row, a column or a long diagonal of any level but the top.",
        "To place a ball, type its level, file and rank, such as 1b2.",
    )
    only_adds_balls = True

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._placements = Table(self._placement)
        self._effects = Table(_placing)
        self._holes = Table(self.geometry.cell_names)
        self._platforms = Table(self._empty_platforms)

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        filled = position.white | position.black
        if self.size != 4:
            return self.geometry.list_names(self.geometry.playable(filled))
        # The standard board needs only three look-ups: one for each half of the base, and one for all above it.
        empty, pairs = filled ^ 0xFFFF, filled & filled >> 1
        platforms = self._platforms[pairs & pairs >> 4 & 0x0777 | filled & 0x3FFF0000]
        return [*self._holes[empty & 0x00FF], *self._holes[empty & 0xFF00], *platforms]

    def play(self, position: Position, move: str) -> Position:
        _, white, black, turn, ply, outcome, _ = position
        ball, platform, lines = self._placements[move]
        filled = white | black
        if outcome or ball & filled or platform & filled != platform:
            self._require_unfinished(position)
            self._require_playable(self.read_cell(move), filled)
        if turn is WHITE:
            own = white = white | ball
        else:
            own = black = black | ball
        for line in lines:
            if own & line == line:
                outcome = Outcome(turn, "line", self.geometry.cell_names(line))
        return new_tuple(Position, (self, white, black, BLACK if turn is WHITE else WHITE, ply + 1, outcome, ()))

    def effect(self, position: Position, move: str) -> Effect:
        return self._effects[move, position.turn]

    @property
    def solvable(self) -> Literal["quickly", "slowly", "partly"]:
        return "quickly" if self.size <= 4 else "slowly" if self.size == 5 else "partly"

    def _placement(self, move: str) -> tuple[int, int, list[int]]:
        """The new ball, its platform and the lines through it."""
        cell = self.read_cell(move)
        return 1 << cell, self.geometry.below[cell], self.geometry.lines_through[cell]

    def _empty_platforms(self, key: int) -> tuple[str, ...]:
        """The playable cells above a 4x4 base. `key` has the balls there, and the first corner of each full square."""
        corners = key & self.geometry.base
        filled = key | corners << 1 | corners << 4 | corners << 5
        return self.geometry.cell_names(self.geometry.playable(filled) & ~self.geometry.base)


def _placing(move_and_mover: tuple[str, Side]) -> Effect:
    move, mover = move_and_mover
    return Effect(placed=((move.lower(), mover.value),))
