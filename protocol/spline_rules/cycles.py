"""Two draws for games whose published rules do not end a cycle. Both are this project's own."""

from .game import Outcome

REPETITIONS_TO_DRAW = 3
LAST_PLY = 200


def drawn(board: tuple[int, int], history: tuple[tuple[int, int], ...], ply: int) -> Outcome | None:
    # Every second board had the same side to move.
    if history[-2::-2].count(board) + 1 >= REPETITIONS_TO_DRAW:
        return Outcome(None, "repetition")
    if ply >= LAST_PLY:
        return Outcome(None, "move-limit")
    return None
