"""Which of Spargo's balls touch, and the groups that they make."""

from spline_engine.tables.layout import cells_beneath, cells_beside, cells_where
from spline_rules.geometry import Geometry

from .board import Board
from .native import Cells, Cells128, Int, bit, cfunc, final, highest, inline, lowest


@final
class Contacts:
    beside: Cells128
    beneath: Cells128
    _board: Board
    _size: Int
    _first_file: Cells
    _last_file: Cells
    _high: Cells
    """The cells that have one beneath them."""

    def __init__(self, board: Board, geometry: Geometry) -> None:
        self.beside = cells_beside(geometry)
        self.beneath = cells_beneath(geometry)
        self._board = board
        self._size = geometry.size
        self._first_file = cells_where(geometry, lambda level, rank, file: level == file == 0)
        self._last_file = self._first_file << self._size - 1
        self._high = cells_where(geometry, lambda level, rank, file: level >= 2)

    @inline
    def buried(self, filled: Cells) -> Cells:
        cells: Cells = 0
        covers = filled & self._high
        while covers:
            cells |= self.beneath[lowest(covers)]
            covers &= covers - 1
        return cells

    @inline
    def around(self, cells: Cells) -> Cells:
        """The cells of the base that are beside any of these, which must be on the base too."""
        along = (cells & ~self._first_file) >> 1 | (cells & ~self._last_file) << 1
        return (along | cells >> self._size | cells << self._size) & self._board.base

    @inline
    def touching(self, cell: Int, among: Cells, filled: Cells) -> Cells:
        """Those of `among` that are next to a cell, with no overpass between."""
        near = (self.beside[cell] | self._board.above[cell] | self._board.below[cell]) & among
        resting = self._board.above[cell] & filled
        sides = near & self.beside[cell] if resting & (resting - 1) else 0
        while sides:
            across = resting & self._board.above[lowest(sides)]
            near ^= bit(lowest(sides)) if across & (across - 1) else 0
            sides &= sides - 1
        return near

    @cfunc
    def group(self, cell: Int, alike: Cells, filled: Cells, stops: Cells) -> Cells:
        """The balls of `alike` that are connected to a cell, or 0 as soon as one of them is in `stops`."""
        members = unvisited = bit(cell)
        while unvisited:
            if members & stops:
                return 0
            joined = self.touching(lowest(unvisited), alike & ~members, filled)
            members |= joined
            unvisited = unvisited & (unvisited - 1) | joined
        return members

    @inline
    def removable(self, captured: Cells, filled: Cells) -> Cells:
        """The captured balls that leave the board: from the top down, each on which nothing is left resting."""
        left = filled
        while captured:
            cell = highest(captured)
            left ^= 0 if self._board.above[cell] & left else bit(cell)
            captured ^= bit(cell)
        return filled ^ left
