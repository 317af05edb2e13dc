"""Chooses one round of a Swiss. The bye is an imaginary last entrant, so a second bye is a rematch like any other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

Places = tuple[int, int]


class Contender(NamedTuple):
    seed: int
    name: str
    points: float
    met: Counter[str | None]
    """How often it has met each opponent. None is the bye."""


def pair_round(table: list[Contender], total_rounds: int) -> list[tuple[Contender, Contender]]:
    """Pair the entrants, who come best first."""
    field = len(table) + len(table) % 2
    costs = {places: _cost(table, *places) for places in combinations(range(field), 2)}
    if 2 * total_rounds <= field:
        # Each has at least half the field still to meet, so a round without a rematch exists (Dirac's theorem).
        chosen = _cheapest_matching(costs)
    else:
        # Free pairing could leave a later round with no way to avoid a rematch. The rounds of a round robin cannot.
        by_seed = [*sorted(range(len(table)), key=lambda place: table[place].seed), len(table)][:field]
        chosen = min(_round_robin(by_seed), key=lambda pairs: sum(costs[places] for places in pairs))
    return [(table[upper], table[lower]) for upper, lower in chosen if lower < len(table)]


def _cost(table: list[Contender], upper: int, lower: int) -> int:
    """Each fault outweighs any amount of those after it."""
    if lower == len(table):
        faults = [table[upper].met[None], len(table) - upper, 0, 0]
    else:
        level = [place for place, entrant in enumerate(table) if entrant.points == table[upper].points]
        half_points_apart = round(2 * (table[upper].points - table[lower].points))
        off_the_fold = lower - upper - len(level) // 2  # The top half of a level group meets its bottom half.
        faults = [table[upper].met[table[lower].name], 0, half_points_apart**2, off_the_fold**2]
    return sum(fault << 32 * rank for rank, fault in enumerate(reversed(faults)))


def _cheapest_matching(costs: dict[Places, int]) -> list[Places]:
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*places, cost) for places, cost in costs.items())
    return _in_order(networkx.min_weight_matching(graph))


def _round_robin(places: list[int]) -> Iterator[list[Places]]:
    pivot, *circle = places
    for turn in range(len(circle)):
        seats = [pivot, *circle[turn:], *circle[:turn]]
        yield _in_order((seats[seat], seats[-1 - seat]) for seat in range(len(seats) // 2))


def _in_order(pairs: Iterable[Places]) -> list[Places]:
    return sorted((min(pair), max(pair)) for pair in pairs)
