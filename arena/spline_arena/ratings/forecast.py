"""A fit that is kept roughly up to date, a pair at a time, and that foretells what a further pair would teach.

Engines are numbered as in the fit, and everything is in units of the noise.
"""

from collections.abc import Mapping

from .converged import Fit
from .evidence import WON
from .libraries import Floats, Integers, np
from .likelihood import STEPS_PER_UNIT, WIDEST_LEAD
from .pair_model import NOISE, expected_over_outcomes, pair_chances
from .prior import SKILL_VARIANCE

_LEADS = np.linspace(-WIDEST_LEAD, WIDEST_LEAD, 2 * WIDEST_LEAD * STEPS_PER_UNIT + 1)
_DEVIATIONS = np.linspace(-5, 5, 51)
_LEAST_VARIANCE_KEPT = 0.01


class Forecast:
    def __init__(self, fit: Fit) -> None:
        belief = fit.belief()
        self.mean: Floats = belief.mean / NOISE
        self.covariance: Floats = belief.covariance / NOISE**2
        self.own_information = fit.own_information()
        """What each engine's games tell of it, were its opponents' skills known."""
        chances = pair_chances(_LEADS, fit.conditions, fit.draws)
        self._log_chances = np.log(chances.chance)
        by_mover = expected_over_outcomes(chances, chances.slopes[0] ** 2)[:, WON, WON]
        self._information = fit.mover_shares() @ by_mover

    def start_near(self, engine: int, other: int) -> None:
        """For an engine with no games, of which the fit says only that it may be near 25."""
        self.mean[engine] = self.mean[other]
        self.covariance[engine] = self.covariance[other]
        self.covariance[:, engine] = self.covariance[:, other]
        self.covariance[engine, engine] += 2 * SKILL_VARIANCE

    def learn(self, first: int, second: int, outcome: tuple[int, int, int]) -> None:
        """Take the mean and the variance of the two engines' gap that follow from one more pair."""
        link = self.covariance[first] - self.covariance[second]
        lead, variance = self.mean[first] - self.mean[second], link[first] - link[second]
        log_weights = np.interp(lead + _DEVIATIONS * variance**0.5, _LEADS, self._log_chances[outcome])
        weights = np.exp(log_weights - log_weights.max() - _DEVIATIONS**2 / 2)
        shift = np.average(_DEVIATIONS, weights=weights)
        kept = np.clip(np.average((_DEVIATIONS - shift) ** 2, weights=weights), _LEAST_VARIANCE_KEPT, 1)
        self.mean += link * (shift / variance**0.5)
        self.covariance -= np.outer(link, link * ((1 - kept) / variance))
        self.own_information[[first, second]] += self.information(np.array([first]), np.array([second]))

    def information(self, firsts: Integers, seconds: Integers) -> Floats:
        """What one pair is expected to tell of each of these gaps."""
        blur = np.sqrt(1 + gap_variances(self.covariance, firsts, seconds))
        return np.asarray(np.interp((self.mean[firsts] - self.mean[seconds]) / blur, _LEADS, self._information) / blur)

    def after(self, pairs: Mapping[tuple[int, int], float]) -> tuple[Floats, Floats]:
        """The covariance, and each engine's own information, once so many more pairs of each pairing are in."""
        if not pairs:
            return self.covariance, self.own_information
        firsts, seconds = np.array(list(pairs)).T
        information = np.maximum(self.information(firsts, seconds) * list(pairs.values()), 1e-9)
        links = self.covariance[firsts] - self.covariance[seconds]
        among = links[:, firsts] - links[:, seconds] + np.diag(1 / information)
        own = self.own_information.copy()
        np.add.at(own, np.concatenate([firsts, seconds]), np.tile(information, 2))
        return self.covariance - links.T @ np.linalg.solve(among, links), own


def gap_variances(covariance: Floats, firsts: Integers, seconds: Integers) -> Floats:
    return np.asarray(covariance[firsts, firsts] + covariance[seconds, seconds] - 2 * covariance[firsts, seconds])
