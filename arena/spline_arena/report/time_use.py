"""How long the engines thought."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from .charts import Axis, logarithmic_axis
from .selection import Selection


class MoveTimes(NamedTuple):
    """The spread of an engine's times for a move, in microseconds."""

    fastest: int
    lower_quartile: int
    median: int
    upper_quartile: int
    slowest: int


@dataclass(frozen=True)
class TimeUse:
    engines: dict[str, MoveTimes]
    axis: Axis
    sample: int | None
    """How many games the times are from, unless it is all of them."""


def time_use(selection: Selection) -> TimeUse | None:
    times: dict[str, list[int]] = defaultdict(list)
    for game in selection.games:
        for first in (0, 1):
            times[game.mover(game.opening_plies + first + 1)] += game.times_us[first::2]
    engines = {name: _summarise(sorted(moves)) for name, moves in times.items() if moves}
    if not engines:
        return None
    extremes = [max(time, 1) for summary in engines.values() for time in summary]
    sample = None if selection.is_whole else len(selection.games)
    return TimeUse(engines, logarithmic_axis(min(extremes), max(extremes)), sample)


def _summarise(ordered: list[int]) -> MoveTimes:
    return MoveTimes(*(ordered[round((len(ordered) - 1) * quarter / 4)] for quarter in range(5)))
