"""Names the values with which the engine forfeited its trials."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...ratings.libraries import Floats, np
from ...store import RunReader
from ...store.results import forfeited_colours
from ...support.text import plural
from .optimiser import Trial
from .space import Space, spell

DEEDS = {"crash": "crashed", "time": "lost on time", "illegal": "played an illegal move"}
# An option is blamed if the sides within its span of failures failed this many times as often as the sides overall.
TELLING_RATIO = 1.5


class ForfeitFinding(NamedTuple):
    sentence: str
    blamed_option: str | None


def describe_forfeits(run: RunReader, space: Space, trials: Sequence[Trial]) -> list[ForfeitFinding]:
    """One for each reason."""
    failures: dict[str, dict[int, Floats]] = defaultdict(dict)
    for game_id, colour, reason in forfeited_colours(run, up_to=2 * len(trials)):
        trial, first_is_white = trials[(game_id - 1) // 2], game_id % 2 == 1
        failures[reason][game_id] = trial.first if first_is_white == (colour == "white") else trial.second
    return [_describe(reason, points, space, trials) for reason, points in failures.items()]


def _describe(reason: str, points: dict[int, Floats], space: Space, trials: Sequence[Trial]) -> ForfeitFinding:
    first_id, first_point = next(iter(points.items()))
    first_values = ", ".join(f"{name} {value}" for name, value in space.settings(space.values(first_point)))
    failed = np.array(list(points.values()))
    sides = np.array([trial[:2] for trial in trials]).reshape(-1, len(first_point))
    least, most = failed.min(axis=0), failed.max(axis=0)
    share_within = ((least <= sides) & (sides <= most)).mean(axis=0)
    suspect, span = int(share_within.argmin()), ""
    if len(failed) > 2 and share_within[suspect] * TELLING_RATIO < 1:
        low, high = (spell(space.values(end)[suspect]) for end in (least, most))
        span = f", always with {space.names[suspect]} {low if low == high else f'from {low} to {high}'}"
    how_often = f"The engine {DEEDS[reason]} in {plural(len(failed), 'game')}{span}."
    blamed = space.names[suspect] if span else None
    return ForfeitFinding(f"{how_often} The first was game {first_id}: {first_values}.", blamed)
