"""The draws that Spline+ and Pylos share: by a board's third occurrence, and at a last ply."""

from .hashing import scramble
from .native import Int, Word, cfunc, inline

LAST_PLY = 200
PLY_LIMIT_IN_SIGHT = 140


@cfunc
@inline
def hash_of_draws(seen_twice: Word, ply: Int) -> Word:
    """Positions that differ in the draws within reach must not share what is known of them."""
    return scramble(seen_twice ^ (ply if ply >= PLY_LIMIT_IN_SIGHT else 0))
