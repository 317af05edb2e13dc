"""Numbers and names for what the evaluations see.

A pattern is a number: the first pattern of a cell or line, plus a code for its state. Mirror images share patterns.
A pattern is worth the sum of the weights of its named terms, and a name means the same on every size of board.
"""

from collections.abc import Callable, Mapping

from spline_rules.geometry import Geometry, indices

from .layout import padded

Weights = Mapping[str, tuple[int, int]]
Terms = dict[int, tuple[str, ...]]
Describe = Callable[[int, str], Terms]
"""From the side of a level and a place on it, to the terms of each state."""


class Patterns:
    """The patterns of one board, and their terms. Pattern 0 stands for having the move."""

    def __init__(self, geometry: Geometry, cell_states: Describe, line_states: Describe) -> None:
        self.terms: Terms = {0: (f"size {geometry.size} turn",)}
        self._central: set[int] = set()
        cells = [_cell_place(geometry, cell) for cell in range(len(geometry.names))]
        self.first_of_cell = self._add(cells, cell_states)
        self._first_for_lines = max(self.terms) + 1
        self.first_of_line = self._add([_line_place(geometry, line) for line in geometry.lines], line_states)

    def worths(self, weights: Weights, centre_bonus: int, line_weight: float) -> list[int]:
        """The worth of every pattern, in each of its two roles."""
        worths = [0] * 2 * (max(self.terms) + 1)
        for pattern, names in self.terms.items():
            scale = line_weight if pattern >= self._first_for_lines else 1
            bonus = centre_bonus if pattern in self._central else 0
            first = second = 0
            for name in names:
                weight = weights.get(name, (0, 0))
                first, second = first + weight[0], second + weight[1]
            worths[2 * pattern : 2 * pattern + 2] = round(scale * first) + bonus, round(scale * second) + bonus
        return worths

    def _add(self, places: list[tuple[int, str]], describe: Describe) -> list[int]:
        firsts = {}
        for side, place in sorted(set(places)):
            first = firsts[side, place] = max(self.terms) + 1
            terms = {first + state: names for state, names in describe(side, place).items()}
            self.terms.update(terms)
            if not place.startswith(("cell 0", "row 0")):
                self._central.update(pattern for pattern, names in terms.items() if names)
        return padded(firsts[place] for place in places)


def spline_patterns(geometry: Geometry) -> Patterns:
    return Patterns(geometry, _threat, _open_line)


def spline_plus_patterns(geometry: Geometry) -> Patterns:
    return Patterns(geometry, _ball, _contested_line)


def _threat(side: int, place: str) -> Terms:
    return {0: (f"side {side} {place} threat",)}


def _open_line(side: int, place: str) -> Terms:
    return {
        8 * gaps + unplayable: (f"side {side} {place} gaps {gaps}", f"side {side} gaps {gaps} unplayable {unplayable}")
        for gaps in range(1, side + 1)
        for unplayable in range(gaps + 1)
    }


def _ball(side: int, place: str) -> Terms:
    return {load: (f"side {side} {place} {state}",) for load, state in enumerate(("free", "loaded", "pinned"))}


def _contested_line(side: int, place: str) -> Terms:
    """The terms of a line in Spline+. It counts only for the side that has more balls in it."""
    terms: Terms = {}
    for own in range(side + 1):
        for other in range(side + 1 - own):
            for playable in range(side + 1 - own - other):
                balls = f"balls {own}:{other}"
                names = f"side {side} {place} {balls}", f"side {side} {balls} playable {playable}"
                terms[25 * own + 5 * other + playable] = names if own > other else ()
    return terms


def _cell_place(geometry: Geometry, cell: int) -> tuple[int, str]:
    """The side of a cell's level, and its distances from the two nearest edges."""
    level, rank, file = geometry.coordinates[cell]
    side = geometry.size - level
    near, far = sorted((min(rank, side - 1 - rank), min(file, side - 1 - file)))
    return side, f"cell {near},{far}"


def _line_place(geometry: Geometry, line: int) -> tuple[int, str]:
    """The side of a line's level, and its distance from the edge."""
    (_, rank, file), (_, next_rank, next_file), *_ = (geometry.coordinates[cell] for cell in indices(line))
    side = line.bit_count()
    if rank != next_rank and file != next_file:
        return side, "diagonal"
    offset = rank if rank == next_rank else file
    return side, f"row {min(offset, side - 1 - offset)}"
