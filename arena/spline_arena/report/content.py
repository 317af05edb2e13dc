"""Gathers what the page shows of a run."""

from datetime import datetime
from typing import Any

from ..formats import format_of
from ..presentation.figures import decimals_for
from ..presentation.head_to_head import describe_head_to_head
from ..presentation.overview import overview_of
from ..ratings import rate_with_history
from ..store import RunReader
from .charts import curve_chart, history_chart, rating_axis
from .forfeits import find_forfeits
from .mistakes import summarise_grades
from .replay import replay_data
from .selection import select_games
from .time_use import time_use

COLOURED_ENGINES = 8


def gather(run: RunReader) -> dict[str, Any]:
    tournament = run.tournament
    schedule = format_of(run)
    ratings, history = rate_with_history(run, _stages(len(tournament.engines)), schedule.history_period())
    overview = overview_of([run], ratings)
    ranking = [standing.name for standing in ratings.standings]
    forfeits = find_forfeits(run)
    selection = select_games(run, required=forfeits.reported)
    grades = summarise_grades(run, {game.id for game in selection.games})
    return {
        "tournament": tournament,
        "started": datetime.fromisoformat(run.started),
        "finished": run.finished,
        "limits": {engine.name: str(engine.limit) for engine in tournament.engines},
        "series": {name: f"series-{n if n < COLOURED_ENGINES else 'other'}" for n, name in enumerate(ranking)},
        "format": schedule.title,
        "headline": overview.headline,
        "conclusion": overview.conclusion,
        "curve_chart": curve_chart,
        "ratings": overview.ratings,
        "head_to_head": ratings.match and describe_head_to_head(ratings.match),
        "decimals": decimals_for(ratings),
        "rating_axis": rating_axis((row.mu, row.sigma) for row in ratings.standings if row.rank or not ratings.games),
        "history": history_chart(history, ranking),
        "time_use": time_use(selection.games),
        "forfeits": forfeits,
        "grades": grades,
        "selection": selection,
        "replay": replay_data(tournament.rules, ranking, selection.games, grades.embedded if grades else {}),
    }


def _stages(engines: int) -> int:
    """Each stage of the history is a whole fit, which costs more in a large field."""
    return 20 if engines <= 30 else 6
