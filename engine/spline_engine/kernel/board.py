"""The geometry of one size of pyramid, laid out in tables for fast look-up."""

from spline_engine.tables.layout import cells_where, padded
from spline_rules.geometry import Geometry

from .native import Cells, Cells128, Int, Ints128, Lines, Words128, bit, cfunc, final, inline, lowest, word_bit

# The 2×2 level and the apex.
TOP_CELLS = 5
SYMMETRIES = 8


@final
class Board:
    cell_count: Int
    line_count: Int
    base: Cells
    inner: Cells
    """The cells that are not on the edge of their level."""
    side: Ints128
    """For each cell, the side of its level."""
    above: Cells128
    below: Cells128
    lower: Cells128
    """For each cell, all the cells of the levels under its own."""
    lines_through: Words128
    line_cells: Cells128
    line_length: Ints128
    _corners_in_rank: Cells128
    """For each cell, the first corners of the squares that it is part of, if they lie in its own rank."""
    _corners_in_rank_before: Cells128
    _step_up: Ints128

    def __init__(self, geometry: Geometry) -> None:
        size, places = geometry.size, geometry.coordinates
        self.cell_count = len(places)
        self.line_count = len(geometry.lines)
        self.base = geometry.base
        self.inner = cells_where(
            geometry, lambda level, rank, file: min(rank, file) > 0 and max(rank, file) < size - level - 1
        )
        self.side = padded([size - level for level, _, _ in places])
        self.above = padded(geometry.above)
        self.below = padded(geometry.below)
        self.lower = padded([(1 << geometry.cell_at(level, 0, 0)) - 1 for level, _, _ in places])
        self.line_cells = padded(geometry.lines)
        self.line_length = padded([line.bit_count() for line in geometry.lines])
        self._step_up = padded([(size - level) ** 2 - rank for level, rank, _ in places])
        self.lines_through, self._corners_in_rank, self._corners_in_rank_before = padded([]), padded([]), padded([])
        for cell in range(self.cell_count):
            for line in range(self.line_count):
                self.lines_through[cell] |= word_bit(line) if self.line_cells[line] & bit(cell) else 0
            for square in geometry.squares[cell]:
                corner = lowest(square)
                if cell - corner <= 1:
                    self._corners_in_rank[cell] |= bit(corner)
                else:
                    self._corners_in_rank_before[cell] |= bit(corner)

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

    @inline
    def supporting(self, balls: Cells) -> Cells:
        """The cells on which any of these balls rests."""
        cells: Cells = 0
        balls &= ~self.base
        while balls:
            cells |= self.below[lowest(balls)]
            balls &= balls - 1
        return cells

    @inline
    def resting_on(self, balls: Cells) -> Cells:
        """The cells that rest on any of these balls."""
        cells: Cells = 0
        while balls:
            cells |= self.above[lowest(balls)]
            balls &= balls - 1
        return cells

    @inline
    def lines_through_any(self, cells: Cells) -> Lines:
        lines: Lines = 0
        while cells:
            lines |= self.lines_through[lowest(cells)]
            cells &= cells - 1
        return lines
