"""The geometry of a pyramid as lists, each by cell or by line and as long as the kernel's arrays."""

from collections.abc import Callable, Iterable

from spline_rules.geometry import Geometry, indices

ARRAY_LENGTH = 128


def padded(values: Iterable[int]) -> list[int]:
    items = list(values)
    return items + [0] * (ARRAY_LENGTH - len(items))


def cells_where(geometry: Geometry, holds: Callable[[int, int, int], bool]) -> int:
    """The cells whose level, rank and file pass a test."""
    return sum(1 << cell for cell, place in enumerate(geometry.coordinates) if holds(*place))


def cells_beside(geometry: Geometry) -> list[int]:
    """For each cell, its neighbours in its own rank and file."""
    return _cells_at_steps(geometry, [(0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0)])


def cells_beneath(geometry: Geometry) -> list[int]:
    """For each cell, the one straight under it, two levels down."""
    return _cells_at_steps(geometry, [(-2, 1, 1)])


def _cells_at_steps(geometry: Geometry, steps: list[tuple[int, int, int]]) -> list[int]:
    bits = {place: 1 << cell for cell, place in enumerate(geometry.coordinates)}
    return padded(
        sum(bits.get((level + up, rank + back, file + right), 0) for up, back, right in steps)
        for level, rank, file in geometry.coordinates
    )


def inverse_symmetries(geometry: Geometry) -> list[int]:
    """For each symmetry, the one that undoes it."""
    images = geometry.symmetries
    return padded(images.index(tuple(sorted(range(len(image)), key=image.__getitem__))) for image in images)


def grid_place(geometry: Geometry, cell: int) -> int:
    """A cell's bit on a grid that gives every level of the 4×4 pyramid four ranks of four files."""
    level, rank, file = geometry.coordinates[cell]
    return 16 * level + 4 * rank + file


def on_grid(geometry: Geometry, cells: int) -> int:
    return sum(1 << grid_place(geometry, cell) for cell in indices(cells))


def grid_symmetries(geometry: Geometry) -> list[dict[int, int]]:
    """For each symmetry, the cell to which it takes each place of the grid."""
    return [{grid_place(geometry, cell): to for cell, to in enumerate(images)} for images in geometry.symmetries]
