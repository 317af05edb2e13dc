"""What the solver needs to know of Spire: a key that mirror images share, and which moves to try first."""

from collections.abc import Mapping

from spline_engine.tables.layout import grid_symmetries
from spline_engine.tables.memory import allocate
from spline_rules.geometry import Geometry

from .board import SYMMETRIES
from .heuristics import set_weights
from .native import Flag, Int, IntArray, Void, Weight, Word, WordArray, cfunc, final, inline, ints_in, lowest, popcount
from .spire import NEXT_LEVEL, SpireNode, squares_with_any, squares_with_two

BASE_CENTRE = 0x660
NO_KEY = 0xFFFFFFFFFFFFFFFF
SURE_SUCCESS = 1024
FEWEST_CELLS_TO_KEEP = 7
# In a key, a square goes by the cell on top of it. The 14 such cells move up to lie just above the pyramid's 30.
SHIFT_OF_TOPS = 14


@final
class SpireGuide:
    _memory: object
    _images: IntArray
    """By byte of the grid, then its value, then symmetry: the image, with cells in the rules' own order."""
    _safe: Weight
    _exposed: Weight
    _safe_later: Weight
    _exposed_later: Weight
    _their_safe: Weight
    _their_exposed: Weight
    _their_exposed_later: Weight
    _their_cells: Weight
    _red_cells: Weight
    _their_moves: Weight
    _shared_later: Weight
    _shared_without_red: Weight
    _red_later: Weight
    _their_centre: Weight
    _crowding: Weight
    _their_crowding: Weight
    _history: Weight

    def __init__(self, geometry: Geometry, weights: Mapping[str, int]) -> None:
        self._memory = memory = allocate(4 * SYMMETRIES * 8 * 256)
        self._images = ints_in(memory)
        for symmetry, images in enumerate(grid_symmetries(geometry)):
            for place, image in images.items():
                self._tabulate(symmetry, place, 1 << image)
        set_weights(self, weights)

    @cfunc
    def _tabulate(self, symmetry: Int, place: Int, image: Int) -> Void:
        for value in range(256):
            if value >> place % 8 & 1:
                self._images[SYMMETRIES * (256 * (place // 8) + value) + symmetry] |= image

    @cfunc
    def rank(self, node: SpireNode, successes: Int) -> Int:
        """How likely the move that led to `node` is to have a small proof of its win, given how it has fared so far.

        A cell that only one side may use is *safe* if red is barred from it too, and otherwise *exposed*.
        """
        mine, theirs, red, now = node.other, node.own, node.red, node.playable
        only_mine, only_theirs, shared = mine & ~theirs, theirs & ~mine, mine & theirs
        return self._history * successes + SURE_SUCCESS * (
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
    def is_worth_keeping(self, node: SpireNode) -> Flag:
        """Whether a position has enough play left to be cheaper to look up than to solve again."""
        return popcount(node.live()) >= FEWEST_CELLS_TO_KEEP

    @cfunc
    def write_key(self, node: SpireNode, keys: WordArray, at: Int) -> Void:
        """Write a word of 56 bits for each colour, in the least of the eight images."""
        symmetries = self._symmetries_to_try(node.own ^ node.other ^ node.red)
        keys[at] = NO_KEY
        while symmetries:
            symmetry = lowest(symmetries)
            own = self._image_of_colour(node.own, node.own_squares, symmetry)
            other = self._image_of_colour(node.other, node.other_squares, symmetry)
            red = self._image_of_colour(node.red, node.red_squares, symmetry)
            if precedes(own, other, red, keys, at):
                keys[at], keys[at + 1], keys[at + 2] = own, other, red
            symmetries &= symmetries - 1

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

    @inline
    def _image_of_colour(self, cells: Word, squares: Word, symmetry: Int) -> Word:
        """The image of a colour's cells, and of its squares in which a second ball could still bar a third."""
        tops = (squares & (squares_with_two(cells) | squares_with_any(cells) & cells >> NEXT_LEVEL)) << NEXT_LEVEL
        image = self._image_of_base(cells, symmetry) | self._image_above_base(cells, symmetry)
        return image | self._image_above_base(tops, symmetry) << SHIFT_OF_TOPS

    @inline
    def _image_of_base(self, cells: Word, symmetry: Int) -> Word:
        return self._image_of_byte(cells, 0, symmetry) | self._image_of_byte(cells, 1, symmetry)

    @inline
    def _image_above_base(self, cells: Word, symmetry: Int) -> Word:
        second_level = self._image_of_byte(cells, 2, symmetry) | self._image_of_byte(cells, 3, symmetry)
        return second_level | self._image_of_byte(cells, 4, symmetry) | self._image_of_byte(cells, 6, symmetry)

    @inline
    def _image_of_byte(self, cells: Word, byte: Int, symmetry: Int) -> Word:
        return self._images[SYMMETRIES * (256 * byte + (cells >> 8 * byte & 255)) + symmetry]


@inline
def precedes(first: Word, second: Word, third: Word, keys: WordArray, at: Int) -> Flag:
    if first != keys[at]:
        return first < keys[at]
    return second < keys[at + 1] if second != keys[at + 1] else third < keys[at + 2]
