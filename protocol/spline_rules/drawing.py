"""A position as text, with the levels side by side."""

from .game import Position
from .geometry import FILES

GAP = "    "


def draw(position: Position) -> str:
    """A picture in which `W`, `B` and `R` are balls, `.` is a playable cell and `-` is a cell with no platform yet."""
    geometry = position.game.geometry
    playable = geometry.cell_names(geometry.playable(position.white | position.black))
    symbols = dict.fromkeys(playable, ".")
    symbols |= {cell: colour[0].upper() for cell, colour in position.game.balls(position).items()}
    size = geometry.size
    rows: list[list[str]] = [[] for _ in range(size + 2)]
    for level in range(size):
        side = size - level
        for rank in range(side):
            cells = (geometry.names[geometry.cell_at(level, rank, file)] for file in range(side))
            rows[size - 1 - rank].append(f"{rank + 1} " + " ".join(symbols.get(cell, "-") for cell in cells))
        rows[size].append("  " + " ".join(FILES[:side]))
        rows[size + 1].append(f"  L{level + 1}".ljust(2 * side + 1))
    return "\n".join(GAP.join(row).rstrip() for row in rows)
