"""What the model learns from: counts of colour-swapped pairs, which can be added up in any order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from .libraries import Floats, Integers, np

LOST, DRAWN, WON, UNPLAYED = range(4)
"""A game's result, as White's half points. UNPLAYED is the missing half of a pair."""
RESULT_OF_WINNER = {"black": LOST, None: DRAWN, "white": WON}

PairKind = tuple[str, str, int, int, int]
"""White and Black of a pair's first game, who moves after its opening (White 0, Black 1), and the two results."""
Evidence = Mapping[PairKind, float]
"""The number of pairs of each kind. Those that replay an opening count as fractions."""

OUTCOMES = (2, 4, 4)
"""The shape of a table by the last three fields of a PairKind."""


@dataclass(frozen=True)
class Pairs:
    """Evidence as columns, in an order that does not depend on the games'. `outcome` is a flat index of OUTCOMES."""

    first: Integers
    second: Integers
    outcome: Integers
    count: Floats

    @staticmethod
    def of(names: Sequence[str], evidence: Evidence) -> "Pairs":
        index = {name: number for number, name in enumerate(names)}
        shape = (len(names), len(names), *OUTCOMES)
        keys = np.array(
            [
                (index[white] * len(names) + index[black]) * 32 + mover * 16 + result * 4 + return_result
                for white, black, mover, result, return_result in evidence
            ],
            dtype=np.int64,
        )
        counts = np.fromiter(evidence.values(), np.float64)
        order = np.argsort(keys)
        order = order[counts[order] > 0]
        first, second, *outcome = np.unravel_index(keys[order], shape)
        return Pairs(first, second, np.ravel_multi_index(outcome, OUTCOMES), counts[order])

    @cached_property
    def pairing_starts(self) -> Integers:
        """The places at which `first` or `second` changes."""
        return np.flatnonzero(np.diff(self.first, prepend=-1) | np.diff(self.second, prepend=-1))

    def by_pairing(self, values: Floats) -> tuple[Integers, Integers, Floats]:
        """Each pairing's two engines, and the sum of its columns of `values`."""
        starts = self.pairing_starts
        return self.first[starts], self.second[starts], np.add.reduceat(values, starts, axis=-1)

    def by_outcome(self) -> Floats:
        return sums(self.outcome, self.count, int(np.prod(OUTCOMES))).reshape(OUTCOMES)


def sums(places: Integers, amounts: Floats, size: int) -> Floats:
    return np.bincount(places, amounts, size).astype(np.float64, copy=False)
