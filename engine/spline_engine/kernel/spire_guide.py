"""What the solver needs to know of Spire: a key that mirror images share, and which moves to try first."""

from collections.abc import Mapping

from spline_engine.tables.layout import grid_symmetries
from spline_engine.tables.memory import allocate
from spline_rules.geometry import Geometry

from .board import SYMMETRIES
from .guided_solver import NO_KEY, Guide
from .native import Flag, Int, IntArray, Void, Word, WordArray, cclass, cfunc, final, inline, ints_in, lowest, popcount
from .node import Node
from .spire import NEXT_LEVEL, SpireNode, squares_with_any, squares_with_two

BASE_CENTRE = 0x660
FEWEST_CELLS_TO_KEEP = 7
# In a key, a square goes by the cell on top of it. The 14 such cells move up to lie just above the pyramid's 30.
SHIFT_OF_TOPS = 14


@final
@cclass
class SpireGuide(Guide):
    _memory: object
    _images: IntArray
    """By byte of the grid, then its value, then symmetry: the image, with cells in the rules' own order."""
    _safe: Int
    _exposed: Int
    _safe_later: Int
    _exposed_later: Int
    _their_safe: Int
    _their_exposed: Int
    _their_exposed_later: Int
    _their_cells: Int
    _red_cells: Int
    _their_moves: Int
    _shared_later: Int
    _shared_without_red: Int
    _red_later: Int
    _their_centre: Int
    _crowding: Int
    _their_crowding: Int

    def __init__(self, geometry: Geometry, weights: Mapping[str, int]) -> None:
        self._memory = memory = allocate(4 * SYMMETRIES * 8 * 256)
        self._images = ints_in(memory)
        for symmetry, images in enumerate(grid_symmetries(geometry)):
            for place, image in images.items():
                self._tabulate(symmetry, place, 1 << image)
        self.history_weight = weights["history"]
        self._safe = weights["safe"]
        self._exposed = weights["exposed"]
        self._safe_later = weights["safe later"]
        self._exposed_later = weights["exposed later"]
        self._their_safe = weights["their safe"]
        self._their_exposed = weights["their exposed"]
        self._their_exposed_later = weights["their exposed later"]
        self._their_cells = weights["their cells"]
        self._red_cells = weights["red cells"]
        self._their_moves = weights["their moves"]
        self._shared_later = weights["shared later"]
        self._shared_without_red = weights["shared without red"]
        self._red_later = weights["red later"]
        self._their_centre = weights["their centre"]
        self._crowding = weights["crowding"]
        self._their_crowding = weights["their crowding"]

    @cfunc
    def _tabulate(self, symmetry: Int, place: Int, image: Int) -> Void:
        for value in range(256):
            if value >> place % 8 & 1:
                self._images[SYMMETRIES * (256 * (place // 8) + value) + symmetry] |= image

    @cfunc
    def rank(self, child: Node) -> Int:
        """A cell that only one side may use is *safe* if red is barred from it too, and otherwise *exposed*."""
        node: SpireNode = child  # type: ignore[assignment]
        mine, theirs, red, now = node.other, node.own, node.red, node.playable
        only_mine, only_theirs, shared = mine & ~theirs, theirs & ~mine, mine & theirs
        return (
            self._safe * popcount(only_mine & now & ~red)
            + self._exposed * popcount(only_mine & now & red)
            + self._safe_later * popcount(only_mine & ~now & ~red)
            + self._exposed_later * popcount(only_mine & ~now & red)
            + self._their_safe * popcount(only_theirs & now & ~red)
            + self._their_exposed * popcount(only_theirs & now & red)
            + self._their_exposed_later * popcount(only_theirs & ~now & red)
            + self._their_cells * popcount(theirs & now)
            + self._red_cells * popcount(red & now)
            + self._their_moves * (popcount(theirs & now) * popcount(red & now) >> 2)
            + self._shared_later * popcount(shared & ~now)
            + self._shared_without_red * popcount(shared & now & ~red)
            + self._red_later * popcount(red & ~now)
            + self._their_centre * popcount(theirs & BASE_CENTRE)
            + self._crowding * popcount(mine & node.other_squares << NEXT_LEVEL)
            + self._their_crowding * popcount(node.own_squares & squares_with_two(theirs))
        )

    @cfunc
    def is_worth_keeping(self, node: Node) -> Flag:
        spire: SpireNode = node  # type: ignore[assignment]
        return popcount(spire.live()) >= FEWEST_CELLS_TO_KEEP

    @cfunc
    def write_key(self, node: Node, keys: WordArray, at: Int) -> Void:
        """A word for each colour, in the least of the eight images."""
        spire: SpireNode = node  # type: ignore[assignment]
        symmetries = self._symmetries_to_try(spire.own ^ spire.other ^ spire.red)
        keys[at] = NO_KEY
        while symmetries:
            symmetry = lowest(symmetries)
            own = self._image_of_colour(spire.own, spire.own_squares, symmetry)
            other = self._image_of_colour(spire.other, spire.other_squares, symmetry)
            red = self._image_of_colour(spire.red, spire.red_squares, symmetry)
            if precedes(own, other, red, keys, at):
                keys[at], keys[at + 1], keys[at + 2] = own, other, red
            symmetries &= symmetries - 1

    @cfunc
    @inline
    def _symmetries_to_try(self, cells: Word) -> Word:
        """Those that give the least image of one set of cells. Usually there is only one."""
        least: Word = NO_KEY
        symmetries: Word = 0
        for symmetry in range(SYMMETRIES):
            image = self._image_of_base(cells, symmetry) | self._image_above_base(cells, symmetry)
            symmetries = symmetries * (image >= least) | (image <= least) << symmetry
            least = min(least, image)
        return symmetries

    @cfunc
    @inline
    def _image_of_colour(self, cells: Word, squares: Word, symmetry: Int) -> Word:
        """A ball in a square matters only while a second one there could bar a third, in the square or on it."""
        tops = (squares & (squares_with_two(cells) | squares_with_any(cells) & cells >> NEXT_LEVEL)) << NEXT_LEVEL
        image = self._image_of_base(cells, symmetry) | self._image_above_base(cells, symmetry)
        return image | self._image_above_base(tops, symmetry) << SHIFT_OF_TOPS

    @cfunc
    @inline
    def _image_of_base(self, cells: Word, symmetry: Int) -> Word:
        return self._image_of_byte(cells, 0, symmetry) | self._image_of_byte(cells, 1, symmetry)

    @cfunc
    @inline
    def _image_above_base(self, cells: Word, symmetry: Int) -> Word:
        second_level = self._image_of_byte(cells, 2, symmetry) | self._image_of_byte(cells, 3, symmetry)
        return second_level | self._image_of_byte(cells, 4, symmetry) | self._image_of_byte(cells, 6, symmetry)

    @cfunc
    @inline
    def _image_of_byte(self, cells: Word, byte: Int, symmetry: Int) -> Word:
        return self._images[SYMMETRIES * (256 * byte + (cells >> 8 * byte & 255)) + symmetry]


@cfunc
@inline
def precedes(first: Word, second: Word, third: Word, keys: WordArray, at: Int) -> Flag:
    if first != keys[at]:
        return first < keys[at]
    return second < keys[at + 1] if second != keys[at + 1] else third < keys[at + 2]
