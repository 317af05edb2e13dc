"""Spline+: place a ball, or move one of your own and let the balls above it drop."""

from .errors import IllegalMove, MalformedMove
from .game import BLACK, WHITE, Effect, Position, drawn, new_tuple
from .geometry import Table, indices
from .spline import LineGame, Spline


class SplinePlus(LineGame):
    name = "spline-plus"
    sizes = (4,)
    has_draws = True
    action_kinds = ("place", "lift")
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

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._parts = Table(self._read)
        names = self.geometry.names
        self._lifts = [[f"{origin}-{target}" for target in names] for origin in names]

    def legal_moves(self, position: Position) -> list[str]:
        if position.outcome:
            return []
        geometry, above = self.geometry, self.geometry.above
        filled = position.white | position.black
        playable = geometry.playable(filled)
        moves, targets = geometry.list_names(playable), geometry.list_cells(playable)
        for origin in geometry.list_cells(position.white if position.turn is WHITE else position.black):
            # The ball may not go above its gap, or above a gap that is left by a ball that drops.
            barred = above[origin]
            if resting := barred & filled:
                if resting.bit_count() > 1:
                    continue
                while resting:
                    over = above[resting.bit_length() - 1]
                    barred |= over
                    resting = over & filled
            lifts = self._lifts[origin]
            for target in geometry.list_cells(playable & ~barred) if playable & barred else targets:
                moves.append(lifts[target])
        return moves

    def play(self, position: Position, move: str) -> Position:
        origin, target = self._parts[move]
        _, white, black, turn, ply, outcome, history = position
        if outcome:
            self._require_unfinished(position)
        if origin is None:
            # A new ball never leaves the board, so no earlier position can come back.
            history, dropped = (), 0
        else:
            history += ((white, black),)
            white, black, dropped = self._lift(position, origin, target)
        self._require_playable(target, white | black)
        if turn is WHITE:
            own = white = white | 1 << target
        else:
            own = black = black | 1 << target
        if dropped:
            outcome = self._longest_line(white, black, turn)
        else:
            for line in self.geometry.lines_through[target]:
                if own & line == line:
                    outcome = self._longest_line(white, black, turn)
        outcome = outcome or drawn((white, black), history, ply + 1)
        return new_tuple(Position, (self, white, black, BLACK if turn is WHITE else WHITE, ply + 1, outcome, history))

    def effect(self, position: Position, move: str) -> Effect:
        geometry, (origin, target) = self.geometry, self._parts[move]
        if origin is None:
            return Effect(placed=((geometry.names[target], position.turn.value),))
        filled = position.white | position.black
        _, _, gaps = self._lift(position, origin, target)
        drops = ((geometry.cell_names(geometry.above[gap] & filled)[0], geometry.names[gap]) for gap in indices(gaps))
        return Effect(moved=((geometry.names[origin], geometry.names[target]),), dropped=tuple(drops))

    def _lift(self, position: Position, origin: int, target: int) -> tuple[int, int, int]:
        """White's and Black's balls once one is in the hand and those above it have settled, and where they fell."""
        names, above = self.geometry.names, self.geometry.above
        white, black, gap = position.white, position.black, 1 << origin
        if not gap & (white if position.turn is WHITE else black):
            raise IllegalMove(f"{names[origin]} holds no {position.turn} ball")
        resting = above[origin] & (white | black)
        if resting.bit_count() > 1:
            raise IllegalMove(f"{names[origin]} is pinned: more than one ball rests on it")
        if target == origin:
            raise IllegalMove(f"the ball must leave {names[origin]}")
        white, black, dropped = white & ~gap, black & ~gap, 0
        while resting:
            if white & resting:
                white ^= resting | gap
            else:
                black ^= resting | gap
            dropped |= gap
            gap, resting = resting, above[resting.bit_length() - 1] & (white | black)
        if self.geometry.below[target] & dropped:
            raise IllegalMove(f"{names[target]} rests on a ball that has just dropped")
        return white, black, dropped

    def _read(self, move: str) -> tuple[int | None, int]:
        """Where the ball comes from, which is None for a new one, and where it goes."""
        if move.count("-") > 1:
            raise MalformedMove(f"{move!r} is not a move; moves look like 1b2 or 1a1-2b2")
        *origin, target = map(self.read_cell, move.split("-"))
        return origin[0] if origin else None, target
