"""A sequential probability ratio test over colour-swapped pairs of games."""

from collections import Counter
from enum import StrEnum
from math import expm1, log

from ..model.tournament import SprtSettings
from ..ratings.pair_statistics import (
    PAIR_SCORES,
    SPLIT,
    EloEstimate,
    estimate_elo,
    expected_score,
    log_likelihood_ratio,
    score_and_deviation,
)

FEWEST_REPEATS_TO_GIVE_UP = 30
MOST_PATH_POINTS = 1024
FEWEST_PAIRS_TO_FORECAST = 5
NO_PULL = 1e-6


class Stop(StrEnum):
    H1 = "H1"
    H0 = "H0"
    ALL_SPLIT = "all-split"
    ONLY_REPEATS = "only-repeats"


class SequentialTest:
    """Takes pairs in schedule order until `stop` is set.

    A replay of an earlier pair is no new evidence, so all the pairs from one opening count as one while they are
    identical. Once one differs, the engines evidently vary their play, the repeats were chance, and all of them count.
    """

    def __init__(self, settings: SprtSettings, book_size: int) -> None:
        self.settings = settings
        self.book_size = book_size
        self.lower = log(settings.beta / (1 - settings.alpha))
        self.upper = log((1 - settings.beta) / settings.alpha)
        self.llr = 0.0
        self.stop: Stop | None = None
        self.pairs = 0
        self.counts = [0] * len(PAIR_SCORES)
        """The pairs that count, by the half points that the first engine took from them."""
        self._path = [(0, 0.0)]
        self._path_step = 1
        self._repeats_to_give_up = max(book_size, FEWEST_REPEATS_TO_GIVE_UP)
        self._repeats_in_a_row = 0
        self._only_pair: dict[int, int | None] = {}
        self._held_back: dict[int, Counter[int]] = {}

    @property
    def verdict(self) -> str | None:
        return self.stop.value if self.stop in (Stop.H0, Stop.H1) else None

    @property
    def all_split(self) -> bool:
        return 0 < self.counts[SPLIT] == sum(self.counts)

    @property
    def repeats(self) -> int:
        return self.pairs - sum(self.counts)

    @property
    def elo(self) -> EloEstimate | None:
        return estimate_elo(self.counts)

    @property
    def score(self) -> float:
        """The first engine's share of the points, in the pairs that count. There must be one."""
        return score_and_deviation(self.counts)[0]

    @property
    def path(self) -> list[tuple[int, float]]:
        """(games, LLR) from the start to now, thinned evenly in a long test."""
        return [*(point for point in self._path if point[0] < 2 * self.pairs), (2 * self.pairs, self.llr)]

    def pairs_to_go(self) -> float | None:
        """Wald's mean time to a bound, if the LLR drifts on as it has. None until there is a drift to go by."""
        counted = sum(self.counts)
        if self.stop or counted < FEWEST_PAIRS_TO_FORECAST:
            return None
        up, down = self.upper - self.llr, self.llr - self.lower
        drift, deviation = self.llr / counted, score_and_deviation(self.counts)[1]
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

    def add(self, half_points: int, opening: int = 0, moves: int | None = None) -> None:
        """`opening` and `moves` are hashes. A pair without `moves`, such as one with a forfeit, always counts."""
        self.pairs += 1
        if moves is not None and self._is_repeat(opening, moves):
            self._held_back.setdefault(opening, Counter())[half_points] += 1
            self._repeats_in_a_row += 1
        else:
            self._repeats_in_a_row = 0
            self.counts[half_points] += 1
            self.llr = log_likelihood_ratio(self.counts, self.settings.elo0, self.settings.elo1)
        self._extend_path()
        self.stop = self._reason_to_stop()

    def _is_repeat(self, opening: int, moves: int) -> bool:
        if opening not in self._only_pair:
            self._only_pair[opening] = moves
        elif self._only_pair[opening] == moves:
            return True
        else:
            self._only_pair[opening] = None
            for half_points, count in self._held_back.pop(opening, Counter()).items():
                self.counts[half_points] += count
        return False

    def _extend_path(self) -> None:
        if self.pairs % self._path_step == 0:
            self._path.append((2 * self.pairs, self.llr))
        if len(self._path) > MOST_PATH_POINTS:
            self._path, self._path_step = self._path[::2], 2 * self._path_step

    def _reason_to_stop(self) -> Stop | None:
        if self.lower < self.llr < self.upper and self._repeats_in_a_row < self._repeats_to_give_up:
            return None
        if self.all_split:
            return Stop.ALL_SPLIT
        return Stop.H1 if self.llr >= self.upper else Stop.H0 if self.llr <= self.lower else Stop.ONLY_REPEATS
