"""Chooses one round of a Swiss. The bye is an imaginary last engine, so a second bye is a rematch like any other."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, combinations, groupby, pairwise
from typing import NamedTuple

SMALLEST_BLOCK = 40

Places = tuple[int, int]
Cost = Callable[[int, int], int]


class Player(NamedTuple):
    seed: int
    name: str
    points: float
    met: Counter[str | None]
    """How often it has met each opponent. None is the bye."""


def pair_round(table: list[Player], total_rounds: int, in_blocks: bool = True) -> list[tuple[Player, Player]]:
    """Pair the engines, who come best first."""
    field = len(table) + len(table) % 2
    cost = partial(_cost, table, Counter(player.points for player in table))
    if 2 * total_rounds <= field:
        # Each has at least half the field still to meet, so a round without a rematch exists (Dirac's theorem).
        blocks = _blocks(table, cost, max(SMALLEST_BLOCK, 2 * total_rounds) if in_blocks else field)
        chosen = _in_order(pair for block in blocks for pair in _cheapest_matching(block, cost))
    else:
        # Free pairing could leave a later round with no way to avoid a rematch. The rounds of a round robin cannot.
        by_seed = [*sorted(range(len(table)), key=lambda place: table[place].seed), len(table)][:field]
        chosen = min(_round_robin(by_seed), key=lambda pairs: sum(cost(*places) for places in pairs))
    return [(table[upper], table[lower]) for upper, lower in chosen if lower < len(table)]


def _cost(table: list[Player], on_points: Counter[float], upper: int, lower: int) -> int:
    """How bad it is to pair these two places. Each fault outweighs any amount of those after it."""
    if lower == len(table):
        faults = [table[upper].met[None], len(table) - upper, 0, 0]
    else:
        half_points_apart = round(2 * (table[upper].points - table[lower].points))
        # The top half of a level group meets its bottom half.
        off_the_fold = lower - upper - on_points[table[upper].points] // 2
        faults = [table[upper].met[table[lower].name], 0, half_points_apart**2, off_the_fold**2]
    return sum(fault << 32 * rank for rank, fault in enumerate(reversed(faults)))


def _blocks(table: list[Player], cost: Cost, smallest: int) -> list[list[int]]:
    """Split a large field, as the time to match one grows with the cube of its size.

    It is first paired with no regard to rematches, and each block takes a stretch of those pairs. A block is large
    enough for Dirac's theorem to hold within it.
    """
    places = list(range(len(table)))
    bye: list[Places] = []
    if len(table) % 2:
        bye = [(places.pop(min(places, key=lambda place: cost(place, len(table)))), len(table))]
    pairs: list[Places] = []
    group: list[int] = []
    for _, level in groupby(places, key=lambda place: table[place].points):
        group += level
        half = len(group) // 2
        pairs += zip(group[:half], group[half : 2 * half], strict=True)
        group = group[2 * half :]
    pairs += bye
    count = max(1, 2 * len(pairs) // smallest)
    stretches = pairwise(len(pairs) * number // count for number in range(count + 1))
    return [sorted(chain.from_iterable(pairs[start:end])) for start, end in stretches]


def _cheapest_matching(places: list[int], cost: Cost) -> list[Places]:
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost(*pair)) for pair in combinations(places, 2))
    return _in_order(networkx.min_weight_matching(graph))


def _round_robin(places: list[int]) -> Iterator[list[Places]]:
    pivot, *circle = places
    for turn in range(len(circle)):
        seats = [pivot, *circle[turn:], *circle[:turn]]
        yield _in_order((seats[seat], seats[-1 - seat]) for seat in range(len(seats) // 2))


def _in_order(pairs: Iterable[Places]) -> list[Places]:
    return sorted((min(pair), max(pair)) for pair in pairs)
