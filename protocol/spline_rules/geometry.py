"""The shape of a pyramid. A set of cells is an int with one bit per cell, in cell order.

A loop over the cells is slow in Python, and a table of every set of cells would be far too large. So `Labels` and
`SquareRule` cut a set into a few parts, and look each part up. Their tables fill as they are used.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

SIZES = (3, 4, 5, 6)
FILES = "abcdef"
MOST_KEYS = 1 << 15
MOST_CELLS_IN_A_PART = 12


def indices(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


class Table(dict[Key, Value]):
    """The results of a function, each computed when it is first looked up."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MOST_KEYS:
            self.clear()
        value = self[key] = self._function(key)
        return value

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts empty, so that a pickled position stays small."""
        return Table, (self._function,)


class Labels(Generic[Value]):
    """A label for each cell, such as its name or its number."""

    def __init__(self, labels: Sequence[Value]) -> None:
        self._first, self._second = Table(partial(_select, labels[:8])), Table(partial(_select, labels[8:16]))
        # The 14 cells above a 4x4 base take few patterns. A larger board is cut up further.
        rest = labels[16:]
        self._rest = Table(partial(_select, rest)) if len(rest) <= 14 else Labels(rest)

    def of(self, cells: int) -> list[Value]:
        """The labels of a set of cells, in cell order."""
        if cells > 0xFFFF:
            return [*self._first[cells & 0xFF], *self._second[cells >> 8 & 0xFF], *self._rest[cells >> 16]]
        return self._first[cells & 0xFF] + self._second[cells >> 8]

    __getitem__ = of
    """This lets one `Labels` stand in for a table of another."""


def _select(labels: Sequence[Value], cells: int) -> list[Value]:
    return [labels[cell] for cell in indices(cells)]


class SquareRule:
    """Marks some cells for each 2x2 square that holds `least` or more balls of a set. `marks` has them by square."""

    def __init__(self, least: int, marks: Mapping[int, int]) -> None:
        # Each square lies wholly in one of the parts.
        parts: list[tuple[int, dict[int, int]]] = []
        for square in marks:
            fits = parts and (parts[-1][0] | square).bit_count() <= MOST_CELLS_IN_A_PART
            cells, its_marks = parts.pop() if fits else (0, {})
            parts.append((cells | square, its_marks | {square: marks[square]}))
        self._tables = [(cells, Table(partial(self._marked_by_part, least, its_marks))) for cells, its_marks in parts]

    def marked_by(self, balls: int) -> int:
        marked = 0
        for part, table in self._tables:
            marked |= table[balls & part]
        return marked

    @staticmethod
    def _marked_by_part(least: int, marks: Mapping[int, int], balls: int) -> int:
        marked = 0
        for square, cells in marks.items():
            if (square & balls).bit_count() >= least:
                marked |= cells
        return marked


class Geometry:
    """Cells are numbered by level, then rank, then file; all three count from 0 here."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.coordinates = tuple(
            (level, rank, file) for level in range(size) for rank in range(size - level) for file in range(size - level)
        )
        self._index_at = {place: index for index, place in enumerate(self.coordinates)}
        self.names = tuple(f"{level + 1}{FILES[file]}{rank + 1}" for level, rank, file in self.coordinates)
        self.index = {name: index for index, name in enumerate(self.names)}
        self.below = tuple(self._platform(*place) for place in self.coordinates)
        self.lines = tuple(line for level in range(size - 1) for line in self._lines_of_level(level))
        self.base = (1 << size**2) - 1
        self.tops = {platform: 1 << cell for cell, platform in enumerate(self.below) if platform}
        """The cell that rests on each 2x2 square."""
        self._supported = SquareRule(4, self.tops)
        self.lines_through = Table(self._lines_through)
        self.list_cells = Labels(range(len(self.names))).of
        """The numbers of a set of cells, as a new list."""
        self.list_names = Labels(self.names).of
        """The names of a set of cells, as a new list."""

    @cached_property
    def above(self) -> tuple[int, ...]:
        """For each cell, the cells that rest on it."""
        above = [0] * len(self.names)
        for platform, top in self.tops.items():
            for cell in indices(platform):
                above[cell] |= top
        return tuple(above)

    @cached_property
    def squares(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the 2x2 squares that it is part of."""
        return tuple(tuple(self.below[upper] for upper in indices(resting)) for resting in self.above)

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """The eight turns and reflections of the board, each as the image of every cell. The identity is first."""
        return tuple(tuple(self._image(*place, symmetry) for place in self.coordinates) for symmetry in range(8))

    def cell_at(self, level: int, rank: int, file: int) -> int:
        return self._index_at[level, rank, file]

    def playable(self, filled: int) -> int:
        """The empty cells on the base or on a full platform."""
        return (self.base | self._supported.marked_by(filled)) & ~filled

    def cell_names(self, cells: int) -> tuple[str, ...]:
        return tuple(self.list_names(cells))

    def cells_in(self, text: str) -> list[str]:
        """The cells that a move names, in its order."""
        pieces = (text[start : start + 3].lower() for start in range(len(text) - 2))
        return [piece for piece in pieces if piece in self.index]

    def _platform(self, level: int, rank: int, file: int) -> int:
        if level == 0:
            return 0
        side_below = self.size - level + 1
        return (0b11 | 0b11 << side_below) << self.cell_at(level - 1, rank, file)

    def _lines_of_level(self, level: int) -> Iterator[int]:
        side, first = self.size - level, self.cell_at(level, 0, 0)
        row, column, diagonal, other_diagonal = (
            sum([1 << first + step * stride for step in range(side)]) for stride in (1, side, side + 1, side - 1)
        )
        for fixed in range(side):
            yield row << fixed * side
            yield column << fixed
        yield diagonal
        yield other_diagonal << side - 1

    def _lines_through(self, cell: int) -> list[int]:
        return [line for line in self.lines if line >> cell & 1]

    def _image(self, level: int, rank: int, file: int, symmetry: int) -> int:
        last = self.size - level - 1
        if symmetry & 1:
            rank = last - rank
        if symmetry & 2:
            file = last - file
        if symmetry & 4:
            rank, file = file, rank
        return self.cell_at(level, rank, file)
