"""The doubt about a table's order, and how much of it a pair of games would remove."""

from collections.abc import Sequence

from .forecast import Forecast, gap_variances
from .libraries import Floats, Integers, np

WEIGHT_OF_A_CLEAR_GAP = 0.5


class Doubt:
    """A weighted sum of variances: of the gaps between neighbours, of some other gaps, and of the scale's anchorage.

    A gap whose sign is already sure counts for less.
    """

    def __init__(
        self,
        forecast: Forecast,
        covariance: Floats,
        engines: Integers,
        other_gaps: Sequence[tuple[int, int]],
        yardsticks: Sequence[int],
    ) -> None:
        self._forecast, self._covariance = forecast, covariance
        order = engines[np.argsort(-forecast.mean[engines], kind="stable")]
        self.neighbours = order[:-1], order[1:]
        uppers, lowers = np.hstack([self.neighbours, np.array(other_gaps, dtype=np.int64).reshape(-1, 2).T])
        clearness = (forecast.mean[uppers] - forecast.mean[lowers]) ** 2 / gap_variances(covariance, uppers, lowers)
        weights = WEIGHT_OF_A_CLEAR_GAP + (1 - WEIGHT_OF_A_CLEAR_GAP) * np.exp(-clearness / 2)
        anchorage = np.zeros(len(covariance))
        anchorage[engines] += 1 / len(engines)
        anchorage[list(yardsticks)] -= 1 / len(yardsticks)
        # A row for each engine: how its skill varies with each gap.
        self._links = np.ascontiguousarray((covariance[uppers] - covariance[lowers]).T) * np.sqrt(weights)
        self._anchorage = covariance @ anchorage

    def removed_by(self, firsts: Integers, seconds: Integers) -> Floats:
        information = self._forecast.information(firsts, seconds)
        links = self._links[firsts] - self._links[seconds]
        reach = np.einsum("ij,ij->i", links, links) + (self._anchorage[firsts] - self._anchorage[seconds]) ** 2
        return np.asarray(reach * information / (1 + information * gap_variances(self._covariance, firsts, seconds)))
