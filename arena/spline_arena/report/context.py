"""Gathers what the page's templates show of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from ..formats import FORMATS, format_of
from ..presentation.commits import describe_commits
from ..presentation.entries import entries_of
from ..presentation.figures import decimals_for
from ..presentation.head_to_head import describe_head_to_head
from ..presentation.overview import Overview
from ..presentation.rating_columns import columns_for
from ..ratings.results import Rating
from ..ratings.table import history_of
from ..ratings.tally import Tally
from ..store import RunReader
from .charts import curve_chart, history_chart, rating_axis
from .forfeits import Forfeits
from .mistakes import Grades
from .public import public_game, public_openings, public_overview, public_records, without_paths
from .templates import Prose
from .time_use import TimeUse
from .versions import lay_out_versions

COLOURED_ENGINES = 8
LONGEST_TABLE = 14

History = Sequence[tuple[int, Mapping[str, Rating]]]


class Studies(NamedTuple):
    """The parts of the page that each take a pass over the games.

    The server renews them less often than the ratings.
    """

    history: History
    forfeits: Forfeits
    grades: Grades | None
    time_use: TimeUse | None


def rating_history(run: RunReader, counts: Tally) -> History:
    """The ratings at some stages. Each is a whole fit, so a large field has fewer, and a very large one none."""
    engines = len(counts.engines)
    return [] if engines > 300 else history_of(counts, 20 if engines <= 30 else 6, format_of(run).has_fixed_pairings)


def page_context(run: RunReader, overview: Overview, studies: Studies, *, public: bool) -> dict[str, Any]:
    tournament, records, forfeits = run.tournament, run.engine_records(), studies.forfeits
    if public:
        overview, records = public_overview(overview), public_records(records, run.tournament.roster is not None)
        forfeits = replace(forfeits, reported=[*map(public_game, forfeits.reported)])
    ratings = overview.ratings
    standings = ratings.standings
    ranking = [standing.name for standing in standings]
    versions = lay_out_versions(entries_of(records, ratings))
    return {
        "public": public,
        "served": False,
        "for_an_entrant": False,
        "prose": Prose(ranking),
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
        "commits": describe_commits(overview.commits),
        "conclusion": overview.conclusion,
        "curve_chart": curve_chart,
        "head_to_head": ratings.match and describe_head_to_head(ratings.match),
        "ratings": ratings,
        "games_played": run.count(),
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
