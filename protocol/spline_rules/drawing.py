"""A position as text, with the levels side by side."""

from collections.abc import Callable

from .game import Position
from .geometry import FILES

GAP = "    "


def draw(position: Position, symbol: Callable[[str], str] | None = None) -> str:
    """Draw a position. `symbol` turns a cell's name into its picture, one column wide.

    By default `W`, `B` and `R` are balls, `.` is a playable cell and `-` is a cell that has no platform yet.
    """
    geometry = position.game.geometry
    playable = geometry.cell_names(geometry.playable(position.white | position.black))
    balls = position.game.balls(position)

    def plain(cell: str) -> str:
        ball = balls.get(cell)
        return ball[0].upper() if ball else "." if cell in playable else "-"

    size = geometry.size
    rows: list[list[str]] = [[] for _ in range(size + 2)]
    for level in range(size):
        side = size - level
        for rank in range(side):
            cells = (geometry.names[geometry.cell_at(level, rank, file)] for file in range(side))
            rows[size - 1 - rank].append(f"{rank + 1} " + " ".join(map(symbol or plain, cells)))
        rows[size].append("  " + " ".join(FILES[:side]))
        rows[size + 1].append(f"  L{level + 1}".ljust(2 * side + 1))
    return "\n".join(GAP.join(row).rstrip() for row in rows)
