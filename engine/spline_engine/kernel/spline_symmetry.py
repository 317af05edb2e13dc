"""The eight symmetries of the board, so that Spline's solver proves only one of eight mirror images."""

from spline_engine.tables.layout import inverse_symmetries
from spline_engine.tables.memory import allocate
from spline_rules.geometry import Geometry

from .board import SYMMETRIES, Board
from .native import (
    Cells,
    CellsArray,
    Int,
    Ints128,
    Lines,
    Void,
    WordArray,
    bit,
    cells_in,
    cfunc,
    final,
    inline,
    lowest,
    words_in,
)

SYMMETRY_BITS = 3


@final
class Symmetry:
    """Follows a search down the tree with all eight images of the filled cells.

    A *shape* is the least of the images, followed by three bits that name the symmetry that gave it.
    """

    _memory: list[object]
    _cell_images: CellsArray
    """By cell, then symmetry; already shifted to make room for the symmetry."""
    _shapes: CellsArray
    """By the number of balls, then symmetry."""
    _line_images: WordArray
    """By symmetry, then byte of a set of lines, then value of that byte."""
    _line_bytes: Int
    _inverse: Ints128

    def __init__(self, board: Board, geometry: Geometry) -> None:
        cell_images, shapes = allocate(128 * SYMMETRIES * 16), allocate(128 * SYMMETRIES * 16)
        line_images = allocate(SYMMETRIES * 8 * 256 * 8)
        self._memory = [cell_images, shapes, line_images]
        self._cell_images, self._shapes = cells_in(cell_images, 16), cells_in(shapes, 16)
        self._line_images = words_in(line_images)
        self._line_bytes = (board.line_count + 7) // 8
        images = geometry.symmetries
        self._inverse = inverse_symmetries(geometry)
        for symmetry in range(SYMMETRIES):
            for cell in range(board.cell_count):
                self._cell_images[SYMMETRIES * cell + symmetry] = bit(images[symmetry][cell]) << SYMMETRY_BITS
            self._tabulate_lines(board, symmetry)

    @cfunc
    def _tabulate_lines(self, board: Board, symmetry: Int) -> Void:
        for line in range(board.line_count):
            image = self._image(board.line_cells[line], symmetry) >> SYMMETRY_BITS
            # Two cells lie on one line at most.
            member = board.lines_through[lowest(image)] & board.lines_through[lowest(image & (image - 1))]
            table = 256 * (8 * symmetry + line // 8)
            value = 1 << line % 8
            for lower_bits in range(value):
                self._line_images[table + value + lower_bits] = self._line_images[table + lower_bits] | member

    @cfunc
    def _image(self, cells: Cells, symmetry: Int) -> Cells:
        image: Cells = 0
        while cells:
            image |= self._cell_images[SYMMETRIES * lowest(cells) + symmetry]
            cells &= cells - 1
        return image

    @cfunc
    def start(self, balls: Int, filled: Cells) -> Cells:
        """Take up a new root, and return its shape."""
        least = filled << SYMMETRY_BITS
        for symmetry in range(SYMMETRIES):
            shape = self._image(filled, symmetry) | symmetry
            self._shapes[SYMMETRIES * balls + symmetry] = shape
            least = min(least, shape)
        return least

    @inline
    def follow(self, balls: Int, cell: Int) -> Cells:
        """Follow a move from the position with so many balls, and return the new shape."""
        for symmetry in range(SYMMETRIES):
            at = SYMMETRIES * balls + symmetry
            self._shapes[at + SYMMETRIES] = self._shapes[at] | self._cell_images[SYMMETRIES * cell + symmetry]
        return self.shape_after(balls, cell)

    @inline
    def shape_after(self, balls: Int, cell: Int) -> Cells:
        least = self._shapes[SYMMETRIES * balls] | self._cell_images[SYMMETRIES * cell]
        for symmetry in range(1, SYMMETRIES):
            shape = self._shapes[SYMMETRIES * balls + symmetry] | self._cell_images[SYMMETRIES * cell + symmetry]
            least = min(least, shape)
        return least

    @inline
    def to_shape(self, lines: Lines, shape: Cells) -> Lines:
        """Turn a set of lines the way that the board was turned to give a shape."""
        return self._turn(lines, shape & (SYMMETRIES - 1))

    @inline
    def from_shape(self, lines: Lines, shape: Cells) -> Lines:
        return self._turn(lines, self._inverse[shape & (SYMMETRIES - 1)])

    @inline
    def _turn(self, lines: Lines, symmetry: Int) -> Lines:
        image: Lines = 0
        for byte in range(self._line_bytes):
            image |= self._line_images[256 * (8 * symmetry + byte) + (lines >> 8 * byte & 255)]
        return image
