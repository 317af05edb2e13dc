"""What is believed before any game: a Gaussian over the skills, less 25, and then the conditions of play."""

from typing import NamedTuple

from .evidence import Pairs, sums
from .libraries import Floats, np, trueskill
from .pair_model import ADVANTAGE, COLOUR, CONDITIONS, DECIDED, LOG_MARGIN, NOISE, SPREAD

SKILL_VARIANCE: float = (trueskill.SIGMA / NOISE) ** 2
NEVER = -50
"""Log odds so low that the likelihood is level around them, and no games can raise them."""


class Prior(NamedTuple):
    mean: Floats
    precision: Floats


def prior_for(pairs: Pairs, engines: int, founders: int, one_opening: bool) -> Prior:
    """The engines are in the order of their arrival, and the first `founders` were there from the start."""
    mean, precision = np.zeros(engines + CONDITIONS), np.zeros((engines + CONDITIONS,) * 2)
    precision[:engines, :engines] = _skills(pairs, engines, founders)
    mean[engines:], precision[engines:, engines:] = _conditions(one_opening)
    return Prior(mean, precision)


def _skills(pairs: Pairs, engines: int, founders: int) -> Floats:
    """A late arrival is expected near the earlier engines that it played, and anybody else near 25.

    Were all expected near one value, each strong arrival would drag the ladder beneath it down towards that value.
    """
    if founders >= engines:
        return np.eye(engines) / SKILL_VARIANCE
    later, earlier = np.maximum(pairs.first, pairs.second), np.minimum(pairs.first, pairs.second)
    opponents = np.tril(sums(later * engines + earlier, pairs.count, engines**2).reshape(engines, engines), -1)
    opponents[:founders] = 0
    played = opponents.sum(axis=1, keepdims=True)
    surprise = (np.eye(engines) - opponents / np.maximum(played, 1)) / np.sqrt(SKILL_VARIANCE * (1 + (played > 0)))
    return np.asarray(surprise.T @ surprise)


def _conditions(one_opening: bool) -> Prior:
    """Lopsided openings can only widen the gaps that a score implies, so they are doubted until pairs show them."""
    mean, covariance = np.zeros(CONDITIONS), np.zeros((CONDITIONS, CONDITIONS))
    for term, centre, variance in [
        (ADVANTAGE, 0, SKILL_VARIANCE),
        (COLOUR, 0, SKILL_VARIANCE),
        (SPREAD, -3.5, 1.5**2),
        (LOG_MARGIN, -1, 2**2),
    ]:
        mean[term], covariance[term, term] = centre, variance
    # Where some openings are decided one way, others probably are the other way.
    mean[DECIDED], covariance[DECIDED, DECIDED] = -7, 2.5**2 + np.eye(4)
    if one_opening:
        # One opening cannot differ from itself. Its whole bias is in the terms for colour and the move.
        mean[SPREAD] = mean[DECIDED] = NEVER
    return Prior(mean, np.linalg.inv(covariance).astype(np.float64))
