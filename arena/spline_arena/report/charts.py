"""Lays out the charts of the ratings and of a format's curves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..formats.conclusion import Curve
from ..ratings import Rating
from .axes import Axis, linear_axis

Polyline = Sequence[tuple[float, float]]


class Series(NamedTuple):
    """The SVG points of a line, and of the band of uncertainty around it."""

    line: str
    band: str = ""


@dataclass(frozen=True)
class LineChart:
    x: Axis
    y: Axis
    series: list[Series]


def rating_axis(ratings: Iterable[tuple[float, float]]) -> Axis:
    return linear_axis([mu + sigmas * sigma for mu, sigma in ratings for sigmas in (-2, 2)] or [0, 50])


def history_chart(history: Sequence[tuple[int, Mapping[str, Rating]]], ranking: Sequence[str]) -> LineChart | None:
    """A series for each engine of `ranking`. The first bands may leave the chart, or they would flatten the rest."""
    if len(history) < 2:
        return None
    x = linear_axis([history[0][0], history[-1][0]], tight=True, least_step=1)
    final = rating_axis(history[-1][1].values())
    y = linear_axis([final.low, final.high, *(mu for _, ratings in history for mu, _ in ratings.values())])

    def path(name: str, sigmas: int) -> Polyline:
        return [(games, stage[name].mu + sigmas * stage[name].sigma) for games, stage in history if name in stage]

    series = [
        Series(points(path(name, 0), x, y), points([*path(name, 2), *path(name, -2)[::-1]], x, y)) for name in ranking
    ]
    return LineChart(x, y, series)


def curve_chart(curve: Curve) -> LineChart:
    path, bounds = curve.path, curve.bounds.values()
    x = linear_axis([0, max(path[-1][0], 2)], tight=True, least_step=1)
    room = (max(bounds, default=0) - min(bounds, default=0)) / 8  # For the bounds' labels.
    y = linear_axis([*(level + side * room for level in bounds for side in (-1, 1)), *(value for _, value in path)])
    return LineChart(x, y, [Series(points(path, x, y))])


def points(path: Polyline, x: Axis, y: Axis) -> str:
    return " ".join(f"{x(along):g},{y.down(up):g}" for along, up in path)
