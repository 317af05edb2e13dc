"""Writes a run's report."""

import os
from pathlib import Path

from ..presentation.overview import overview_of
from ..ratings.table import rate
from ..ratings.tally import tally
from ..running.search_stats import SearchStats
from ..store import RunReader
from ..store.selections import grades_of
from ..support.errors import ArenaError
from ..support.text_file import replace_text
from .context import Studies, page_context, rating_history
from .forfeits import find_forfeits
from .mistakes import summarise_grades
from .public import public_game
from .replay import replay_data
from .selection import select_games
from .templates import BROWSING_SCRIPTS, Templates
from .time_use import time_use


def write_report(
    run: RunReader, path: Path, search_stats: dict[str, SearchStats] | None = None, *, public: bool = False
) -> None:
    """Write a run's page. A `public` one holds no path, command, environment or stderr."""
    page = _render(run, search_stats, public)
    try:
        if path.exists() and not path.is_file():
            path.write_text(page, encoding="utf-8")  # A pipe or a device must not be replaced by a file.
        else:
            replace_text(Path(os.path.realpath(path)), [page])
    except OSError as error:
        raise ArenaError(f"cannot write {path}: {error.strerror}") from None


def _render(run: RunReader, search_stats: dict[str, SearchStats] | None, public: bool) -> str:
    counts = tally([run])
    ratings, history = rate([run], counts=counts), rating_history(run, counts)
    forfeits = find_forfeits(run)
    selection = select_games(run, required=forfeits.reported)
    grades = summarise_grades(run)
    studies = Studies(history, forfeits, grades, time_use(selection))
    context = page_context(run, overview_of([run], ratings, search_stats), studies, public=public)
    games = [*map(public_game, selection.games)] if public else selection.games
    ranking = [standing.name for standing in ratings.standings]
    data = replay_data(
        run.tournament.rules, ranking, games, grades_of(run, [game.id for game in games] if grades else ())
    )
    return Templates().page(
        "page.html",
        {**context, "selection": selection.statement},
        (*BROWSING_SCRIPTS, "main.js"),
        {**data, "graded": grades is not None, "public": public},
    )
