"""TrueSkill's model, fitted to all the games at once by expectation propagation.

A game compares the mover's skill, plus the advantage of having the move, with the opponent's. Games with the same
players and result share one Gaussian message, so the work does not grow with their number.
"""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from .belief import Belief
from .libraries import Floats, np, trueskill
from .results import Rating
from .tally import Evidence
from .truncation import after_draw, after_win, chance_of_draw

NOISE_VARIANCE = 2 * trueskill.BETA**2
DAMPING = 0.5
TOLERANCE = 1e-5
MOST_SWEEPS = 500
SWEEPS_PER_HALVING = 100
HIGHEST_DRAW_RATE = 0.99


def fit(
    names: Iterable[str], evidence: Evidence, advantage_sigma: float = trueskill.SIGMA, tolerance: float = TOLERANCE
) -> Belief:
    ordered = sorted(names)
    graph = _Graph(ordered, evidence, advantage_sigma)
    for sweep in range(MOST_SWEEPS):
        # A score such as 50,000 to 0 makes the messages swing for ever at the first damping.
        if graph.sweep(DAMPING / 2 ** (sweep // SWEEPS_PER_HALVING)) < tolerance:
            break
    advantage = Rating(float(graph.mean[-1]), sqrt(graph.covariance[-1, -1]))
    return Belief(ordered, graph.mean[:-1] + trueskill.MU, graph.covariance[:-1, :-1], advantage)


class _Graph:
    """The variables are the skills, less 25, and then the advantage. A lead is mover + advantage - other."""

    def __init__(self, names: list[str], evidence: Evidence, advantage_sigma: float) -> None:
        index = {name: number for number, name in enumerate(names)}
        kinds = sorted((index[mover], index[other], result, n) for (mover, other, result), n in evidence.items() if n)
        self.mover, self.other, self.result, self.count = np.array(kinds, dtype=np.int64).reshape(-1, 4).T
        self.size = len(names) + 1
        self.terms = [(self.mover, 1), (self.other, -1), (np.full_like(self.mover, len(names)), 1)]
        self.drawn = self.result == 0
        # One imagined decisive game keeps the margin finite when every real one was drawn.
        self.draw_rate = float(self.count[self.drawn].sum() / (self.count.sum() + 1))
        self.margin = _margin_between_equals(self.draw_rate)
        self.prior_precision = np.diag([trueskill.SIGMA**-2] * len(names) + [advantage_sigma**-2])
        self.precision: Floats = np.zeros(len(kinds))
        self.shift: Floats = np.zeros(len(kinds))
        self._combine_messages()

    def sweep(self, damping: float) -> float:
        """Update every message once, and return the largest change in a mean or a deviation."""
        before = self._moments()
        mean, variance = self._leads_without_own_game()
        spread = np.sqrt(variance + NOISE_VARIANCE)
        v, w = self._corrections(mean / spread, self.margin / spread)
        remaining = spread**2 - variance * w
        self.precision += damping * (w / remaining - self.precision)
        self.shift += damping * ((v * spread + mean * w) / remaining - self.shift)
        if self.draw_rate:
            self._fit_margin(mean / spread, self.margin / spread, damping)
        self._combine_messages()
        return float(np.abs(self._moments() - before).max())

    def _moments(self) -> Floats:
        return np.concatenate([self.mean, np.sqrt(self.covariance.diagonal()), [self.margin]])

    def _combine_messages(self) -> None:
        precision, shift = self.prior_precision.copy(), np.zeros(self.size)
        for rows, row_sign in self.terms:
            shift += row_sign * np.bincount(rows, self.count * self.shift, self.size)
            for columns, column_sign in self.terms:
                cells = np.bincount(rows * self.size + columns, self.count * self.precision, self.size**2)
                precision += row_sign * column_sign * cells.reshape(self.size, self.size)
        self.covariance: Floats = np.linalg.inv(precision).astype(np.float64)
        self.mean: Floats = self.covariance @ shift

    def _leads_without_own_game(self) -> tuple[Floats, Floats]:
        mean, variance = np.zeros(len(self.count)), np.zeros(len(self.count))
        for rows, row_sign in self.terms:
            mean += row_sign * self.mean[rows]
            for columns, column_sign in self.terms:
                variance += row_sign * column_sign * self.covariance[rows, columns]
        without = 1 / (1 / variance - self.precision)
        return without * (mean / variance - self.shift), without

    def _corrections(self, lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
        v, w = after_win(lead * self.result, margin)
        v *= self.result
        v[self.drawn], w[self.drawn] = after_draw(lead[self.drawn], margin[self.drawn])
        return v, w

    def _fit_margin(self, lead: Floats, margin: Floats, damping: float) -> None:
        """Move the draw margin towards the one at which the model expects as many draws as there were."""
        expected = float(np.clip(np.average(chance_of_draw(lead, margin), weights=self.count), 1e-12, 1 - 1e-12))
        ratio = _margin_between_equals(self.draw_rate) / _margin_between_equals(expected)
        step = min(max(ratio, 0.5), 2) ** damping
        self.margin = min(self.margin * step, _margin_between_equals(HIGHEST_DRAW_RATE))


def _margin_between_equals(draw_rate: float) -> float:
    return NormalDist(0, sqrt(NOISE_VARIANCE)).inv_cdf((1 + draw_rate) / 2)
