"""A joint Gaussian belief about the engines' skills, and the questions that a table asks of it."""

from collections.abc import Collection
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from .libraries import Floats, np, trueskill
from .results import Rating


@dataclass(frozen=True)
class Belief:
    names: list[str]
    mean: Floats
    covariance: Floats
    advantage: Rating | None = None

    def ratings(self) -> dict[str, Rating]:
        sigmas = np.sqrt(np.maximum(self.covariance.diagonal(), 0))
        return dict(zip(self.names, map(Rating, self.mean.tolist(), sigmas.tolist()), strict=True))

    def centred_on(self, reference: Collection[str]) -> "Belief":
        """Skills measured from the mean of `reference`, which is put at 25. Games tell nothing but differences."""
        weights = np.array([name in reference for name in self.names]) / len(reference)
        contrast = np.eye(len(self.names)) - weights
        mean = contrast @ self.mean + trueskill.MU
        return Belief(self.names, mean, contrast @ self.covariance @ contrast.T, self.advantage)

    def chance_better(self, name: str, other: str) -> float:
        i, j = self.names.index(name), self.names.index(other)
        variance = self.covariance[i, i] + self.covariance[j, j] - 2 * self.covariance[i, j]
        return NormalDist().cdf(float(self.mean[i] - self.mean[j]) / sqrt(variance))
