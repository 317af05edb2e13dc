"""One run as its readers see it while it grows."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..formats import FORMATS
from ..presentation.overview import overview_of
from ..presentation.search_stats import measure_searches
from ..ratings.results import Rating, Ratings
from ..ratings.table import rate
from ..ratings.tally import tally
from ..report.context import Studies, page_context, rating_history
from ..report.forfeits import Forfeits, find_forfeits
from ..report.mistakes import summarise_grades
from ..report.replay import featured_game
from ..report.selection import select_games
from ..report.steps import board_data
from ..report.time_use import time_use
from ..store import RunReader
from ..store.selections import latest_ids, spread_ids
from ..support.text import printable
from .live import LiveValue, PageState
from .reveal import can_be_revealed, official_standings
from .run_folders import RunFolders, as_row, path_of, stamp_of_run
from .run_json import identity_of, ratings_document

TABLE_SECONDS = 1.5
# A study may take a 250th of one core, and a small run's table a 35th.
STUDY_REST = 250
TABLE_REST = 35
QUICK_STUDY_SECONDS = 0.1
FIRST_STUDIES_SECONDS = 1.5
NEWEST_GAMES = 8
FEATURED_AMONG = 100

_STUDIES: dict[str, Callable[[RunReader], object]] = {
    "history": lambda run: rating_history(run, tally([run])),
    "grades": summarise_grades,
    "time_use": lambda run: time_use(select_games(run, ())),
}


class LiveRun:
    """The ratings follow every change. The slower studies are renewed apart, so that they never hold those up."""

    def __init__(self, name: str, folder: Path, runs: RunFolders, *, public: bool) -> None:
        self.name, self.folder, self.public = name, folder, public
        self._runs = runs
        self.state = LiveValue(self._make_state, self._stamp, _table_rest)
        self._identity: str | None = None
        self._has_waited = False
        self._start_afresh()

    async def renew_studies(self) -> None:
        """The first reader waits a little for them, so that the page's sections do not appear one by one."""
        renewals = [renewal for study in self._studies.values() if (renewal := study.poke())]
        if renewals and not self._has_waited:
            self._has_waited = True
            await asyncio.wait(renewals, timeout=FIRST_STUDIES_SECONDS)
            if renewal := self.state.poke():
                await asyncio.wait([renewal])

    def _start_afresh(self) -> None:
        self._studies = {key: self._live_study(study) for key, study in _STUDIES.items()}
        self._search_stats = self._live_study(lambda run: measure_searches([run], run.tournament.names))
        self._forfeits = Forfeits({}, [])
        self._forfeits_found_for = 0, 0
        self._featured: int | None = None
        self._latest: list[int] = []
        self._newest: list[int] = []

    def _stamp(self) -> object:
        stamp = stamp_of_run(self.folder)
        if not stamp.quiet:
            self._search_stats.poke()  # Unlike the other studies, this one is wanted by every kind of reader.
        finals = {name: stamp_of_run(final) for name, final in self._runs.finals_of(self.name, self.folder).items()}
        return stamp, finals, [study.renewals for study in self._studies.values()]

    def _live_study(self, study: Callable[[RunReader], object]) -> LiveValue[Any]:
        def make() -> object:
            with RunReader.open(self.folder) as run:
                return study(run)

        return LiveValue(make, lambda: stamp_of_run(self.folder).change, _study_rest)

    def _make_state(self) -> PageState:
        # Taken before the run is opened, so that no study knows an engine that the ratings do not.
        found = {key: study.value for key, study in self._studies.items()}
        with RunReader.open(self.folder) as run:
            if self._identity not in (None, identity_of(run)):
                self._start_afresh()
                found = {}
            self._identity = identity_of(run)
            # Once the games have stopped, nothing is carried over, so that the JSON is the command line's.
            stamp = stamp_of_run(self.folder)
            is_growing = not (run.finished or stamp.quiet)
            ratings = rate([run])
            overview = overview_of([run], ratings, self._search_stats.value if is_growing else None)
            context = page_context(run, overview, self._complete(run, ratings, found), public=self.public)
            league, _, final = self.name.partition("/")
            context |= {
                "path": path_of(self.name),
                "league": final and {"name": league, "path": path_of(league)},
                "finals": [] if final else self._finals(),
                "official": official_standings(overview.conclusion),
                "revealable": run.finished and can_be_revealed(FORMATS[run.tournament.format]),
                "stopped": FORMATS[run.tournament.format].has_an_end and not (run.finished or stamp.playing),
                "selection": "Every game of the run.",
            }
            ranking, rules = [standing.name for standing in ratings.standings], run.tournament.rules
            if not (self._featured and run.game(self._featured)):
                self._featured = self._choose_featured(run, ranking)
            data = {
                "identity": self._identity,
                "engines": [*map(printable, ranking)],
                "total": run.count(),
                "finished": run.finished,
                "graded": context["grades"].games if context["grades"] else 0,
                "featured": self._featured,
                "newest": self._find_newest(run),
            }
            constants = {**board_data(rules), "game": rules.name, "path": context["path"], "public": self.public}
            return PageState(context, data, constants, ratings_document(overview, public=self.public))

    def _finals(self) -> list[dict[str, Any]]:
        return [as_row(self._runs.summary(*final)) for final in self._runs.finals_of(self.name, self.folder).items()]

    def _complete(self, run: RunReader, ratings: Ratings, found: dict[str, Any]) -> Studies:
        """The studies so far, with the history carried on to the present ratings, and with any new forfeit."""
        # The ratings count the forfeits of their own games, and any game that they leave out may be one too.
        signs = sum(standing.forfeits for standing in ratings.standings), run.count() - ratings.games
        if signs != self._forfeits_found_for:
            self._forfeits, self._forfeits_found_for = find_forfeits(run), signs
        history = found.get("history") or []
        if history and history[-1][0] < ratings.games:
            now = {row.name: Rating(row.mu, row.sigma) for row in ratings.standings if row.total.games}
            history = [*history, (ratings.games, now)]
        return Studies(history, self._forfeits, found.get("grades"), found.get("time_use"))

    def _choose_featured(self, run: RunReader, ranking: list[str]) -> int | None:
        games = filter(None, map(run.game, spread_ids(run, FEATURED_AMONG)))
        return featured_game((game for game in games if {game.white, game.black} <= {*ranking}), ranking)

    def _find_newest(self, run: RunReader) -> list[int]:
        """The newest games are those that the last state had not seen."""
        seen, self._latest = set(self._latest), latest_ids(run, NEWEST_GAMES)
        self._newest = [*(game_id for game_id in self._latest if game_id not in seen), *self._newest][:NEWEST_GAMES]
        return self._newest


def _study_rest(cost: float) -> float:
    """The seconds to wait after a study that took `cost`. A quick one keeps up with the table."""
    return min(STUDY_REST * cost, TABLE_SECONDS) if cost < QUICK_STUDY_SECONDS else STUDY_REST * cost


def _table_rest(cost: float) -> float:
    """The seconds to wait after a table: few for a small run, and for a huge one twice what the table took."""
    return max(min(TABLE_REST * cost, TABLE_SECONDS), 2 * cost)
