"""The geometry of one size of pyramid, laid out in tables for fast look-up."""

from spline_engine.tables.layout import Layout

from .native import Cells, Cells128, Int, Ints128, Lines, Words128, bit, cclass, cfunc, final, inline, lowest

# The 2×2 level and the apex.
TOP_CELLS = 5
SYMMETRIES = 8


@final
@cclass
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
    _corners_in_rank_before: Cells128
    _step_up: Ints128

    def __init__(self, layout: Layout) -> None:
        self.cell_count = len(layout.geometry.names)
        self.line_count = len(layout.geometry.lines)
        self.base = layout.base
        self.inner = layout.inner
        self.side = layout.side
        self.above = layout.above
        self.below = layout.below
        self.lower = layout.lower
        self.lines_through = layout.lines_through
        self.line_cells = layout.line_cells
        self.line_length = layout.line_length
        self._corners_in_rank = layout.corners_in_rank
        self._corners_in_rank_before = layout.corners_in_rank_before
        self._step_up = layout.step_up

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
    def supporting(self, balls: Cells) -> Cells:
        """The cells on which any of these balls rests."""
        cells: Cells = 0
        balls &= ~self.base
        while balls:
            cells |= self.below[lowest(balls)]
            balls &= balls - 1
        return cells

    @cfunc
    @inline
    def resting_on(self, balls: Cells) -> Cells:
        """The cells that rest on any of these balls."""
        cells: Cells = 0
        while balls:
            cells |= self.above[lowest(balls)]
            balls &= balls - 1
        return cells

    @cfunc
    @inline
    def lines_through_any(self, cells: Cells) -> Lines:
        lines: Lines = 0
        while cells:
            lines |= self.lines_through[lowest(cells)]
            cells &= cells - 1
        return lines
