"""Strength as a quadratic function of the options, fitted to pairs of games by logistic regression."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from ...ratings.libraries import Floats, np

ELO = log(10) / 400
# What is believed before any game, as deviations in Elo for a step of one width.
SLOPE_PRIOR, BEND_PRIOR, INTERACTION_PRIOR = 150, 60, 20
# The interactions grow with the square of the number of options, and beyond this no budget could tell them.
MOST_INTERACTING = 16
NEWTON_STEPS = 12
# The chi-squares of two degrees of freedom that an option with no effect passes in 5% and in 1% of tunings. A stricter
# first test would put small gains back to their start.
LIKELY_EFFECT, SURE_EFFECT = 5.99, 9.21


class Trial(NamedTuple):
    """Two points that played a pair of games, and the share of the points that the first took."""

    first: Floats
    second: Floats
    score: float


class Surface:
    """The strength in Elo of a point `z` widths from the centre: slope · z - z · bend · z / 2."""

    def __init__(self, trials: Sequence[Trial], centre: Floats, width: Floats, weights: Floats | None = None) -> None:
        self._count = count = len(centre)
        self._couples = np.triu_indices(count if count <= MOST_INTERACTING else 0, 1)
        firsts, seconds, scores = (np.array(column) for column in zip(*trials, strict=True))
        terms = self._terms((firsts - centre) / width) - self._terms((seconds - centre) / width)
        priors = np.repeat([SLOPE_PRIOR, BEND_PRIOR, INTERACTION_PRIOR], [count, count, len(self._couples[0])])
        games = 2 * (np.ones(len(trials)) if weights is None else weights)
        self._mean, self._covariance = _regress(ELO * terms, scores, games, priors.astype(np.float64))

    @property
    def slope(self) -> Floats:
        return self._mean[: self._count]

    @property
    def bend(self) -> Floats:
        upper = np.zeros((self._count, self._count))
        upper[self._couples] = self._mean[2 * self._count :]
        return upper + upper.T + np.diag(self._mean[self._count : 2 * self._count])

    @property
    def bend_error(self) -> Floats:
        return np.sqrt(self._covariance.diagonal()[self._count : 2 * self._count])

    def evidence_of_effect(self) -> Floats:
        """For each option, a chi-square with two degrees of freedom against its having neither slope nor bend."""
        own_terms = ([option, self._count + option] for option in range(self._count))
        return np.array(
            [
                self._mean[own] @ np.linalg.solve(self._covariance[np.ix_(own, own)], self._mean[own])
                for own in own_terms
            ]
        )

    def _terms(self, z: Floats) -> Floats:
        return np.hstack([z, -(z**2) / 2, -z[:, self._couples[0]] * z[:, self._couples[1]]])


def without_effect(trials: Sequence[Trial]) -> list[int]:
    """The options that the trials show no effect of, neither over their whole course nor in their second half."""
    matters = np.zeros(len(trials[0].first), bool)
    for part, least in ((trials, LIKELY_EFFECT), (trials[len(trials) // 2 :], SURE_EFFECT)):
        points = np.array([trial[:2] for trial in part])
        surface = Surface(part, points.mean(axis=(0, 1)), np.maximum(points.std(axis=(0, 1)), 1e-9))
        matters |= surface.evidence_of_effect() >= least
    return [option for option, has_an_effect in enumerate(matters) if not has_an_effect]


def _regress(terms: Floats, scores: Floats, games: Floats, priors: Floats) -> tuple[Floats, Floats]:
    """The likeliest coefficients, and their covariance."""
    mean = np.zeros(len(priors))
    for _ in range(NEWTON_STEPS):
        expected = (1 + np.tanh(terms @ mean / 2)) / 2
        precision = (terms.T * (games * expected * (1 - expected))) @ terms + np.diag(priors**-2)
        step = np.linalg.solve(precision, terms.T @ (games * (scores - expected)) - mean * priors**-2)
        mean += step
        if step @ precision @ step < 1:
            break
    return mean, np.linalg.inv(precision).astype(np.float64)
