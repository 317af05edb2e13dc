"""Spline+: place a ball, or move one of your own and let the balls above it drop."""

from typing import NamedTuple

from .cycles import drawn
from .errors import IllegalMove, MalformedMove
from .game import WHITE, Game, Outcome, Position
from .geometry import indices
from .moves import Effect
from .spline import Spline


class _Lift(NamedTuple):
    """The board once a ball is in the hand and the balls above it have settled."""

    white: int
    black: int
    dropped: int


class SplinePlus(Game):
    name = "spline-plus"
    sizes = (4,)
    has_draws = True
    title = "Spline+"
    credit = Spline.credit
    explanation = (
        *Spline.explanation,
        "Instead of placing a ball, you may move one of yours that holds up at most one, which drops into the gap.",
        "A moved ball may not rest on one that has just dropped. If a drop completes a line, its owner wins.",
        "The game is drawn when a position occurs for the third time, or after 200 moves in all.",
    )
    instructions = (
        *Spline.instructions,
        "To move a ball of yours that holds up at most one, type both cells: 1a1-2b2.",
    )
    solvable = "partly"

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        geometry = self.geometry
        filled = position.white | position.black
        moves = list(geometry.cell_names(geometry.playable(filled)))
        for origin in indices(position.white if position.turn is WHITE else position.black):
            if (geometry.above[origin] & filled).bit_count() > 1:
                continue
            lift = self._lift(position, origin)
            moves += [
                f"{geometry.names[origin]}-{geometry.names[target]}"
                for target in indices(geometry.playable(lift.white | lift.black))
                if target != origin and not geometry.below[target] & lift.dropped
            ]
        return moves

    def play(self, position: Position, move: str) -> Position:
        if move.count("-") > 1:
            raise MalformedMove(f"{move!r} is not a move; moves look like 1b2 or 1a1-2b2")
        *origin, target = map(self.read_cell, move.split("-"))
        self._require_unfinished(position)
        if origin:
            white, black = self._board_with_ball_in_hand(position, origin[0], target)
            history = (*position.history, (position.white, position.black))
        else:
            # A new ball never leaves the board, so no earlier position can come back.
            white, black, history = position.white, position.black, ()
        self._require_playable(target, white | black)
        if position.turn is WHITE:
            white |= 1 << target
        else:
            black |= 1 << target
        ply = position.ply + 1
        outcome = self._longest_line(white, black, position.turn) or drawn((white, black), history, ply)
        return Position(self, white, black, position.turn.other, ply, outcome, history)

    def judge(self, position: Position) -> Outcome | None:
        return self._longest_line(position.white, position.black, mover=position.turn.other)

    def effect(self, position: Position, move: str) -> Effect:
        *lifted, target = move.lower().split("-")
        if not lifted:
            return Effect(placed=((target, position.turn.value),))
        geometry, origin = self.geometry, self.read_cell(lifted[0])
        filled = position.white | position.black
        gaps = self._lift(position, origin).dropped
        drops = ((geometry.cell_names(geometry.above[gap] & filled)[0], geometry.names[gap]) for gap in indices(gaps))
        return Effect(moved=((lifted[0], target),), dropped=tuple(drops))

    @property
    def winning_lines(self) -> tuple[int, ...]:
        return self.geometry.lines

    def _board_with_ball_in_hand(self, position: Position, origin: int, target: int) -> tuple[int, int]:
        geometry = self.geometry
        name = geometry.names[origin]
        if position.ball_at(name) is not position.turn:
            raise IllegalMove(f"{name} holds no {position.turn} ball")
        if (geometry.above[origin] & (position.white | position.black)).bit_count() > 1:
            raise IllegalMove(f"{name} is pinned: more than one ball rests on it")
        if target == origin:
            raise IllegalMove(f"the ball must leave {name}")
        lift = self._lift(position, origin)
        if geometry.below[target] & lift.dropped:
            raise IllegalMove(f"{geometry.names[target]} rests on a ball that has just dropped")
        return lift.white, lift.black

    def _lift(self, position: Position, origin: int) -> _Lift:
        gap = 1 << origin
        white, black, dropped = position.white & ~gap, position.black & ~gap, 0
        while resting := self.geometry.above[gap.bit_length() - 1] & (white | black):
            if white & resting:
                white ^= resting | gap
            else:
                black ^= resting | gap
            dropped |= gap
            gap = resting
        return _Lift(white, black, dropped)
