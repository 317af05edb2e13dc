"""How well given skills and conditions explain the evidence, and how that changes with them.

The model is evaluated once for each lead or, in a large field, on a grid of leads. Each kind of pair is a look-up.
"""

from functools import cached_property
from math import ceil

from .evidence import Pairs, sums
from .libraries import Floats, Integers, np
from .pair_model import CONDITIONS, expected_over_outcomes, pair_chances

MOST_EXACT_PAIRINGS = 128
STEPS_PER_UNIT = 16
WIDEST_LEAD = 12


class Likelihood:
    """The pairs' likelihood at these `variables`: the skills, in units of the noise, and then the conditions."""

    def __init__(self, pairs: Pairs, variables: Floats, draws: bool) -> None:
        self.pairs, self.variables = pairs, variables
        self._engines = len(variables) - CONDITIONS
        leads = np.clip(variables[pairs.first] - variables[pairs.second], -WIDEST_LEAD, WIDEST_LEAD)
        self._table = _ExactLeads(leads) if len(pairs.pairing_starts) <= MOST_EXACT_PAIRINGS else _GridOfLeads(leads)
        self._within_reach = np.abs(leads) < WIDEST_LEAD
        self.chances = pair_chances(self._table.leads, variables[self._engines :], draws)
        self._cells: Integers = pairs.outcome * len(self._table.leads) + self._table.nearest
        self._logs = np.log(self.chances.chance).ravel()
        self._counts: Floats = np.zeros(len(self._logs))
        for step, share in self._table.shares().items():
            self._counts += sums(self._cells + step, pairs.count * share, len(self._logs))
        self.logarithm = float(self._counts @ self._logs)

    def gradient(self) -> Floats:
        by_conditions = self.chances.slopes[1:].reshape(CONDITIONS, -1) @ self._counts
        return np.concatenate([self._by_engine(*self.pairs.by_pairing(self.lead_slopes)), by_conditions])

    def information(self) -> Floats:
        """Fisher's, which unlike the curvature is never negative."""
        pairs, engines = self.pairs, self._engines
        matrix = np.zeros((len(self.variables), len(self.variables)))
        first, second, (about_leads, *shared) = pairs.by_pairing(self.lead_information)
        links = sums(first * engines + second, about_leads, engines**2).reshape(engines, engines)
        links += links.T
        matrix[:engines, :engines] = np.diag(links.sum(axis=1)) - links
        matrix[engines:, :engines] = [self._by_engine(first, second, row) for row in shared]
        matrix[:engines, engines:] = matrix[engines:, :engines].T
        slopes = self.chances.slopes[1:].reshape(CONDITIONS, -1)
        counts = sums(self._cells, pairs.count, len(self._logs)).reshape(self.chances.chance.shape)
        expected_counts = expected_over_outcomes(self.chances, counts / self.chances.chance) * self.chances.chance
        matrix[engines:, engines:] = slopes * expected_counts.ravel() @ slopes.T
        return matrix

    @cached_property
    def lead_slopes(self) -> Floats:
        """For each kind of pair, the slope of its log-likelihood along its lead."""
        slopes = self._table.slopes(self._logs, self.chances.slopes[0].ravel(), self._cells)
        return np.where(self._within_reach, self.pairs.count * slopes, 0)

    @cached_property
    def lead_information(self) -> Floats:
        """A column for each kind of pair: its information on its lead, then what that shares with each condition."""
        slopes = self.chances.slopes
        table = expected_over_outcomes(self.chances, slopes * slopes[0]).reshape(len(slopes), -1)
        return np.asarray(table.take(self._cells, axis=1) * self.pairs.count)

    @cached_property
    def level_slopes(self) -> Floats:
        """The slope of the log-likelihood of one pair of each kind, were its two engines equal."""
        return self.chances.slopes[0, ..., len(self._table.leads) // 2].ravel()[self.pairs.outcome]

    def _by_engine(self, first: Integers, second: Integers, by_lead: Floats) -> Floats:
        return sums(first, by_lead, self._engines) - sums(second, by_lead, self._engines)


class _ExactLeads:
    def __init__(self, leads: Floats) -> None:
        self.leads = np.unique(np.concatenate([leads, -leads, [0]]))
        self.nearest = np.searchsorted(self.leads, leads)

    def shares(self) -> dict[int, Floats]:
        return {0: np.ones(1)}

    def slopes(self, _logs: Floats, slopes: Floats, cells: Integers) -> Floats:
        return slopes[cells]


class _GridOfLeads:
    """Each pair is shared among three points of the grid by a quadratic B-spline, which keeps the likelihood smooth."""

    def __init__(self, leads: Floats) -> None:
        steps = leads * STEPS_PER_UNIT
        reach, nearest = ceil(np.abs(steps).max()) + 1, np.rint(steps)
        self.leads = np.arange(-reach, reach + 1) / STEPS_PER_UNIT
        self.nearest = nearest.astype(np.int64) + reach
        self._offsets = steps - nearest

    def shares(self) -> dict[int, Floats]:
        offsets = self._offsets
        return {-1: (0.5 - offsets) ** 2 / 2, 0: 0.75 - offsets**2, 1: (0.5 + offsets) ** 2 / 2}

    def slopes(self, logs: Floats, _slopes: Floats, cells: Integers) -> Floats:
        below, here, above = (logs[cells + step] for step in (-1, 0, 1))
        slopes = (0.5 - self._offsets) * (here - below) + (0.5 + self._offsets) * (above - here)
        return np.asarray(slopes * STEPS_PER_UNIT)
