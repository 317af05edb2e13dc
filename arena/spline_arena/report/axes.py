"""The scales of the charts. Places are percentages, so that a chart stretches while its text keeps its size."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from math import ceil, floor, log10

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
