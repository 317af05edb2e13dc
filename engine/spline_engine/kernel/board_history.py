"""The boards on the way to a position, for games in which balls leave and any board may come back."""

from spline_engine.tables.memory import allocate
from spline_rules import Position, Side

from .draws import hash_of_repeat
from .native import (
    Cells,
    CellsArray,
    Int,
    IntArray,
    Void,
    Word,
    cclass,
    cells_in,
    cfunc,
    final,
    inline,
    ints_in,
    popcount,
)


@final
@cclass
class BoardHistory:
    """Shared by the nodes of all plies. Each board is the balls of its side to move, then the others."""

    _first_ply: Int
    _memory: object
    _boards: CellsArray
    _most_balls: IntArray
    """The most on any board up to each ply. No fuller board can be a repeat, which spares most of the looking."""

    def __init__(self, cell_count: int, last_ply: int) -> None:
        cell_bytes = 8 if cell_count < 64 else 16
        self._memory = boards, counts = allocate(2 * cell_bytes * (last_ply + 1)), allocate(4 * (last_ply + 1))
        self._boards, self._most_balls = cells_in(boards, cell_bytes), ints_in(counts)

    def load(self, position: Position) -> None:
        self._first_ply = position.ply - len(position.history)
        for ply, (white, black) in enumerate((*position.history, (position.white, position.black)), self._first_ply):
            if (position.turn is Side.WHITE) == ((position.ply - ply) % 2 == 0):
                self.record(ply, white, black)
            else:
                self.record(ply, black, white)

    @cfunc
    def hash_of_repeats(self, last_ply: Int) -> Word:
        hashed: Word = 0
        for ply in range(self._first_ply, last_ply + 1):
            own, other = self._boards[2 * ply], self._boards[2 * ply + 1]
            hashed ^= hash_of_repeat(own, other, ply) if self.repeats(ply, own, other) else 0
        return hashed

    @cfunc
    @inline
    def record(self, ply: Int, own: Cells, other: Cells) -> Void:
        self._boards[2 * ply] = own
        self._boards[2 * ply + 1] = other
        self._most_balls[ply] = max(popcount(own | other), self._most_balls[ply - 1] if ply > self._first_ply else 0)

    @cfunc
    @inline
    def repeats(self, ply: Int, own: Cells, other: Cells) -> Int:
        """How often a board stood before this ply, with the same side to move."""
        count: Int = 0
        balls = popcount(own | other)
        ply -= 2
        while ply >= self._first_ply and self._most_balls[ply] >= balls:
            count += self._boards[2 * ply] == own and self._boards[2 * ply + 1] == other
            ply -= 2
        return count
