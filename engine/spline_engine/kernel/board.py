"""The geometry of one size of pyramid, laid out in tables for fast look-up."""

from spline_rules.geometry import Geometry

from .native import Cells, Cells128, Int, Ints256, Lines, Words128, bit, cclass, cfunc, final, inline, lowest


def padded(values: list[int], length: int) -> list[int]:
    return values + [0] * (length - len(values))


@final
@cclass
class Board:
    size: Int
    cell_count: Int
    line_count: Int
    side: Ints256
    """For each cell, the side of its level."""
    above: Cells128
    below: Cells128
    lines_through: Words128
    line_cells: Cells128
    line_length: Ints256
    _corners_in_rank: Cells128
    _corners_in_rank_before: Cells128
    _step_up: Ints256

    def __init__(self, geometry: Geometry) -> None:
        cells = range(len(geometry.names))
        self.size = geometry.size
        self.cell_count = len(cells)
        self.line_count = len(geometry.lines)
        self.side = padded([geometry.size - level for level, _, _ in geometry.coordinates], 256)
        self.above = padded(list(geometry.above), 128)
        self.below = padded(list(geometry.below), 128)
        self.line_cells = padded(list(geometry.lines), 128)
        self.line_length = padded([line.bit_count() for line in geometry.lines], 256)
        self.lines_through = padded([_lines_through(geometry, cell) for cell in cells], 128)
        self._corners_in_rank = padded([_corners(geometry, cell, 0) for cell in cells], 128)
        self._corners_in_rank_before = padded([_corners(geometry, cell, 1) for cell in cells], 128)
        self._step_up = padded([(geometry.size - level) ** 2 - rank for level, rank, _ in geometry.coordinates], 256)

    @cfunc
    @inline
    def opened_by(self, cell: Int, filled: Cells) -> Cells:
        """The cells whose platforms `cell` completes. `filled` includes it."""
        # Mark each full 2×2 square at its first corner, then shift the marks to the cells that rest on them.
        pairs = filled & filled >> 1
        squares = pairs & pairs >> self.side[cell]
        marks = squares & self._corners_in_rank[cell] | (squares & self._corners_in_rank_before[cell]) << 1
        return marks << self._step_up[cell]

    @cfunc
    def playable(self, filled: Cells) -> Cells:
        supported: Cells = 0
        for cell in range(self.cell_count):
            if not self.below[cell] & ~filled:
                supported |= bit(cell)
        return supported & ~filled

    @cfunc
    @inline
    def lines_through_any(self, cells: Cells) -> Lines:
        lines: Lines = 0
        while cells:
            lines |= self.lines_through[lowest(cells)]
            cells &= cells - 1
        return lines


def _lines_through(geometry: Geometry, cell: int) -> int:
    return sum(1 << index for index, line in enumerate(geometry.lines) if line >> cell & 1)


def _corners(geometry: Geometry, cell: int, ranks_back: int) -> int:
    """The first corners, in one rank, of the platforms that hold a cell."""
    level, rank, file = geometry.coordinates[cell]
    inside = range(geometry.size - level - 1)
    files = [corner for corner in (file - 1, file) if corner in inside and rank - ranks_back in inside]
    return sum(1 << geometry.cell_at(level, rank - ranks_back, corner) for corner in files)
