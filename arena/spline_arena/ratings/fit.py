"""The skills and the conditions of play, fitted to all the games at once.

The fit is the peak of the posterior, found by Fisher scoring, and the Gaussian around it.
"""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt
from statistics import NormalDist

from .evidence import DRAWN, UNPLAYED, Evidence, Pairs, sums
from .libraries import Floats, Integers, np, trueskill
from .likelihood import Likelihood
from .pair_model import CONDITIONS, DECIDED, NOISE, SPREAD, white_lead
from .prior import NEVER, prior_for
from .results import Rating
from .skills import Skills

TOLERANCE = 0.01
"""A fit ends when its next step would be shorter than this many standard errors."""
MOST_STEPS = 200
STEPS_IN_THE_SKILLS_ALONE = 2
SHORTEST_REACH = 1e-6
DAMPING_OF_A_RETURN = 20
LONGEST_STEP_IN_A_CONDITION = 1.5


class Fit:
    """The ratings that best explain the evidence.

    `names` are in the order of arrival, and all but the first `founders` came late. Starting from an `earlier` fit
    saves some steps. If all the games had `one_opening`, the model is plainly TrueSkill's.
    """

    def __init__(
        self,
        names: Sequence[str],
        evidence: Evidence,
        founders: int | None = None,
        earlier: "Fit | None" = None,
        one_opening: bool = False,
    ) -> None:
        self.names = list(names)
        self._index = {name: number for number, name in enumerate(names)}
        self._pairs = Pairs.of(names, evidence)
        self._seen = self._pairs.by_outcome()
        self.draws = bool(self._seen[:, DRAWN].any() or self._seen[:, :, DRAWN].any())
        self._prior = prior_for(self._pairs, len(names), len(names) if founders is None else founders, one_opening)
        self._peak = self._climb(self._start(earlier, one_opening))
        self._covariance = np.linalg.inv(self._prior.precision + self._peak.information()).astype(np.float64)

    @property
    def conditions(self) -> Floats:
        return self._peak.variables[-CONDITIONS:]

    def skills(self) -> Skills:
        skills = slice(len(self.names))
        mean = self._peak.variables[skills] * NOISE + trueskill.MU
        return Skills(self.names, mean, self._covariance[skills, skills] * NOISE**2)

    def own_information(self) -> Floats:
        """What each engine's games tell of its skill, in units of the noise, were all else known."""
        pairs, about_leads = self._pairs, self._peak.lead_information[0]
        return sums(pairs.first, about_leads, len(self.names)) + sums(pairs.second, about_leads, len(self.names))

    def mover_shares(self) -> Floats:
        """The shares of the openings that have White to move, and Black."""
        counts = self._seen.sum(axis=(1, 2)) + 1e-9
        return np.asarray(counts / counts.sum())

    def advantage_and_colour(self) -> tuple[Rating, Rating | None]:
        """What the move and White are worth. They can be told apart only if each side has had the move."""
        if self._seen[0].any() and self._seen[1].any():
            return self._white_leads(0.5, -0.5), self._white_leads(0.5, 0.5)
        return self._white_leads(0, -1) if self._seen[1].any() else self._white_leads(1, 0), None

    def chance_better(self, name: str, other: str) -> float:
        """The pairs between these two are judged by how unlikely equal engines would have been to play them.

        Judged at the peak, like all the others, a one-sided record would seem weak evidence, since it leaves the size
        of the gap so uncertain. Between equal engines a split pair is no evidence either way.
        """
        i, j = self._index[name], self._index[other]
        rows = [i, j, *range(len(self.names), len(self._covariance))]
        to_lead = np.eye(len(rows))[1:]
        to_lead[0, :2] = 1, -1
        precision = np.linalg.inv(to_lead @ self._covariance[np.ix_(rows, rows)] @ to_lead.T)
        own, signs = self._whole_pairs_between(i, j)
        information = self._peak.lead_information[:, own]
        precision[0, 0] -= information[0].sum()
        precision[0, 1:] = precision[1:, 0] = precision[0, 1:] - information[1:] @ signs
        pull = precision[0] * (self._peak.variables[i] - self._peak.variables[j])
        counts, level_slopes = self._pairs.count[own], self._peak.level_slopes[own]
        pull[0] += signs @ (counts * level_slopes - self._peak.lead_slopes[own])
        precision[0, 0] += counts @ level_slopes**2
        covariance = np.linalg.inv(precision)[0]
        return NormalDist().cdf(float(covariance @ pull) / sqrt(covariance[0]))

    def _whole_pairs_between(self, i: int, j: int) -> tuple[Integers, Floats]:
        """Their places among the pairs, and 1 or -1 as `i` or `j` had White first."""
        keys = np.array([i * len(self.names) + j, j * len(self.names) + i])
        starts, ends = np.searchsorted(self._pairings, [keys, keys + 1])
        places = np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])
        _, *results = np.unravel_index(self._pairs.outcome[places], self._seen.shape)
        places = places[np.maximum(*results) < UNPLAYED]
        return places, np.where(self._pairs.first[places] == i, 1.0, -1.0)

    @cached_property
    def _pairings(self) -> Integers:
        return self._pairs.first * len(self.names) + self._pairs.second

    def _white_leads(self, *weights: float) -> Rating:
        """A weighted sum of White's lead with the move and without it."""
        leads, slopes = zip(*(white_lead(self.conditions, self.draws, mover) for mover in (0, 1)), strict=True)
        slope = np.dot(weights, slopes)
        variance = slope @ self._covariance[-CONDITIONS:, -CONDITIONS:] @ slope
        return Rating(float(np.dot(weights, leads)) * NOISE, sqrt(variance) * NOISE)

    def _start(self, earlier: "Fit | None", one_opening: bool) -> Floats:
        start = self._prior.mean.copy()
        conditions = start[-CONDITIONS:]
        if earlier:
            skills = dict(zip(earlier.names, earlier._peak.variables, strict=False))
            start[:] = [*(skills.get(name, 0) for name in self.names), *earlier.conditions]
        if one_opening:
            conditions[SPREAD] = conditions[DECIDED] = NEVER
        else:
            # Where there is next to no lopsidedness the posterior is level, and a climb from there would not find it.
            conditions[SPREAD], conditions[DECIDED] = max(conditions[SPREAD], -1), np.maximum(conditions[DECIDED], -3)
        # While the skills are far out, the conditions would be bent to explain the games in their place.
        for _ in range(0 if earlier else STEPS_IN_THE_SKILLS_ALONE):
            gradient, curvature = self._slopes(Likelihood(self._pairs, start, self.draws))
            start[:-CONDITIONS] += np.linalg.solve(curvature[:-CONDITIONS, :-CONDITIONS], gradient[:-CONDITIONS])
        return start

    def _climb(self, start: Floats) -> Likelihood:
        point, reach = Likelihood(self._pairs, start, self.draws), 1.0
        for _ in range(MOST_STEPS):
            step, promise = self._newton_step(point)
            if promise < TOLERANCE**2:
                break
            reach = min(2 * reach, 1, LONGEST_STEP_IN_A_CONDITION / np.abs(step[-CONDITIONS:]).max(initial=1))
            while not (higher := self._step_up(point, reach * step, reach * promise / 4)):
                if (reach := reach / 2) < SHORTEST_REACH:
                    return point
            point = higher
        return point

    def _step_up(self, point: Likelihood, step: Floats, least_gain: float) -> Likelihood | None:
        """Where several conditions explain the games alike, the peak is a curved ridge, and a straight step leaves it.

        So a step that falls short gets one more, to bring it back, before it is given up.
        """
        goal, trial = self._height(point) + least_gain, self._moved(point, step)
        if self._height(trial) < goal:
            trial = self._moved(trial, self._newton_step(trial, DAMPING_OF_A_RETURN)[0])
        return trial if self._height(trial) >= goal else None

    def _newton_step(self, point: Likelihood, damping: float = 0) -> tuple[Floats, float]:
        """The step to the peak, and the square of its length in standard errors."""
        gradient, curvature = self._slopes(point, damping)
        step = np.linalg.solve(curvature, gradient).astype(np.float64)
        return step, float(step @ gradient)

    def _slopes(self, point: Likelihood, damping: float = 0) -> tuple[Floats, Floats]:
        """The posterior's gradient and curvature."""
        gradient = point.gradient() - self._prior.precision @ (point.variables - self._prior.mean)
        return gradient, (1 + damping) * self._prior.precision + point.information()

    def _moved(self, point: Likelihood, step: Floats) -> Likelihood:
        step = step / max(1, np.abs(step[-CONDITIONS:]).max() / LONGEST_STEP_IN_A_CONDITION)
        return Likelihood(self._pairs, point.variables + step, self.draws)

    def _height(self, point: Likelihood) -> float:
        away = point.variables - self._prior.mean
        return point.logarithm - float(away @ self._prior.precision @ away) / 2
