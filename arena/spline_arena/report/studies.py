"""The parts of a run's page that each take a pass over its games."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..formats import FORMATS
from ..model.records import GameRecord
from ..ratings.results import Rating
from ..ratings.table import history_of
from ..ratings.tally import Tally
from ..solving.grades import Grades, sum_up_grades
from ..store import RunReader
from ..store.results import forfeits
from ..store.selections import spread_ids
from .charts import Axis, logarithmic_axis

MOST_GAMES = 2_000
MOST_PLIES = 60_000
REPORTS_OF_A_KIND = 3
MOST_REPORTS = 40


@dataclass(frozen=True)
class Forfeits:
    counts: dict[str, Counter[str]]
    """By engine, then by reason."""
    reported: list[GameRecord]

    @property
    def total(self) -> int:
        return sum(reasons.total() for reasons in self.counts.values())


class TimeUse(NamedTuple):
    """Each engine's fastest move, its three quartiles and its slowest, in microseconds."""

    engines: dict[str, list[int]]
    axis: Axis
    sample: int | None
    """How many games the times are from, unless it is all of them."""


class Studies(NamedTuple):
    """The slowest parts, which the server renews less often than the table."""

    history: Sequence[tuple[int, Mapping[str, Rating]]] = ()
    """The ratings after so many games."""
    grades: Grades | None = None
    time_use: TimeUse | None = None


def study(run: RunReader, counts: Tally, sample: Sequence[GameRecord]) -> Studies:
    # Each stage of the history is a whole fit, so a large field has fewer, and a very large one none.
    engines, by_pairing = len(counts.engines), FORMATS[run.tournament.format].has_fixed_pairings
    history = [] if engines > 300 else history_of(counts, 20 if engines <= 30 else 6, by_pairing)
    grades = sum_up_grades(run.tournament.names, run.grades(), counts.evidence()) if next(run.grades(), None) else None
    return Studies(history, grades, _time_use(sample, run.count()))


def find_forfeits(run: RunReader, only: Container[str] | None = None) -> Forfeits:
    """Count the forfeits, and choose some to report. Each engine and reason gets one report before any gets two."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    candidates = []
    for game_id, engine, reason, _ in forfeits(run):
        if only is not None and engine not in only:
            continue
        counts[engine][reason] += 1
        if counts[engine][reason] <= REPORTS_OF_A_KIND:
            candidates.append((counts[engine][reason], game_id))
    ids = [game_id for _, game_id in sorted(candidates)[:MOST_REPORTS]]
    return Forfeits(dict(counts), [game for game in run.games_with(sorted(ids)) if game.fault])


def select_games(run: RunReader, required: Sequence[GameRecord] = ()) -> list[GameRecord]:
    """Pairs of games spread over the run, and the `required` ones: so few that a page does not grow with its run."""
    chosen = {game.id: game for game in required}
    plies = 0
    for game in run.games_with(spread_ids(run, MOST_GAMES)):
        if plies >= MOST_PLIES and game.id % 2:
            break
        chosen[game.id] = game
        plies += len(game.moves)
    return [chosen[game_id] for game_id in sorted(chosen)]


def _time_use(games: Sequence[GameRecord], total: int) -> TimeUse | None:
    times: dict[str, list[int]] = defaultdict(list)
    for game in games:
        for first in (0, 1):
            times[game.mover(game.opening_plies + first + 1)] += game.times_us[first::2]
    engines = {name: _quartiles(sorted(moves)) for name, moves in times.items() if moves}
    if not engines:
        return None
    extremes = [max(time, 1) for quartiles in engines.values() for time in quartiles]
    return TimeUse(engines, logarithmic_axis(min(extremes), max(extremes)), len(games) if len(games) < total else None)


def _quartiles(ordered: list[int]) -> list[int]:
    return [ordered[round((len(ordered) - 1) * quarter / 4)] for quarter in range(5)]
