"""Lays out the page's charts. Places are percentages, so that a chart stretches while its text keeps its size."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, floor, log10
from typing import NamedTuple

from ..formats.conclusion import Curve
from ..ratings.results import Rating
from ..solving.grades import Grades

MOST_STEPS = 7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[float]
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        """How far along the axis a value is, from 0 to 100."""
        low, high, value = self.low, self.high, min(max(value, self.low), self.high)
        if self.logarithmic:
            low, high, value = log10(low), log10(high), log10(value)
        return round(100 * (value - low) / (high - low), 2)

    def down(self, value: float) -> float:
        """The same for an upright axis, from the top."""
        return round(100 - self(value), 2)


def linear_axis(values: Iterable[float], *, tight: bool = False, least_step: float = 0.001) -> Axis:
    """An axis with round ticks. It runs from one tick to another or, if `tight`, between the extreme values."""
    low, *_, high = sorted([*values] * 2)
    high = max(high, low + least_step)
    steps = (factor * 10.0**power for power in count(floor(log10(least_step))) for factor in (1, 2, 5))
    step = next(step for step in steps if step * MOST_STEPS >= high - low)
    if tight:
        return Axis(low, high, [n * step for n in range(ceil(low / step), floor(high / step) + 1)])
    ticks = [n * step for n in range(floor(low / step), ceil(high / step) + 1)]
    return Axis(ticks[0], ticks[-1], ticks)


def logarithmic_axis(low: float, high: float) -> Axis:
    first = floor(log10(low))
    ticks = [10.0**power for power in range(first, max(ceil(log10(high)), first + 1) + 1)]
    return Axis(ticks[0], ticks[-1], ticks, logarithmic=True)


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


def mistakes_axis(grades: Grades) -> Axis:
    return linear_axis([0, *(engine.interval[1] for engine in grades.engines if engine.decisions)], least_step=0.01)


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
