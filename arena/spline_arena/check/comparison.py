"""Finds a short game on which an engine and the referee disagree."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, product, zip_longest
from time import monotonic

from spline_rules import RulesError

from ..model.variation import Variation
from .conversation import SECONDS_FOR_A_CHECK, Failed

Difference = Callable[[Variation], str | None]
"""Asks the engine about a position, and says how its answer differs from the referee's, if it does."""


def compare(samples: Sequence[Variation], difference: Difference, hint: str) -> int:
    """Return how many samples agreed. If one does not, fail with the shortest game that can be made of it."""
    deadline = monotonic() + SECONDS_FOR_A_CHECK
    # In this order most positions go on from the one before, so the engine need not replay the whole game.
    for compared, sample in enumerate(sorted(samples, key=lambda sample: sample.moves)):
        if monotonic() > deadline:
            return compared
        if found := difference(sample):
            shorter = (other for other in samples if len(other.moves) < len(sample.moves) and monotonic() < deadline)
            shortest = _shrink(next(filter(difference, shorter), sample), difference)
            # Asked once more, so that the exchange that is shown ends with this position.
            problem = difference(shortest) or found
            where = f"after {' '.join(shortest.moves)}" if shortest.moves else "on the empty board"
            raise Failed(f"{problem}\nShortest difference found: {where}", hint, shortest.position)
    return len(samples)


def _shrink(sample: Variation, difference: Difference) -> Variation:
    deadline = monotonic() + SECONDS_FOR_A_CHECK
    game = sample.position.game
    while True:
        for moves in _shorter(sample.moves):
            if monotonic() > deadline:
                return sample
            try:
                candidate = Variation(game.start().after(moves), moves)
            except RulesError:
                continue
            if difference(candidate):
                sample = candidate
                break
        else:
            return sample


def _shorter(moves: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The game cut short, then without a move of each side, with the colours swapped, and without any one or two."""
    for length in range(len(moves)):
        yield moves[:length]
    white, black = moves[::2], moves[1::2]
    for first, second in product(range(len(white)), range(len(black))):
        yield _in_turn(_without(white, first), _without(black, second))
    for first in range(len(white)):
        yield _in_turn(black, _without(white, first))
    for count in (1, 2):
        for dropped in combinations(range(len(moves)), count):
            yield _without(moves, *dropped)


def _without(moves: tuple[str, ...], *dropped: int) -> tuple[str, ...]:
    return tuple(move for at, move in enumerate(moves) if at not in dropped)


def _in_turn(white: Sequence[str], black: Sequence[str]) -> tuple[str, ...]:
    return tuple(move for move in chain.from_iterable(zip_longest(white, black)) if move)
