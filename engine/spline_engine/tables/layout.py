"""The geometry of a pyramid as lists, each by cell or by line and as long as the kernel's arrays."""

from collections.abc import Iterable

from spline_rules.geometry import Geometry

ARRAY_LENGTH = 128


def padded(values: Iterable[int]) -> list[int]:
    items = list(values)
    return items + [0] * (ARRAY_LENGTH - len(items))


class Layout:
    def __init__(self, geometry: Geometry) -> None:
        cells = range(len(geometry.names))
        self.geometry = geometry
        self.side = padded(geometry.size - level for level, _, _ in geometry.coordinates)
        self.above = padded(geometry.above)
        self.below = padded(geometry.below)
        self.line_cells = padded(geometry.lines)
        self.line_length = padded(line.bit_count() for line in geometry.lines)
        self.lines_through = padded(map(self._lines_through, cells))
        self.corners_in_rank = padded(self._corners(cell, ranks_back=0) for cell in cells)
        self.corners_in_rank_before = padded(self._corners(cell, ranks_back=1) for cell in cells)
        self.step_up = padded((geometry.size - level) ** 2 - rank for level, rank, _ in geometry.coordinates)

    def _lines_through(self, cell: int) -> int:
        return sum(1 << index for index, line in enumerate(self.geometry.lines) if line >> cell & 1)

    def _corners(self, cell: int, ranks_back: int) -> int:
        """The first corners, in one rank, of the platforms that a cell is part of."""
        level, rank, file = self.geometry.coordinates[cell]
        inside = range(self.geometry.size - level - 1)
        files = [corner for corner in (file - 1, file) if corner in inside and rank - ranks_back in inside]
        return sum(1 << self.geometry.cell_at(level, rank - ranks_back, corner) for corner in files)


def inverse_symmetries(geometry: Geometry) -> list[int]:
    """For each symmetry, the one that undoes it."""
    images = geometry.symmetries
    return padded(images.index(tuple(sorted(range(len(image)), key=image.__getitem__))) for image in images)
