"""A run in one record: what `arena list`, `/api/runs` and the browser's list say of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from spline_rules import RulesError

from ..formats import FORMATS, format_of
from ..model.summary import Summary
from ..store import RunReader
from ..support.errors import ArenaError
from ..support.text import plural
from .overview import DIRTY, Overview, commits_of, overview_of

MOST_NAMED = 3
COMMIT_DIGITS = 7

Listing = dict[str, Any]


def listing_of(name: str, folder: Path, with_result: bool = True) -> Listing:
    """The run's record. One that cannot be read has only its `name` and an `error`."""
    try:
        with RunReader.open(folder) as run:
            settings, finished = run.settings, run.finished
            kind = FORMATS.get(settings.format)
            if with_result and finished and kind and kind.has_an_end:
                # A run of an older format has no stored summary.
                summary = run.summary() or summarise(run, overview_of([run], search_stats={}))
            else:
                summary = summarise(run)
            return {
                "name": name,
                "title": settings.name,
                "note": settings.note,
                "format": settings.format,
                "game": settings.rules.name,
                "size": settings.size,
                "finished": finished,
                "started": run.started,
                **vars(summary),
            }
    except (ArenaError, RulesError) as error:
        return {"name": name, "error": str(error)}


def summarise(run: RunReader, overview: Overview | None = None) -> Summary:
    """What a list says of a run. That includes its result only if its overview is given."""
    names, commits = run.tournament.names, commits_of([run])
    planned = overview.planned if overview else format_of(run).planned_games()
    summary = Summary(run.tournament.limits, len(names), names[:MOST_NAMED], commits, run.count(), planned)
    if not overview:
        return summary
    verdict, match, leader = overview.verdict, overview.ratings.match, overview.headline.subject
    if not verdict:
        return replace(summary, result=f"{leader} wins", winner=leader) if leader else summary
    if match:
        summary = replace(summary, elo=match.elo, elo_low=match.elo_low, elo_high=match.elo_high)
    return replace(
        summary, verdict=verdict.accepted, result=verdict.brief, winner=verdict.winner, test_games=verdict.games
    )


def describe_engines(run: Listing) -> str:
    """The engines' names with their commits or, for a larger field, their number and those that have a commit."""
    commits = {
        each["engine"]: f"{each['engine']} {each['commit'][:COMMIT_DIGITS]}{DIRTY * each['uncommitted']}"
        for each in run["commits"]
    }
    if 0 < run["engines"] <= MOST_NAMED:
        return " v ".join(commits.get(name, name) for name in run["names"])
    return ", ".join([plural(run["engines"], "engine"), *list(commits.values())[:MOST_NAMED]])


def describe_result(run: Listing) -> str:
    if not FORMATS[run["format"]].has_an_end:
        return str(run["format"])
    if run["finished"]:
        return run["result"] or "finished"
    return "unfinished, playing" if run.get("playing") else "unfinished"


def describe_elo(run: Listing) -> str:
    low, high = run["elo_low"], run["elo_high"]
    if low is None or high is None:
        return f"over {low:+.0f}" if low is not None else f"under {high:+.0f}" if high is not None else ""
    return f"{run['elo']:+.0f} ±{(high - low) / 2:.0f}"
