"""What two engines' pairs of games are worth, when some of them were played from the same opening.

Pairs from one opening tend to end alike. If their correlation is r, then n of them tell as much as n / (1 + (n - 1) r)
pairs from different openings would, and each is given that weight. The table, the SPRT and marking all count this way.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean

from .pair_statistics import PAIR_SCORES

# Of two games with the same opening and colours, the chance that they have the same moves. Up to the first figure
# that is put down to luck. From the second on, the other games mostly differ too late to change the result.
IDENTICAL_BY_LUCK, IDENTICAL_BY_HABIT = 0.05, 1 / 3
FEWEST_REPLAYS_TO_GIVE_UP = 30
LEAST_USEFUL_WEIGHT = 0.05

Moves = tuple[Hashable | None, Hashable | None]
"""The moves, or their hash, of the game in which the first engine had White, and of the other. None is not compared."""
NOT_COMPARED: Moves = None, None


def by_score(counts: Mapping[Hashable, float]) -> list[float]:
    """Counts of pairs whose outcomes are their half points, as a list."""
    return [counts.get(half_points, 0) for half_points in range(len(PAIR_SCORES))]


@dataclass(slots=True)
class _Opening:
    pairs: int = 0
    half_points: int = 0
    outcomes: dict[Hashable, int] = field(default_factory=dict)
    games_by_colour: list[int] = field(default_factory=lambda: [0, 0])
    games_by_moves: dict[tuple[int, Hashable], int] = field(default_factory=dict)


class PairsByOpening:
    """Two engines' pairs. Adding one and weighing them all take the same time however many there are."""

    def __init__(self) -> None:
        self.pairs = 0
        self._openings: dict[Hashable, _Opening] = defaultdict(_Opening)
        self._outcomes_by_size: dict[int, dict[Hashable, int]] = defaultdict(dict)
        """By the number of pairs that their opening has."""
        self._comparisons = self._identical = self._copies = 0
        self._sum = self._sum_of_squares = self._squares_of_sizes = 0
        self._squares_of_means = 0.0

    def add(
        self, opening: Hashable, half_points: int, moves: Moves = NOT_COMPARED, outcome: Hashable | None = None
    ) -> None:
        """Add a pair that gave the first engine `half_points`. It is counted under `outcome`, or else under those."""
        seen = self._openings[opening]
        self._count(seen, -1)
        outcome = half_points if outcome is None else outcome
        seen.outcomes[outcome] = seen.outcomes.get(outcome, 0) + 1
        seen.pairs += 1
        seen.half_points += half_points
        self._count(seen, 1)
        self.pairs += 1
        self._sum += half_points
        self._sum_of_squares += half_points**2
        for colour, game in enumerate(moves):
            if game is not None:
                same = seen.games_by_moves.get((colour, game), 0)
                self._identical += same
                self._copies += same > 0
                self._comparisons += seen.games_by_colour[colour]
                seen.games_by_moves[colour, game] = same + 1
                seen.games_by_colour[colour] += 1

    @property
    def openings(self) -> int:
        return len(self._openings)

    @property
    def comparable(self) -> bool:
        """Whether two games without a forfeit had the same opening and colours. If not, every pair counts in full."""
        return self._comparisons > 0

    @property
    def effective_pairs(self) -> float:
        """The number of pairs from different openings that would tell as much."""
        return sum(self.weights().values())

    @property
    def duplicates(self) -> int:
        """The games that repeat another move for move, unless they are so few that it is luck."""
        return self._copies if self.correlation_of_moves() else 0

    @property
    def exhausted(self) -> bool:
        """Whether the openings have all been played again, and more pairs from them would add next to nothing."""
        if self.pairs - self.openings < max(self.openings, FEWEST_REPLAYS_TO_GIVE_UP):
            return False
        return self.correlation_of_moves() == 1 or self.effective_pairs <= LEAST_USEFUL_WEIGHT * self.pairs

    def weights(self, least_correlation: float = 0) -> dict[Hashable, float]:
        """The effective number of pairs with each outcome."""
        return self._weights(max(self.correlation_of_moves(), self.correlation_of_scores(), least_correlation))

    def without_repeats(self) -> dict[Hashable, float]:
        """The number of pairs with each outcome, less those that only repeat the moves of others."""
        return self._weights(self.correlation_of_moves())

    def _weights(self, correlation: float) -> dict[Hashable, float]:
        weights: dict[Hashable, float] = {}
        for size, outcomes in sorted(self._outcomes_by_size.items()):
            for outcome, count in outcomes.items():
                if count:
                    weights[outcome] = weights.get(outcome, 0) + count / (1 + (size - 1) * correlation)
        return weights

    def correlation_of_moves(self) -> float:
        """Engines that mostly repeat their moves show it even on one opening, and when every pair has one score."""
        identical = self._identical / self._comparisons if self._comparisons else 0
        return min(max((identical - IDENTICAL_BY_LUCK) / (IDENTICAL_BY_HABIT - IDENTICAL_BY_LUCK), 0), 1)

    def correlation_of_scores(self) -> float:
        """The intraclass correlation, from a one-way analysis of variance.

        It is raised where the openings are few, as Student's t would widen an interval, since they tell it poorly.
        """
        pairs, openings = self.pairs, self.openings
        if openings < 2 or not self.comparable:
            return 0
        between = (self._squares_of_means - self._sum**2 / pairs) / (openings - 1)
        within = (self._sum_of_squares - self._squares_of_means) / (pairs - openings)
        if between <= within + 1e-6:
            return 0
        usual_size = (pairs - self._squares_of_sizes / pairs) / (openings - 1)
        correlation = (between - within) / (between + (usual_size - 1) * within)
        return min(correlation * (openings + 2) / (openings - 1), 1)

    def _count(self, opening: _Opening, sign: int) -> None:
        """Add an opening to the running sums, or with a `sign` of -1 take it out of them."""
        if not opening.pairs:
            return
        self._squares_of_sizes += sign * opening.pairs**2
        self._squares_of_means += sign * opening.half_points**2 / opening.pairs
        outcomes = self._outcomes_by_size[opening.pairs]
        for outcome, count in opening.outcomes.items():
            outcomes[outcome] = outcomes.get(outcome, 0) + sign * count
        if not any(outcomes.values()):
            del self._outcomes_by_size[opening.pairs]


def weigh_together(pairings: Collection[PairsByOpening]) -> Iterator[dict[Hashable, float]]:
    """The weights of each pairing of a table.

    One pairing's correlation is a noisy estimate, and a pairing in which it happened to be low would outweigh the
    rest. So none is taken for less than the mean of those whose engines vary their play.
    """
    comparable = [pairs for pairs in pairings if pairs.comparable]
    varied = [pairs for pairs in comparable if pairs.openings > 1 and pairs.correlation_of_moves() < 1]
    usual = fmean(pairs.correlation_of_scores() for pairs in varied) if varied else 0
    return (pairs.weights(usual) for pairs in comparable)
