"""TrueSkill's model, fitted to all the games at once by Newton's method.

A game compares two skills, each with noise, and is drawn if they come within a margin. The variables of the fit are the
skills, less 25, and then the margin, all in units of the noise of a game.
"""

from contextlib import suppress
from math import erfc, pi, sqrt
from statistics import NormalDist
from typing import NamedTuple

from .evidence import widening
from .libraries import Floats, Integers, np, trueskill
from .results import Rating
from .tally import DRAWN, LOST, Tally

NOISE: float = sqrt(2) * trueskill.BETA
"""The deviation of the luck in one game."""
SKILL_VARIANCE: float = (1.5 * trueskill.SIGMA / NOISE) ** 2
"""Of the prior. With TrueSkill's own, the gaps of a wide field would shrink by more than their errors allow."""
TOLERANCE = 0.01
"""A fit ends once a step is shorter than this many standard errors."""
MOST_STEPS = 100
WIDEST_LEAD = 25
"""Beyond this, the chance of an upset would underflow."""


class Skills(NamedTuple):
    """Estimates of skill with their joint errors, in the order of a tally's engines."""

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


_latest: dict[object, Skills] = {}


class _Slopes(NamedTuple):
    """For one game of each kind, its log-likelihood's slopes and, negated, its second derivatives."""

    by_lead: Floats
    by_margin: Floats
    lead_lead: Floats
    lead_margin: Floats
    margin_margin: Floats


class Fit:
    """The skills that best explain a tally's games, as `peak`. Their errors cost more, and come from `skills`."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._size = tally, len(tally.engines) + 1
        # Games of a kind have the same winner and loser, or else are drawn between the same two.
        white, black, result = (tally.games[column] for column in ("white", "black", "result"))
        games = np.where(result == LOST, black, white), np.where(result == LOST, white, black), result == DRAWN
        shape = self._size, self._size, 2
        kinds, self._kind_of_game = np.unique(np.ravel_multi_index(games, shape), return_inverse=True)
        self._winner, self._loser, self._drawn = np.unravel_index(kinds, shape)
        self._weights = np.bincount(self._kind_of_game, tally.weights).astype(np.float64)
        self._prior = self._prior_precision()
        self._variables = self._climb()
        self.peak = self._variables[:-1]

    def skills(self) -> Skills:
        """The skills, with errors from a sandwich estimate by opening or, if there is only one, from the model."""
        slopes = self._slopes(self._variables)
        information = self._information(slopes)
        covariance = np.linalg.inv(self._prior + information)
        openings, opening_of_game = np.unique(self._tally.games["opening"], return_inverse=True)
        if len(openings) > 1:
            # One opening that is typical of the model is added, for fields in which all the pairs were split.
            scatter = self._scatter(slopes, opening_of_game) + information / len(openings)
            covariance = covariance @ (self._prior + scatter * widening(len(openings))) @ covariance
        return Skills(trueskill.MU + NOISE * self.peak, NOISE**2 * covariance[:-1, :-1])

    def _scatter(self, slopes: _Slopes, openings: Integers) -> Floats:
        """How the pull on the variables differs from one opening to another, whoever played it."""
        kinds, weights = self._kind_of_game, self._tally.weights
        pulls = np.zeros((self._size, openings.max() + 1))
        np.add.at(pulls, (self._winner[kinds], openings), weights * slopes.by_lead[kinds])
        np.add.at(pulls, (self._loser[kinds], openings), -weights * slopes.by_lead[kinds])
        np.add.at(pulls[-1], openings, weights * slopes.by_margin[kinds])
        # Two engines with no upset yet would seem to have no scatter, so they are given what the model expects.
        unseen = self._by_pairing(self._weights * (slopes.lead_lead - slopes.by_lead**2))
        return np.asarray(pulls @ pulls.T + _along_leads(np.maximum(unseen, 0)))

    def _prior_precision(self) -> Floats:
        """The prior, which expects a late arrival near the earlier engines that it played, and anybody else near 25.

        Were all expected near one value, each strong arrival would drag the ladder beneath it down towards that value.
        """
        opponents = np.tril(self._by_pairing(self._weights))
        opponents[:-1][[engine.arrived is None for engine in self._tally.engines]] = 0
        surprise = np.eye(self._size) - opponents / np.maximum(opponents.sum(axis=1, keepdims=True), 1)
        return np.asarray(surprise.T @ surprise / SKILL_VARIANCE)

    def _climb(self) -> Floats:
        variables = np.zeros(self._size)
        variables[-1] = self._weights @ self._drawn / (self._weights.sum() + 1)
        for _ in range(MOST_STEPS):
            slopes = self._slopes(variables)
            gradient = self._by_variable(slopes.by_lead, slopes.by_margin) - self._prior @ variables
            step = np.linalg.solve(self._prior + self._information(slopes), gradient)
            # The margin must stay positive, so a step may at most halve it.
            variables += step / max(1, -2 * step[-1] / (variables[-1] or 1))
            if step @ gradient < TOLERANCE**2:
                break
        return variables

    def _slopes(self, variables: Floats) -> _Slopes:
        """The slopes here. The noise against a winner lies below `upper`; in a draw it lies above `lower` too."""
        lead, margin = (
            np.clip(variables[self._winner] - variables[self._loser], -WIDEST_LEAD, WIDEST_LEAD),
            variables[-1],
        )
        # A draw is taken from the weaker side, where its chance is not lost in rounding.
        side = np.where(self._drawn & (lead > 0), -1, 1)
        widens = np.where(self._drawn, 1, -1) * self._drawn.any()
        upper, lower = side * lead + widens * margin, side * lead - margin
        chance = cdf(upper) - self._drawn * cdf(lower)
        by_upper, by_lower = pdf(upper) / chance, -self._drawn * pdf(lower) / chance
        by_lead, by_margin = by_upper + by_lower, widens * by_upper - by_lower
        return _Slopes(
            side * by_lead,
            by_margin,
            by_lead**2 + upper * by_upper + lower * by_lower,
            side * (by_lead * by_margin + widens * upper * by_upper - lower * by_lower),
            by_margin**2 + widens**2 * upper * by_upper + lower * by_lower,
        )

    def _information(self, slopes: _Slopes) -> Floats:
        matrix = _along_leads(self._by_pairing(self._weights * slopes.lead_lead))
        matrix[-1] = matrix[:, -1] = self._by_variable(slopes.lead_margin, slopes.margin_margin)
        return matrix

    def _by_variable(self, by_lead: Floats, by_margin: Floats) -> Floats:
        """Sums slopes along the leads and the margin into a slope along each variable."""
        won, lost = (np.bincount(side, self._weights * by_lead, self._size) for side in (self._winner, self._loser))
        return np.append((won - lost)[:-1], self._weights @ by_margin)

    def _by_pairing(self, values: Floats) -> Floats:
        """Sums a value of each kind of game into a symmetric matrix of the engines."""
        matrix = np.zeros((self._size, self._size))
        np.add.at(matrix, (self._winner, self._loser), values)
        np.add.at(matrix, (self._loser, self._winner), values)
        return matrix


def fitted_skills(tally: Tally) -> Skills:
    """The skills that a tally gives. The latest are kept, as the end of a play asks for them several times."""
    key = tally.games.tobytes(), *(engine.arrived for engine in tally.engines)
    if (skills := _latest.get(key)) is None:
        _latest.clear()
        skills = _latest[key] = Fit(tally).skills()
    return skills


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


def _along_leads(by_pairing: Floats) -> Floats:
    """Turns a precision or a variance along each pairing's lead into a matrix over the skills."""
    return np.asarray(np.diag(by_pairing.sum(axis=1)) - by_pairing)


def cdf(x: Floats) -> Floats:
    return np.fromiter(map(erfc, (x / -sqrt(2)).tolist()), np.float64) / 2


def pdf(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / sqrt(2 * pi)
