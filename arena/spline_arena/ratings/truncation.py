"""TrueSkill's V and W functions, over arrays. Leads and margins are in units of the performance gap's deviation."""

from functools import cache
from math import erfc, exp
from statistics import NormalDist

from .libraries import Floats, np, trueskill

# The library loses its precision, and then raises, not far beyond this many deviations.
WIDEST_GAP = 25.0
SMALLEST_W = 1e-12


def _cdf(x: float) -> float:
    return erfc(-x * 0.5**0.5) / 2


def _pdf(x: float) -> float:
    return exp(-x * x / 2) * _PEAK


_PEAK = NormalDist().pdf(0)
# The library's own distribution functions are approximations, and three times slower.
_MODEL = trueskill.TrueSkill(backend=(_cdf, _pdf, NormalDist().inv_cdf))


def after_win(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    grid, v, w, _ = _tables()
    x = lead - margin
    return np.interp(x, grid, v) + np.maximum(-WIDEST_GAP - x, 0), np.interp(x, grid, w)


def after_draw(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    points = list(zip(np.clip(lead, -WIDEST_GAP, WIDEST_GAP).tolist(), margin.tolist(), strict=True))
    v = np.array([_MODEL.v_draw(*point) for point in points])
    w = np.array([_MODEL.w_draw(*point) for point in points])
    return v, np.clip(w, SMALLEST_W, 1)


def chance_of_draw(lead: Floats, margin: Floats) -> Floats:
    grid, _, _, cdf = _tables()
    return np.interp(margin - lead, grid, cdf) - np.interp(-margin - lead, grid, cdf)


@cache
def _tables() -> tuple[Floats, Floats, Floats, Floats]:
    """The library takes one number at a time, and 100 engines need a million. Interpolation is off by under 1e-5."""
    grid = np.linspace(-WIDEST_GAP, WIDEST_GAP, 5001)
    points = grid.tolist()
    v = np.array([_MODEL.v_win(x, 0) for x in points])
    w = np.array([_MODEL.w_win(x, 0) for x in points])
    return grid, v, w, np.array([_MODEL.cdf(x) for x in points])
