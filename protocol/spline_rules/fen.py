"""A board as one line of text: a character per cell, levels joined by `/`, then the side to move."""

from .errors import RulesError
from .geometry import Geometry, indices

# By a cell's bit in `white`, plus twice its bit in `black`.
LETTERS = ".wbr"


def write_fen(geometry: Geometry, white: int, black: int, white_to_move: bool) -> str:
    levels = [""] * geometry.size
    for cell, (level, _, _) in enumerate(geometry.coordinates):
        levels[level] += LETTERS[(white >> cell & 1) + 2 * (black >> cell & 1)]
    return f"{'/'.join(levels)} {'w' if white_to_move else 'b'}"


def read_fen(geometry: Geometry, fen: str, has_red: bool) -> tuple[int, int, bool]:
    fields = fen.lower().split()
    if len(fields) != 2 or fields[1] not in ("w", "b"):
        raise RulesError("a FEN is the board, a space, then w or b for the side to move")
    levels = fields[0].split("/")
    lengths = [side * side for side in range(geometry.size, 0, -1)]
    if [len(level) for level in levels] != lengths:
        raise RulesError(f"a FEN for size {geometry.size} has levels of {', '.join(map(str, lengths))} characters")
    balls = "".join(levels)
    letters = "wbr" if has_red else "wb"
    if strays := set(balls) - {*letters, "."}:
        raise RulesError(f"a FEN holds only {', '.join(letters)} and . for its cells, not {min(strays)!r}")
    white = sum(1 << cell for cell, ball in enumerate(balls) if ball in "wr")
    black = sum(1 << cell for cell, ball in enumerate(balls) if ball in "br")
    for cell in indices(white | black):
        if geometry.below[cell] & ~(white | black):
            raise RulesError(f"the ball on {geometry.names[cell]} floats")
    return white, black, fields[1] == "w"
