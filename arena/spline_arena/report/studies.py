"""The parts of a run's page that each take a pass over its games. The server renews them less often than the table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..formats import FORMATS
from ..model.records import GameRecord
from ..ratings.results import Rating
from ..ratings.table import history_of
from ..ratings.tally import Tally
from ..store import RunReader
from ..store.selections import spread_ids
from .charts import Axis, logarithmic_axis
from .mistakes import Grades, summarise_grades

MOST_GAMES = 2_000
MOST_PLIES = 60_000


class TimeUse(NamedTuple):
    """Each engine's fastest move, its three quartiles and its slowest, in microseconds."""

    engines: dict[str, list[int]]
    axis: Axis
    sample: int | None
    """How many games the times are from, unless it is all of them."""


class Studies(NamedTuple):
    history: Sequence[tuple[int, Mapping[str, Rating]]] = ()
    """The ratings after so many games."""
    grades: Grades | None = None
    time_use: TimeUse | None = None


def study(run: RunReader, counts: Tally, sample: Sequence[GameRecord]) -> Studies:
    # Each stage of the history is a whole fit, so a large field has fewer, and a very large one none.
    engines, by_pairing = len(counts.engines), FORMATS[run.tournament.format].has_fixed_pairings
    history = [] if engines > 300 else history_of(counts, 20 if engines <= 30 else 6, by_pairing)
    return Studies(history, summarise_grades(run), _time_use(sample, run.count()))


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
