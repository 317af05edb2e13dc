"""Spline: place a ball; a full line of one colour on any level wins."""

from typing import Literal

from .game import BLACK, WHITE, Game, Outcome, Position
from .geometry import SIZES
from .moves import Effect


class Spline(Game):
    name = "spline"
    sizes = SIZES
    has_draws = False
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
        geometry = self.geometry
        self._placements = {
            name: (1 << cell, geometry.below[cell], tuple(line for line in geometry.lines if line >> cell & 1))
            for cell, name in enumerate(geometry.names)
        }

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        empty = ~(position.white | position.black)
        return [name for name, (ball, platform, _) in self._placements.items() if ball & empty and not platform & empty]

    def play(self, position: Position, move: str) -> Position:
        _, white, black, turn, ply, outcome, _ = position
        placement = self._placements.get(move) or self._placements[self.geometry.names[self.read_cell(move)]]
        ball, platform, lines = placement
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
        # This is Position(...), without the call to its constructor, which would take a third of the time here.
        return tuple.__new__(Position, (self, white, black, BLACK if turn is WHITE else WHITE, ply + 1, outcome, ()))

    def judge(self, position: Position) -> Outcome | None:
        return self._longest_line(position.white, position.black, mover=position.turn.other)

    def effect(self, position: Position, move: str) -> Effect:
        return Effect(placed=((move.lower(), position.turn.value),))

    @property
    def winning_lines(self) -> tuple[int, ...]:
        return self.geometry.lines

    @property
    def solvable(self) -> Literal["quickly", "slowly", "partly"]:
        return "quickly" if self.size <= 4 else "slowly" if self.size == 5 else "partly"
