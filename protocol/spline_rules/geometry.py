"""The shape of a pyramid. A set of cells is an int with one bit per cell, in cell order."""

from collections.abc import Iterator
from functools import cached_property

SIZES = (3, 4, 5, 6)
FILES = "abcdef"


def indices(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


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

    @cached_property
    def above(self) -> tuple[int, ...]:
        """For each cell, the cells that rest on it."""
        return tuple(
            sum(1 << upper for upper, platform in enumerate(self.below) if platform >> cell & 1)
            for cell in range(len(self.names))
        )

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
        empty = ~filled
        return sum(1 << cell for cell, platform in enumerate(self.below) if not platform & empty) & empty

    def cell_names(self, cells: int) -> tuple[str, ...]:
        return tuple(self.names[cell] for cell in indices(cells))

    def cells_in(self, text: str) -> list[str]:
        """The cells that a move names, in its order."""
        pieces = (text[start : start + 3].lower() for start in range(len(text) - 2))
        return [piece for piece in pieces if piece in self.index]

    def _platform(self, level: int, rank: int, file: int) -> int:
        if level == 0:
            return 0
        return sum(1 << self.cell_at(level - 1, rank + up, file + right) for up in (0, 1) for right in (0, 1))

    def _lines_of_level(self, level: int) -> Iterator[int]:
        side = range(self.size - level)
        for fixed in side:
            yield sum(1 << self.cell_at(level, fixed, step) for step in side)
            yield sum(1 << self.cell_at(level, step, fixed) for step in side)
        yield sum(1 << self.cell_at(level, step, step) for step in side)
        yield sum(1 << self.cell_at(level, step, side[-1] - step) for step in side)

    def _image(self, level: int, rank: int, file: int, symmetry: int) -> int:
        last = self.size - level - 1
        if symmetry & 1:
            rank = last - rank
        if symmetry & 2:
            file = last - file
        if symmetry & 4:
            rank, file = file, rank
        return self.cell_at(level, rank, file)
