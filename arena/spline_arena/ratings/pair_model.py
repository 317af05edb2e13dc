"""The chance of each outcome of a colour-swapped pair of games.

A game is TrueSkill's: White wins if its lead in skill, plus the opening's bias, plus noise, passes the draw margin.
Both games of a pair have the same bias, which is unknown, and is averaged out here. Some openings are decided, whoever
plays them; the biases of the others are spread normally around the sum of two terms, for having White and for having
the move. Everything is in units of the noise.
"""

from math import erfc, pi, sqrt
from statistics import NormalDist
from typing import NamedTuple

from .evidence import DRAWN, LOST, OUTCOMES, UNPLAYED, WON
from .libraries import Floats, np, trueskill

NOISE: float = sqrt(2) * trueskill.BETA

# The conditions of play. The last four are the log odds of a decided opening, by the side to move and the winner.
ADVANTAGE, COLOUR, SPREAD, LOG_MARGIN = range(4)
DECIDED = slice(4, 8)
CONDITIONS = 8
WIDEST_SPREAD = 1.5
"""SPREAD is the log odds of a share of this. Anything wider could not be told from decided openings."""

_MOVER_SIGN = np.array([1.0, -1.0])
_BIASES, _BIAS_WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
_BIAS_WEIGHTS /= _BIAS_WEIGHTS.sum()
_LEAST_CHANCE = 1e-100
# The outcomes of an opening that is decided for Black, and for White.
_CERTAIN = np.array([np.outer(game, game) for game in np.eye(4)[[LOST, WON]] + np.eye(4)[UNPLAYED]])[..., None]


class Chances(NamedTuple):
    """Tables by OUTCOMES and then by the lead of the engine that has White first."""

    chance: Floats
    slopes: Floats
    """Of the logarithm of `chance`: first along the lead, then along each condition."""


def pair_chances(leads: Floats, conditions: Floats, draws: bool) -> Chances:
    """The chance of each outcome of a pair of games, at each lead.

    `leads` must be symmetric about 0, so that the return game's table is the first game's backwards.
    """
    spread_share = 1 / (1 + np.exp(-conditions[SPREAD]))
    spread = WIDEST_SPREAD * spread_share * _BIASES
    bias = conditions[COLOUR] + conditions[ADVANTAGE] * _MOVER_SIGN[:, None] + spread
    game, by_lead, by_margin = _game_chances(bias[..., None] + leads, np.exp(conditions[LOG_MARGIN]) if draws else 0)

    def with_return_game(first_game: Floats) -> Floats:
        return np.asarray(np.einsum("mabl,mcbl->macl", first_game * _BIAS_WEIGHTS[:, None], game[..., ::-1]))

    def in_either_game(slope: Floats, sign: int = 1) -> Floats:
        return slope + sign * slope.swapaxes(1, 2)[..., ::-1]

    decided = np.exp(conditions[DECIDED]).reshape(2, 2)
    open_share = 1 / (1 + decided.sum(axis=1, keepdims=True))
    decided *= open_share
    pair_by_lead = with_return_game(by_lead)
    slopes = np.zeros((1 + CONDITIONS, *OUTCOMES, len(leads)))
    slopes[0] = in_either_game(pair_by_lead, -1)
    slopes[1 + COLOUR] = in_either_game(pair_by_lead)
    slopes[1 + ADVANTAGE] = slopes[1 + COLOUR] * _MOVER_SIGN[:, None, None, None]
    slopes[1 + SPREAD] = in_either_game(with_return_game(by_lead * spread[:, None])) * (1 - spread_share)
    slopes[1 + LOG_MARGIN] = in_either_game(with_return_game(by_margin))
    slopes *= open_share[..., None, None]

    chance = with_return_game(game) * open_share[..., None, None] + np.tensordot(decided, _CERTAIN, 1)
    for number, (mover, winner) in enumerate(np.ndindex(2, 2), start=1 + DECIDED.start):
        slopes[number, mover] = decided[mover, winner] * (_CERTAIN[winner] - chance[mover])
    chance += _LEAST_CHANCE
    return Chances(chance, slopes / chance)


def expected_over_outcomes(chances: Chances, values: Floats) -> Floats:
    """Put in place of each of `values` their mean over the outcomes in which the same games of the pair were played."""
    expected, weighted = np.zeros_like(values), values * chances.chance
    played, unplayed = slice(UNPLAYED), slice(UNPLAYED, None)
    for games in (played, played), (played, unplayed), (unplayed, played):
        part = (..., *games, slice(None))
        expected[part] = weighted[part].sum(axis=(-3, -2), keepdims=True)
    return expected


def white_lead(conditions: Floats, draws: bool, mover: int) -> tuple[float, Floats]:
    """The one bias that would give White the same score between equal engines, and its slopes along the conditions."""
    chances, normal = pair_chances(np.zeros(1), conditions, draws), NormalDist()
    lead, slopes = 0.0, np.zeros(CONDITIONS)
    for result, weight in (WON, 0.5), (LOST, -0.5):
        chance = min(float(chances.chance[mover, result, UNPLAYED, 0]), 1 - 1e-15)
        deviations = normal.inv_cdf(chance)
        lead += weight * deviations
        slopes += weight * chance * chances.slopes[1:, mover, result, UNPLAYED, 0] / normal.pdf(deviations)
    return lead, slopes


def _game_chances(lead: Floats, margin: float) -> tuple[Floats, Floats, Floats]:
    """By mover, result, bias and lead: the chance, and its slopes along the lead and the margin's logarithm."""
    win, loss = _cdf(lead - margin), _cdf(-lead - margin)
    win_edge, loss_edge = _pdf(lead - margin), _pdf(lead + margin)
    chance, by_lead, by_margin = np.zeros((3, len(lead), 4, *lead.shape[1:]))
    chance[:, LOST], chance[:, WON], chance[:, UNPLAYED] = loss, win, 1
    by_lead[:, LOST], by_lead[:, WON] = -loss_edge, win_edge
    if margin:
        # Not 1 - win - loss, which is all rounding error far from a lead of 0.
        chance[:, DRAWN] = _cdf(margin - np.abs(lead)) - np.minimum(win, loss)
        by_lead[:, DRAWN] = loss_edge - win_edge
        by_margin[:, :UNPLAYED] = margin * np.stack([-loss_edge, loss_edge + win_edge, -win_edge], axis=1)
    return chance, by_lead, by_margin


def _cdf(x: Floats) -> Floats:
    return np.fromiter(map(erfc, (x.ravel() / -sqrt(2)).tolist()), np.float64).reshape(x.shape) / 2


def _pdf(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / sqrt(2 * pi)
