"""A sequential probability ratio test over colour-swapped pairs of games."""

from enum import StrEnum
from math import expm1, log

from ..model.tournament import SprtSettings
from ..store.results import PlayedPair
from .evidence import Sample
from .pair_statistics import (
    PAIR_SCORES,
    SPLIT,
    EloEstimate,
    estimate_elo,
    expected_score,
    log_likelihood_ratio,
    misfit,
    score_and_deviation,
)

MOST_PATH_POINTS = 1024
FEWEST_PAIRS_TO_FORECAST = 5
NO_PULL = 1e-6
# A test gives up on an engine that has forfeited in this many pairs, if they are this share of them all.
MANY_FORFEITS, SHARE_OF_FORFEITS = 5, 0.25
CAUTION = 1.6
"""A test stops when its score is most convincing, so its Elo interval needs this much more variance to hold at 95%."""


class Stop(StrEnum):
    H1 = "H1"
    H0 = "H0"
    ALL_SPLIT = "all-split"
    ONLY_REPEATS = "only-repeats"
    FORFEITS = "forfeits"


class SequentialTest:
    """Takes pairs in schedule order until `stop` is set. Those that share an opening count for less.

    A pair in which the second engine forfeited is left out, so that no forfeit can help the first to H1.
    """

    def __init__(self, settings: SprtSettings, book_size: int = 0) -> None:
        self.settings, self._book_size = settings, book_size
        self.lower = log(settings.beta / (1 - settings.alpha))
        self.upper = log((1 - settings.beta) / settings.alpha)
        self.llr = 0.0
        self.stop: Stop | None = None
        self.pairs = 0
        self.forfeits = [0, 0]
        """The pairs in which each engine forfeited."""
        self.sample = Sample()
        self._pairs_of_the_same_moves = 0
        self._weights = [0.0] * len(PAIR_SCORES)
        self._llrs = [0.0]

    @property
    def verdict(self) -> str | None:
        """Engines that play the same moves are equal, which passes a test for no loss and fails one for a gain."""
        if self.stop is Stop.ALL_SPLIT and self._is_sure_of_the_same_moves():
            return (Stop.H1 if self.settings.elo0 < 0 else Stop.H0).value
        return self.stop.value if self.stop in (Stop.H0, Stop.H1) else None

    @property
    def has_the_same_moves(self) -> bool:
        return 0 < self._pairs_of_the_same_moves == self.sample.pairs

    @property
    def has_many_forfeits(self) -> bool:
        return max(self.forfeits) > SHARE_OF_FORFEITS * self.pairs

    @property
    def all_split(self) -> bool:
        return 0 < self._weights[SPLIT] == sum(self._weights)

    @property
    def repeats(self) -> int:
        return self.sample.pairs - sum(self.sample.counts)

    @property
    def elo(self) -> EloEstimate | None:
        return estimate_elo(self._weights, CAUTION)

    @property
    def score(self) -> float:
        """The first engine's share of the points, in the pairs that count. There must be one."""
        return score_and_deviation(self._weights)[0]

    @property
    def path(self) -> list[tuple[int, float]]:
        """(games, LLR) from the start to now, thinned evenly in a long test."""
        step = 2 ** (self.pairs // MOST_PATH_POINTS).bit_length()
        return [(2 * pairs, self._llrs[pairs]) for pairs in (*range(0, self.pairs, step), self.pairs)]

    def pairs_to_go(self) -> float | None:
        """Wald's mean time to a bound, if the LLR drifts on as it has. None until there is a drift to go by."""
        counted = sum(self._weights)
        if self.stop or counted < FEWEST_PAIRS_TO_FORECAST:
            return None
        up, down = self.upper - self.llr, self.llr - self.lower
        drift, deviation = self.llr / counted, score_and_deviation(self._weights)[1]
        if not deviation:
            steps = (up if drift > 0 else down) / abs(drift) if drift else None
            return steps and steps * self.pairs / counted
        variance = ((expected_score(self.settings.elo1) - expected_score(self.settings.elo0)) / deviation) ** 2
        pull = 2 * abs(drift) / variance
        ahead, behind = (up, down) if drift > 0 else (down, up)
        if pull < NO_PULL:
            return ahead * behind / variance * self.pairs / counted
        gets_there = expm1(-pull * behind) / expm1(-pull * (ahead + behind))
        return (gets_there * ahead - (1 - gets_there) * behind) / abs(drift) * self.pairs / counted

    def add(self, pair: PlayedPair) -> None:
        self.pairs += 1
        for place, engine in enumerate(pair.engines):
            self.forfeits[place] += engine in pair.forfeited_by
        if pair.engines[1] not in pair.forfeited_by:
            self.sample.add(pair)
            self._pairs_of_the_same_moves += pair.has_the_same_moves
        self._weights = self.sample.weights()
        self.llr = log_likelihood_ratio(self._weights, self.settings.elo0, self.settings.elo1)
        self._llrs.append(self.llr)
        self.stop = self._reason_to_stop()

    def _is_sure_of_the_same_moves(self) -> bool:
        """Whether the moves have been the same for so long that a gap as wide as the hypotheses' would have shown."""
        gap = expected_score(self.settings.elo1 - self.settings.elo0)
        has_ended = not self.lower < self.llr < self.upper
        return self.has_the_same_moves and (has_ended or misfit(self._weights, gap) >= max(self.upper, -self.lower))

    def _reason_to_stop(self) -> Stop | None:
        reached = Stop.H1 if self.llr >= self.upper else Stop.H0 if self.llr <= self.lower else None
        if self.has_many_forfeits and max(self.forfeits) >= MANY_FORFEITS:
            return Stop.FORFEITS
        if self._is_sure_of_the_same_moves():
            return Stop.ALL_SPLIT
        if not (reached or self.sample.is_exhausted(self._book_size)):
            return None
        # Where the moves differ and the results never do, it is the openings that decide the games.
        if self.all_split and 2 * self._pairs_of_the_same_moves < self.sample.pairs:
            return Stop.ALL_SPLIT
        return reached or Stop.ONLY_REPEATS
