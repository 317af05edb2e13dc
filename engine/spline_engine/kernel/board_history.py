"""For games in which a board may come back: the boards so far, and the draws of Spline+ and Pylos."""

from spline_engine.tables.memory import allocate
from spline_rules import Position, Side

from .hashing import hash_board, scramble
from .native import Cells, CellsArray, Int, IntArray, Void, Word, cells_in, cfunc, final, inline, ints_in, popcount

LAST_PLY = 200
PLY_LIMIT_IN_SIGHT = 140


@inline
def hash_of_repeat(own: Cells, other: Cells, ply: Int) -> Word:
    """Stands for a board that has come twice. It is another board if the colours are swapped."""
    return scramble(hash_board(own, other) ^ ply & 1)


@inline
def hash_of_draws(seen_twice: Word, ply: Int) -> Word:
    """Positions that differ in the draws within reach must not share what is known of them.

    A board that has come only once does not count, as the fastest win never passes through a board twice.
    """
    return scramble(seen_twice ^ (ply if ply >= PLY_LIMIT_IN_SIGHT else ply & 1 if seen_twice else 0))


@final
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

    @inline
    def record(self, ply: Int, own: Cells, other: Cells) -> Void:
        self._boards[2 * ply] = own
        self._boards[2 * ply + 1] = other
        self._most_balls[ply] = max(popcount(own | other), self._most_balls[ply - 1] if ply > self._first_ply else 0)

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
