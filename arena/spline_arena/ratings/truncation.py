"""TrueSkill's V and W functions, over arrays. Leads and margins are in units of the performance gap's deviation."""

from functools import cache
from math import erfc, pi, sqrt

from .libraries import Floats, np, trueskill

# The library loses its precision, and then raises, not far beyond this many deviations.
WIDEST_GAP = 25.0
SMALLEST_W = 1e-12

_MODEL = trueskill.TrueSkill()


def after_win(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    grid, v, w = _tables()
    x = lead - margin
    return np.interp(x, grid, v) + np.maximum(-WIDEST_GAP - x, 0), np.interp(x, grid, w)


def after_draw(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """The library's formulas, written out: they have two arguments, which a table would not serve."""
    gap = np.minimum(np.abs(lead), WIDEST_GAP)
    upper, lower = margin - gap, -margin - gap
    mass = _cdf(upper) - _cdf(lower)
    v = (_pdf(lower) - _pdf(upper)) / mass
    w = v**2 + (upper * _pdf(upper) - lower * _pdf(lower)) / mass
    return v * np.sign(lead), np.clip(w, SMALLEST_W, 1)


def chance_of_draw(lead: Floats, margin: Floats) -> Floats:
    return _cdf(margin - lead) - _cdf(-margin - lead)


def _cdf(x: Floats) -> Floats:
    return np.fromiter(map(erfc, (-x / sqrt(2)).tolist()), np.float64) / 2


def _pdf(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / sqrt(2 * pi)


@cache
def _tables() -> tuple[Floats, Floats, Floats]:
    """The library takes one number at a time, and 100 engines need a million. Interpolation is off by about 1e-5."""
    grid = np.linspace(-WIDEST_GAP, WIDEST_GAP, 5001)
    points = grid.tolist()
    v = np.array([_MODEL.v_win(x, 0) for x in points])
    w = np.array([_MODEL.w_win(x, 0) for x in points])
    return grid, v, w
