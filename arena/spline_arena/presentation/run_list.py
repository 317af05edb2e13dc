"""A run in one record: what `arena list`, `/api/runs` and the browser's list say of it."""

from pathlib import Path
from typing import Any

from spline_rules import RulesError

from ..formats import FORMATS, format_of
from ..model.records import Outcome
from ..store import RunReader
from ..support.errors import ArenaError
from ..support.text import plural
from .commits import DIRTY, commits_of
from .overview import Overview, overview_of

MOST_NAMED = 3
COMMIT_DIGITS = 7

Summary = dict[str, Any]


def summarise(name: str, folder: Path, with_outcome: bool = True) -> Summary:
    """The run's record. One that cannot be read has only its `name` and an `error`."""
    try:
        with RunReader.open(folder) as run:
            tournament, schedule, finished = run.tournament, format_of(run), run.finished
            has_an_outcome = with_outcome and finished and schedule.has_an_end
            return {
                "name": name,
                "title": tournament.name,
                "note": tournament.note,
                "format": tournament.format,
                "game": tournament.rules.name,
                "size": tournament.size,
                "limit": tournament.limits,
                "engines": len(tournament.engines),
                "names": tournament.names[:MOST_NAMED],
                "commits": [commit._asdict() for commit in commits_of([run])],
                "games": run.count(),
                "planned": schedule.planned_games(),
                "finished": finished,
                "started": run.started,
                **vars(run.outcome() or _work_out(run) if has_an_outcome else Outcome()),
            }
    except (ArenaError, RulesError) as error:
        return {"name": name, "error": str(error)}


def outcome_of(overview: Overview) -> Outcome:
    """What a finished run found."""
    verdict, match, leader = overview.verdict, overview.ratings.match, overview.headline.subject
    if not verdict:
        return Outcome(result=f"{leader} wins", winner=leader) if leader else Outcome()
    elo = (match.elo, match.elo_low, match.elo_high) if match else ()
    return Outcome(verdict.accepted, verdict.brief, verdict.winner, verdict.games, *elo)


def _work_out(run: RunReader) -> Outcome:
    """For a run that has none stored, such as one of an older format."""
    from ..ratings import rate

    return outcome_of(overview_of([run], rate([run]), search_stats={}))


def describe_engines(run: Summary) -> str:
    """Each with its commit. Of a larger field, only the number and those with a commit."""
    commits = {
        each["engine"]: f"{each['engine']} {each['commit'][:COMMIT_DIGITS]}{DIRTY * each['uncommitted']}"
        for each in run["commits"]
    }
    if 0 < run["engines"] <= MOST_NAMED:
        return " v ".join(commits.get(name, name) for name in run["names"])
    return ", ".join([plural(run["engines"], "engine"), *list(commits.values())[:MOST_NAMED]])


def describe_result(run: Summary) -> str:
    if not FORMATS[run["format"]].has_an_end:
        return str(run["format"])
    if run["finished"]:
        return run["result"] or "finished"
    return "unfinished, playing" if run.get("playing") else "unfinished"


def describe_elo(run: Summary) -> str:
    low, high = run["elo_low"], run["elo_high"]
    if low is None or high is None:
        return f"over {low:+.0f}" if low is not None else f"under {high:+.0f}" if high is not None else ""
    return f"{run['elo']:+.0f} ±{(high - low) / 2:.0f}"
