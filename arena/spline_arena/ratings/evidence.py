"""What games are worth as evidence when an opening is played more than once.

An opening is a position, up to symmetry. If its replays have a correlation of r, then n of them tell as much as
n / (1 + (n - 1) r) different openings would. The table, the Elo interval, the SPRT, marks and grades count this way.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ..store import RunReader
from ..store.reader import LAST_ID
from ..store.results import PlayedPair, played_pairs
from .pair_statistics import PAIR_SCORES, HeadToHead, head_to_head

# Of two games with the same start and colours, the chance that they have the same moves. Up to the first figure that
# is put down to luck. From the second on, the other games mostly differ too late to change the result.
IDENTICAL_BY_LUCK, IDENTICAL_BY_HABIT = 0.05, 1 / 3
REPLAYS_TO_TELL = 30
"""The pairs that must be played again to tell whether two engines repeat themselves."""
TOO_REPETITIVE = 0.5
"""From this correlation on, fresh openings tell more than replays of better ones."""
LEAST_USEFUL_WEIGHT = 0.05


def correlation_of_moves(identical: float, compared: float) -> float:
    """How far two engines repeat themselves, from 0 to 1. Until a replay shows otherwise, they are taken to."""
    share = identical / compared if compared else 1
    return min(max((share - IDENTICAL_BY_LUCK) / (IDENTICAL_BY_HABIT - IDENTICAL_BY_LUCK), 0), 1)


def widening(openings: int) -> float:
    """A factor on a variance that is estimated from so few openings, two or more. It stands for Student's t."""
    return (openings + 2) / (openings - 1)


class Sample:
    """Two engines' pairs of games. Neither adding one nor weighing them slows down as they grow in number.

    Lists of counts are by the half points that the first engine took from a pair.
    """

    def __init__(self, pairs: Iterable[PlayedPair] = ()) -> None:
        self.pairs = 0
        self._by_opening: dict[Hashable, list[int]] = defaultdict(_no_pairs)
        self._by_size: dict[int, list[int]] = defaultdict(_no_pairs)
        """By the number of pairs that their opening has."""
        self._as_summed: dict[Hashable, list[int]] = {}
        """Of each opening that has had pairs since the last weighing, the counts that are still in the sums."""
        self._by_start: dict[Hashable, int] = defaultdict(int)
        self._by_moves: dict[Hashable, int] = defaultdict(int)
        self._compared = self._identical = 0
        self._squares_of_means = 0.0
        for pair in pairs:
            self.add(pair)

    def add(self, pair: PlayedPair) -> None:
        counts = self._by_opening[pair.opening]
        self._as_summed.setdefault(pair.opening, counts.copy())
        counts[pair.half_points] += 1
        self.pairs += 1
        self._compared += 2 * self._by_start[pair.start]
        self._by_start[pair.start] += 1
        for game in (pair.start, 0, pair.moves[0]), (pair.start, 1, pair.moves[1]):
            self._identical += self._by_moves[game]
            self._by_moves[game] += 1

    @property
    def openings(self) -> int:
        return len(self._by_opening)

    @property
    def repetition(self) -> float:
        return correlation_of_moves(self._identical, self._compared)

    @property
    def counts(self) -> list[int]:
        """The pairs, less those that only repeat the moves of others."""
        return [round(count) for count in self._weights(self.repetition)]

    def weights(self) -> list[float]:
        """The numbers of pairs from different openings that would tell as much."""
        return self._weights(max(self.repetition, self._correlation_of_scores()))

    def head_to_head(self, first: str, second: str, caution: float = 1) -> HeadToHead | None:
        return head_to_head(first, second, self.counts, self.weights(), caution)

    def is_exhausted(self, book_size: int = 0) -> bool:
        """Whether the book has been played through, and its replays show that more would add next to nothing."""
        if self.pairs < max(book_size, len(self._by_start)) + REPLAYS_TO_TELL:
            return False
        return self.repetition == 1 or sum(self.weights()) <= LEAST_USEFUL_WEIGHT * self.pairs

    def _weights(self, correlation: float) -> list[float]:
        while self._as_summed:
            opening, before = self._as_summed.popitem()
            self._count(before, -1)
            self._count(self._by_opening[opening], 1)
        return [
            sum(counts[score] / (1 + (size - 1) * correlation) for size, counts in self._by_size.items())
            for score in range(len(PAIR_SCORES))
        ]

    def _correlation_of_scores(self) -> float:
        """The intraclass correlation, from a one-way analysis of variance."""
        pairs, openings = self.pairs, self.openings
        if not 1 < openings < pairs:
            return 0
        counts = self._weights(0)
        between = (self._squares_of_means - _sum_of_scores(counts) ** 2 / pairs) / (openings - 1)
        within = (_sum_of_scores(counts, power=2) - self._squares_of_means) / (pairs - openings)
        if between <= within + 1e-6:
            return 0
        squares_of_sizes = sum(size * sum(counts) for size, counts in self._by_size.items())
        usual_size = (pairs - squares_of_sizes / pairs) / (openings - 1)
        return min((between - within) / (between + (usual_size - 1) * within) * widening(openings), 1)

    def _count(self, counts: list[int], sign: int) -> None:
        """Adds one opening's pairs to the running sums, or with a `sign` of -1 takes them out."""
        if size := sum(counts):
            self._squares_of_means += sign * _sum_of_scores(counts) ** 2 / size
            self._by_size[size] = [old + sign * count for old, count in zip(self._by_size[size], counts, strict=True)]
            if not any(self._by_size[size]):
                del self._by_size[size]


def pairs_between(runs: Sequence[RunReader], first: str, second: str, up_to: int = LAST_ID) -> Iterator[PlayedPair]:
    """These two engines' whole pairs, from the side of the first."""
    pairs = (pair for run in runs for pair in played_pairs(run, up_to=up_to))
    return (pair.seen_by(first) for pair in pairs if {*pair.engines} == {first, second})


def _no_pairs() -> list[int]:
    return [0] * len(PAIR_SCORES)


def _sum_of_scores(counts: Iterable[float], power: int = 1) -> float:
    return sum(count * score**power for count, score in zip(counts, PAIR_SCORES, strict=True))
