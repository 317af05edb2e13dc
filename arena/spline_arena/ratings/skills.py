"""Estimates of the engines' skills, with their joint errors, and TrueSkill's game-by-game way to make them."""

from contextlib import suppress
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from .libraries import Floats, np, trueskill
from .results import Rating
from .tally import DRAWN, LOST, Tally

NOISE: float = sqrt(2) * trueskill.BETA
"""The deviation of the luck in one game."""


class Skills(NamedTuple):
    """In the order of a tally's engines."""

    mean: Floats
    covariance: Floats

    def ratings(self, anchors: list[int]) -> list[Rating]:
        """Measured from the mean of any `anchors`, which is put at 25, as games tell nothing but differences."""
        mean, variances = self.mean, self.covariance.diagonal()
        if anchors:
            shared = self.covariance[anchors].mean(axis=0)
            mean, variances = (
                mean - mean[anchors].mean() + trueskill.MU,
                variances - 2 * shared + shared[anchors].mean(),
            )
        return list(map(Rating, mean.tolist(), np.sqrt(np.maximum(variances, 0)).tolist()))

    def gap(self, one: int, other: int) -> Rating:
        variance = self.covariance[one, one] + self.covariance[other, other] - 2 * self.covariance[one, other]
        return Rating(float(self.mean[one] - self.mean[other]), sqrt(variance))

    def chance_better(self, one: int, other: int) -> float:
        return 1 - NormalDist(*self.gap(one, other)).cdf(0)


def fit_sequentially(tally: Tally) -> Skills:
    """The trueskill library's own update, one game at a time in schedule order."""
    games = tally.games[["white", "black", "result"]].tolist()
    model = trueskill.TrueSkill(draw_probability=sum(game[2] == DRAWN for game in games) / (len(games) + 1))
    ratings = [model.create_rating() for _ in tally.engines]
    for white, black, result in games:
        first, second = (black, white) if result == LOST else (white, black)
        # The library raises on a gap too wide for its arithmetic; the ratings then stay as they are.
        with suppress(FloatingPointError):
            ratings[first], ratings[second] = trueskill.rate_1vs1(
                ratings[first], ratings[second], drawn=result == DRAWN, env=model
            )
    return Skills(np.array([rating.mu for rating in ratings]), np.diag([rating.sigma**2 for rating in ratings]))
