"""A run's page: what its templates are given, and the report, which is that page as a file."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..formats import FORMATS
from ..model.file_names import REPORT
from ..presentation.entries import entries_of
from ..presentation.figures import decimals_for
from ..presentation.overview import Overview, overview_of
from ..presentation.rating_columns import columns_for, describe_head_to_head
from ..store import RunReader
from ..store.selections import grades_of
from ..support.errors import ArenaError
from ..support.text_file import replace_text
from .charts import history_chart, rating_axis
from .public import public_game, public_openings, public_overview, public_records, without_paths
from .replay import replay_data
from .studies import Forfeits, Studies, find_forfeits, select_games, study
from .templates import BROWSING_SCRIPTS, Templates
from .versions import lay_out_versions

COLOURED_ENGINES = 8
LONGEST_TABLE = 14


def write_report(run: RunReader, path: Path, overview: Overview | None = None, *, public: bool = False) -> None:
    """Write a run's page. A `public` one holds no path, command, environment or stderr."""
    page = _render(run, overview or overview_of([run]), public)
    try:
        if path.exists() and not path.is_file():
            path.write_text(page, encoding="utf-8")  # A pipe or a device must not be replaced by a file.
        else:
            replace_text(Path(os.path.realpath(path)), [page])
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None


def renew_report(run: RunReader, overview: Overview | None = None) -> None:
    """Write the report in the run's folder. One that was public stays so, as it may be published where it lies."""
    path = run.folder / REPORT
    was_public = os.path.isfile(path) and os.access(path, os.R_OK) and b'"public":true' in path.read_bytes()
    write_report(run, path, overview, public=was_public)


def _render(run: RunReader, overview: Overview, public: bool) -> str:
    forfeits = find_forfeits(run)
    games = select_games(run, required=forfeits.reported)
    studies = study(run, overview.counts, games)
    context = page_context(run, overview, forfeits, studies, public=public)
    context["selection"] = "This page holds every game."
    if len(games) < run.count():
        context["selection"] = (
            f"This page holds {len(games):,} of the {run.count():,} games: colour-swapped pairs spread evenly "
            "over the run, and each game with a forfeit report. The ratings and results are of the whole run."
        )
    ranking = [standing.name for standing in overview.ratings.standings]
    grades = grades_of(run, [game.id for game in games] if studies.grades else ())
    data = replay_data(run.tournament.rules, ranking, [*map(public_game, games)] if public else games, grades)
    data |= {"graded": studies.grades is not None, "public": public}
    return Templates().page("page.html", context, (*BROWSING_SCRIPTS, "main.js"), data)


def page_context(
    run: RunReader, overview: Overview, forfeits: Forfeits, studies: Studies, *, public: bool
) -> dict[str, Any]:
    tournament, records = run.tournament, run.engine_records()
    if public:
        overview, records = public_overview(overview), public_records(records, tournament.roster is not None)
        forfeits = replace(forfeits, reported=[*map(public_game, forfeits.reported)])
    ratings = overview.ratings
    standings = ratings.standings
    ranking = [standing.name for standing in standings]
    versions = lay_out_versions(entries_of(records, ratings))
    return {
        "public": public,
        "served": False,
        "for_an_entrant": False,
        "tournament": tournament,
        "openings": public_openings(tournament.openings) if public else tournament.openings.rpartition("/")[2],
        "started": datetime.fromisoformat(run.started),
        "finished": run.finished,
        "limits": {engine.name: str(engine.limit) for engine in tournament.engines},
        "series": dict.fromkeys(tournament.names, "series-other")
        | {name: f"series-{n}" for n, name in enumerate(ranking[:COLOURED_ENGINES])},
        "format": FORMATS[tournament.format].title,
        "headline": overview.headline,
        "note": without_paths(tournament.note or "") if public else tournament.note,
        "commits": overview.describe_commits(),
        "conclusion": overview.conclusion,
        "head_to_head": ratings.match and describe_head_to_head(ratings.match),
        "ratings": ratings,
        "games_played": run.count(),
        "unrated": "games after the verdict" if FORMATS[tournament.format].verdicts else "self-play",
        "standings": standings,
        "ranks": ratings.ranks,
        "versions": versions,
        "older": versions.older.intersection(ranking) if versions else (),
        "statuses": {record.name: record.status_text for record in records if record.status != "active"},
        "long": "scrolls long" if len(standings) > LONGEST_TABLE else "scrolls",
        "decimals": decimals_for(ratings),
        "columns": columns_for(ratings, "page"),
        "rating_axis": rating_axis((row.mu, row.sigma) for row in standings if row.rank or not ratings.games),
        "history": history_chart(studies.history, ranking),
        "time_use": studies.time_use,
        "forfeits": forfeits,
        "grades": studies.grades,
    }
