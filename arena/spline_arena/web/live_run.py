"""One run as its readers see it while it grows."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from ..formats import FORMATS
from ..presentation.exports import ratings_as_json
from ..presentation.overview import overview_of
from ..ratings.search_stats import measure_searches
from ..report.page import page_context
from ..report.public import public_overview
from ..report.replay import featured_game
from ..report.steps import board_data
from ..report.studies import Studies, find_forfeits, select_games, study
from ..store import RunReader
from ..store.selections import latest_ids, spread_ids
from ..support.text import printable
from .live import LiveValue, Made, PageState
from .reveal import can_be_revealed, official_standings
from .run_folders import RunFolders, as_row, path_of, stamp_of_run
from .run_json import identity_of

TABLE_SECONDS = 1.5
# The studies may take a 60th of one core, and a small run's table a 35th.
STUDY_REST = 60
TABLE_REST = 35
FIRST_STUDIES_SECONDS = 1.5
NEWEST_GAMES = 8
FEATURED_AMONG = 100


class LiveRun:
    """The ratings follow every change. The slower studies are renewed apart, so that they never hold those up."""

    def __init__(self, name: str, folder: Path, runs: RunFolders) -> None:
        self.name, self.folder, self.public = name, folder, runs.public
        self._runs = runs
        self.state = LiveValue(self._make_state, self._stamp, _table_rest)
        self._identity: str | None = None
        self._start_afresh()

    async def renew_studies(self) -> None:
        """The first reader waits a little for them, so that the page's sections do not appear one by one."""
        if (renewal := self._studies.poke()) and not self.state.renewals:
            await asyncio.wait([renewal], timeout=FIRST_STUDIES_SECONDS)

    def _start_afresh(self) -> None:
        self._studies = self._live(lambda run: study(run, overview_of([run], {}).counts, select_games(run)))
        self._search_stats = self._live(lambda run: measure_searches([run], run.tournament.names))
        self._featured: int | None = None

    def _stamp(self) -> object:
        stamp = stamp_of_run(self.folder)
        if not stamp.quiet:
            self._search_stats.poke()  # Unlike the studies, these are wanted by every kind of reader.
        finals = {name: stamp_of_run(final) for name, final in self._runs.finals_of(self.name, self.folder).items()}
        return stamp, finals, self._studies.renewals

    def _live(self, read: Callable[[RunReader], Made]) -> LiveValue[Made]:
        def make() -> Made:
            with RunReader.open(self.folder) as run:
                return read(run)

        return LiveValue(make, lambda: stamp_of_run(self.folder).change, lambda cost: STUDY_REST * cost)

    def _make_state(self) -> PageState:
        studies = self._studies.value  # Taken before the run is opened, so that they know no engine that it lacks.
        with RunReader.open(self.folder) as run:
            if self._identity not in (None, identity_of(run)):
                self._start_afresh()
                studies = None
            self._identity = identity_of(run)
            # Once the games have stopped, nothing is carried over, so that the JSON is the command line's.
            stamp = stamp_of_run(self.folder)
            is_growing = not (run.finished or stamp.quiet)
            overview = overview_of([run], self._search_stats.value if is_growing else None)
            context = page_context(run, overview, find_forfeits(run), studies or Studies(), public=self.public)
            league, _, final = self.name.partition("/")
            finals = self._runs.finals_of(self.name, self.folder).items()
            context |= {
                "path": path_of(self.name),
                "league": final and {"name": league, "path": path_of(league)},
                "finals": [] if final else [as_row(self._runs.summary(*each)) for each in finals],
                "official": official_standings(overview.conclusion),
                "revealable": run.finished and can_be_revealed(FORMATS[run.tournament.format]),
                "stopped": FORMATS[run.tournament.format].has_an_end and not (run.finished or stamp.playing),
                "selection": "Every game of the run.",
            }
            ranking, rules = [standing.name for standing in overview.ratings.standings], run.tournament.rules
            if not (self._featured and run.game(self._featured)):
                games = run.games_with(spread_ids(run, FEATURED_AMONG))
                self._featured = featured_game((g for g in games if {g.white, g.black} <= {*ranking}), ranking)
            data = {
                "identity": self._identity,
                "engines": [*map(printable, ranking)],
                "total": run.count(),
                "finished": run.finished,
                "graded": context["grades"].games if context["grades"] else 0,
                "featured": self._featured,
                "newest": latest_ids(run, NEWEST_GAMES),
            }
            constants = {**board_data(rules), "game": rules.name, "path": context["path"], "public": self.public}
            document = ratings_as_json(public_overview(overview) if self.public else overview)
            return PageState(context, data, constants, document)


def _table_rest(cost: float) -> float:
    """The seconds to wait after a table: few for a small run, and for a huge one twice what the table took."""
    return max(min(TABLE_REST * cost, TABLE_SECONDS), 2 * cost)
