"""Estimates of the engines' skills, with their joint errors, and TrueSkill's game-by-game way to make them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from ..store import RunReader
from ..store.tallies import results_in_order
from .libraries import Floats, np, trueskill
from .results import Rating


@dataclass(frozen=True)
class Skills:
    names: list[str]
    mean: Floats
    covariance: Floats

    def ratings(self) -> dict[str, Rating]:
        sigmas = np.sqrt(np.maximum(self.covariance.diagonal(), 0))
        return dict(zip(self.names, map(Rating, self.mean.tolist(), sigmas.tolist()), strict=True))

    def centred_on(self, reference: Collection[str]) -> "Skills":
        """Skills measured from the mean of `reference`, which is put at 25. Games tell nothing but differences."""
        members = set(reference)
        weights = np.array([name in members for name in self.names]) / len(members)
        covariance = self.covariance - weights @ self.covariance
        covariance -= (covariance @ weights)[:, None]
        return Skills(self.names, self.mean - weights @ self.mean + trueskill.MU, covariance)

    def chance_better(self, name: str, other: str) -> float:
        i, j = self.names.index(name), self.names.index(other)
        variance = self.covariance[i, i] + self.covariance[j, j] - 2 * self.covariance[i, j]
        return NormalDist().cdf(float(self.mean[i] - self.mean[j]) / sqrt(variance))


def fit_sequentially(names: list[str], runs: Sequence[RunReader], up_to: int, draw_rate: float) -> Skills:
    """The trueskill library's own update, one game at a time in schedule order."""
    model = trueskill.TrueSkill(draw_probability=draw_rate)
    ratings = {name: model.create_rating() for name in names}
    for run in runs:
        for white, black, winner in results_in_order(run, up_to):
            first, second = (black, white) if winner == "black" else (white, black)
            # The library raises on a gap too wide for its arithmetic; the ratings then stay as they are.
            with suppress(FloatingPointError):
                ratings[first], ratings[second] = trueskill.rate_1vs1(
                    ratings[first], ratings[second], drawn=winner is None, env=model
                )
    variances = np.diag([ratings[name].sigma ** 2 for name in names])
    return Skills(names, np.array([ratings[name].mu for name in names]), variances)
