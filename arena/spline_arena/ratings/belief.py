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

    def ratings(self) -> dict[str, Rating]:
        sigmas = np.sqrt(np.maximum(self.covariance.diagonal(), 0))
        return dict(zip(self.names, map(Rating, self.mean.tolist(), sigmas.tolist()), strict=True))

    def centred_on(self, reference: Collection[str]) -> "Belief":
        """Skills measured from the mean of `reference`, which is put at 25. Games tell nothing but differences."""
        members = set(reference)
        weights = np.array([name in members for name in self.names]) / len(members)
        covariance = self.covariance - weights @ self.covariance
        covariance -= (covariance @ weights)[:, None]
        return Belief(self.names, self.mean - weights @ self.mean + trueskill.MU, covariance)

    def chance_better(self, name: str, other: str) -> float:
        i, j = self.names.index(name), self.names.index(other)
        variance = self.covariance[i, i] + self.covariance[j, j] - 2 * self.covariance[i, j]
        return NormalDist().cdf(float(self.mean[i] - self.mean[j]) / sqrt(variance))
