"""One run as its readers see it while it grows."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..presentation.efforts import EngineEffort, measure_efforts
from ..presentation.overview import overview_of
from ..ratings import Rating, Ratings, rate
from ..ratings.table import RunningRatings
from ..report.content import Studies, page_context, rate_by_stages
from ..report.forfeits import Forfeits, find_forfeits
from ..report.mistakes import summarise_grades
from ..report.replay import featured_game
from ..report.selection import select_games
from ..report.time_use import time_use
from ..store import RunReader
from ..store.selections import latest_ids, spread_ids
from ..support.text import printable
from .live import LiveValue, PageState
from .run_folders import stamp_of_run
from .run_json import ratings_document

TABLE_SECONDS = 1.5
# A study may take a 250th of one core, and a small run's table a 35th.
STUDY_REST = 250
TABLE_REST = 35
QUICK_STUDY_SECONDS = 0.1
FIRST_STUDIES_SECONDS = 1.5
NEWEST_GAMES = 8
FEATURED_AMONG = 100

_STUDIES: dict[str, Callable[[RunReader], object]] = {
    "history": lambda run: rate_by_stages(run)[1],
    "grades": lambda run: summarise_grades(run, ()),
    "time_use": lambda run: time_use(select_games(run, ())),
}


def path_of(name: str) -> str:
    return f"/runs/{quote(name, safe='')}"


class LiveRun:
    """The ratings follow every change. The slower studies are renewed apart, so that they never hold those up."""

    def __init__(self, name: str, folder: Path, *, public: bool) -> None:
        self.name, self.folder, self.public = name, folder, public
        self._studies = {key: self._study_feed(study) for key, study in _STUDIES.items()}
        self._efforts = self._study_feed(lambda run: measure_efforts([run], run.tournament.names))
        self.snapshots = LiveValue(self._take_snapshot, self._stamp, _table_rest)
        self._started: str | None = None
        self._start_afresh()

    def renew_studies(self) -> list[asyncio.Task[None]]:
        return [renewal for study in self._studies.values() if (renewal := study.poke())]

    async def whole_snapshot(self) -> PageState:
        """For a page that is being opened, whose sections should not then appear one by one."""
        renewals = self.renew_studies()
        if renewals and not all(study.renewals for study in self._studies.values()):
            await asyncio.wait(renewals, timeout=FIRST_STUDIES_SECONDS)
            if renewal := self.snapshots.poke():
                await asyncio.wait([renewal])
        return await self.snapshots.latest()

    def _start_afresh(self) -> None:
        self._running_ratings = RunningRatings()
        self._forfeits = Forfeits({}, [])
        self._featured: int | None = None
        self._latest: list[int] = []
        self._newest: list[int] = []

    def _stamp(self) -> object:
        stamp = stamp_of_run(self.folder)
        if not stamp.quiet:
            self._efforts.poke()  # Unlike the other studies, this one is wanted by every kind of reader.
        return stamp, [study.renewals for study in self._studies.values()]

    def _study_feed(self, study: Callable[[RunReader], object]) -> LiveValue[tuple[str, Any]]:
        def make() -> tuple[str, Any]:
            with RunReader.open(self.folder) as run:
                return run.started, study(run)

        return LiveValue(make, lambda: stamp_of_run(self.folder).change, _study_rest)

    def _take_snapshot(self) -> PageState:
        # Taken before the run is opened, so that no study knows an engine that the ratings do not.
        studied = {key: study.value for key, study in self._studies.items() if study.value}
        with RunReader.open(self.folder) as run:
            if run.started != self._started:
                self._started = run.started
                self._start_afresh()
            # Once the games have stopped, nothing is carried over, so that the JSON is the command line's.
            is_growing = not (run.finished or stamp_of_run(self.folder).quiet)
            ratings = self._running_ratings.renew(run) if is_growing else rate([run])
            found = {key: result for key, (started, result) in studied.items() if started == run.started}
            overview = overview_of([run], ratings, self._recent_efforts(run) if is_growing else None)
            context = page_context(run, overview, self._complete(run, ratings, found), public=self.public)
            context |= {"path": path_of(self.name), "selection": "Every game of the run."}
            ranking = [standing.name for standing in ratings.standings]
            self._featured = self._featured or self._choose_featured(run, ranking)
            data = {
                "engines": [*map(printable, ranking)],
                "total": ratings.games,
                "finished": run.finished,
                "graded": context["grades"].games if context["grades"] else 0,
                "suggested": self._featured,
                "newest": self._find_newest(run),
            }
            return PageState(context, data, ratings_document(overview, public=self.public))

    def _recent_efforts(self, run: RunReader) -> dict[str, EngineEffort] | None:
        started, efforts = self._efforts.value or (None, None)
        return efforts if started == run.started else None

    def _complete(self, run: RunReader, ratings: Ratings, found: dict[str, Any]) -> Studies:
        """The history is drawn on to the present ratings, and a new forfeit is looked up at once."""
        if sum(standing.forfeits for standing in ratings.standings) != self._forfeits.total:
            self._forfeits = find_forfeits(run)
        history = found.get("history", [])
        if history and history[-1][0] < ratings.games:
            now = {row.name: Rating(row.mu, row.sigma) for row in ratings.standings if row.total.games}
            history = [*history, (ratings.games, now)]
        return Studies(history, self._forfeits, found.get("grades"), found.get("time_use"))

    def _choose_featured(self, run: RunReader, ranking: list[str]) -> int | None:
        games = filter(None, map(run.game, spread_ids(run, FEATURED_AMONG)))
        return featured_game((game for game in games if {game.white, game.black} <= {*ranking}), ranking)

    def _find_newest(self, run: RunReader) -> list[int]:
        """The store keeps no order of arrival, so the newest are those that the last snapshot had not seen."""
        seen, self._latest = set(self._latest), latest_ids(run, NEWEST_GAMES)
        self._newest = [*(game_id for game_id in self._latest if game_id not in seen), *self._newest][:NEWEST_GAMES]
        return self._newest


def _study_rest(cost: float) -> float:
    """One that is quick keeps up with the table."""
    return min(STUDY_REST * cost, TABLE_SECONDS) if cost < QUICK_STUDY_SECONDS else STUDY_REST * cost


def _table_rest(cost: float) -> float:
    """A small run is followed closely, a large one as seldom as two seconds allow, and a huge one on half a core."""
    return max(min(TABLE_REST * cost, TABLE_SECONDS), 2 * cost)
