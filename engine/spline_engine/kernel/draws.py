"""The draws that Spline+ and Pylos share: by a board's third occurrence, and at a last ply."""

from .hashing import hash_board, scramble
from .native import Cells, Int, Word, cfunc, inline

LAST_PLY = 200
PLY_LIMIT_IN_SIGHT = 140


@cfunc
@inline
def hash_of_repeat(own: Cells, other: Cells, ply: Int) -> Word:
    """Stands for a board that has come twice. It is another board if the colours are swapped."""
    return scramble(hash_board(own, other) ^ ply & 1)


@cfunc
@inline
def hash_of_draws(seen_twice: Word, ply: Int) -> Word:
    """Positions that differ in the draws within reach must not share what is known of them.

    A board that has come only once does not count, as the fastest win never passes through a board twice.
    """
    return scramble(seen_twice ^ (ply if ply >= PLY_LIMIT_IN_SIGHT else ply & 1 if seen_twice else 0))
