"""How a run stands, or several pooled: all that the table, the page and the JSON say of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..formats import FORMATS, Format, format_of
from ..formats.conclusion import Conclusion, Headline, Verdict
from ..formats.fixed import verdict_of_a_match
from ..ratings.notes import SURE
from ..ratings.results import Ratings
from ..ratings.search_stats import SearchStats, measure_searches
from ..store import RunReader
from ..store.reader import LAST_ID
from ..support.text import Private, listing, plural, shell_command
from .entries import describe_inactive, entries_of
from .figures import percent
from .search_stats import overrun_notes

if TYPE_CHECKING:
    from ..ratings.tally import Tally

DIRTY = "-dirty"


class Advice(NamedTuple):
    """A note that ends in a command. It names the run's folder, so a public page leaves it out."""

    text: str
    command: str

    def __str__(self) -> str:
        return f"{self.text} {self.command}"


@dataclass(frozen=True)
class Overview:
    """How a run stands.

    The notes of `ratings` include the runs' remarks. Pooled runs have no `folder`, `seed` or `conclusion`.
    """

    title: str
    folder: str | None
    game: str
    size: int
    planned: int
    finished: bool
    counts: "Tally"
    ratings: Ratings
    conclusion: Conclusion | None
    advice: list[Advice]
    search_stats: dict[str, SearchStats]
    seed: int | None
    departed: frozenset[str]
    """The entries of a league that play no more."""
    is_a_match: bool
    """Whether it is played for a verdict: a test, a tuning, or any fixed number of games between two engines."""
    verdict: Verdict | None
    cautions: list[str]
    """Those of the notes that are about the engines and not about the table."""
    commits: list[dict[str, Any]]

    def describe_commits(self) -> str:
        changes = {True: " with uncommitted changes", False: ""}
        each = (f"{one['engine']} at {one['commit']}{changes[one['uncommitted']]}" for one in self.commits)
        return f"Commits: {', '.join(each)}." if self.commits else ""

    @property
    def last_word(self) -> str:
        return " ".join(self.headline).strip()

    @property
    def headline(self) -> Headline:
        if self.verdict:
            return Headline(self.verdict.sentence)
        if self.conclusion and self.conclusion.headline:
            return self.conclusion.headline
        if not self.ratings.games:
            return Headline("", "No game has finished yet.")
        top = self.ratings.standings[0]
        best = next((row for row in self.ratings.standings if row.total.games and row.name not in self.departed), top)
        among = "" if best is top else " of the active entries"
        score = f"{percent(best.total.share)} of the points in its {plural(best.total.games, 'game')}"
        doubt = "" if (best.better_than_next or 0) >= SURE else " Its lead could be chance."
        return Headline(best.name, f"is rated highest{among}{'' if self.finished else ' so far'}, with {score}.{doubt}")


def overview_of(runs: Sequence[RunReader], search_stats: dict[str, SearchStats] | None = None, **how: Any) -> Overview:
    """Rates one run or several, with the options of `rate`. The search statistics are measured unless given."""
    from ..ratings.table import rate  # It loads numpy, which a run does not need until its last game is played.
    from ..ratings.tally import tally

    schedules, tournament, pooled = [format_of(run) for run in runs], runs[0].tournament, len(runs) > 1
    conclusion, finished = None if pooled else schedules[0].conclusion(), all(run.finished for run in runs)
    verdict = conclusion.verdict if conclusion else None
    # Games that were under way at a test's verdict are not rated, so that the test has one count of games.
    last_id = verdict.games if verdict and verdict.games and schedules[0].decided else LAST_ID
    counts = tally(runs, last_id)
    ratings = rate(runs, last_id, counts=counts, **how)
    played = f"{plural(ratings.games, 'game')} of {tournament.board}"
    remarks: dict[str, None] = dict.fromkeys(Private(remark) for run in runs for remark in run.remarks())
    advice = [_missing_games(schedule) for schedule in schedules if schedule.has_an_end and not schedule.run.finished]
    departed: frozenset[str] = frozenset()
    if not pooled and not schedules[0].has_an_end:
        records = runs[0].engine_records()
        departed = frozenset(record.name for record in records if record.status != "active")
        advice = _entries_to_play(runs[0], ratings)
        remarks |= dict.fromkeys(describe_inactive(entries_of(records, ratings)))
        if voided := runs[0].count_voided():
            remarks[f"Voided, and so left out: {plural(voided, 'game')}."] = None
    if not pooled and not advice and schedules[0].longer_run_would_help(ratings):
        advice = [Advice("To play more games:", f"{_resume(runs[0])} --games {2 * tournament.games}")]
    match = ratings.match if pooled else schedules[0].head_to_head(ratings)
    if search_stats is None:
        search_stats = measure_searches(runs, [standing.name for standing in ratings.standings])
    is_a_match = bool(verdict or (match and all(schedule.has_fixed_pairings for schedule in schedules)))
    if is_a_match and finished and not verdict:
        verdict = verdict_of_a_match(runs, ratings)
    cautions = [*overrun_notes(search_stats), *remarks]
    return Overview(
        title=f"{len(runs)} runs pooled: {played}" if pooled else f"{tournament.name}: {tournament.format}, {played}",
        folder=None if pooled else str(runs[0].folder),
        game=tournament.game,
        size=tournament.size,
        planned=sum(schedule.planned_games() for schedule in schedules),
        finished=finished,
        counts=counts,
        ratings=replace(ratings, match=match, notes=[*ratings.notes, *cautions]),
        conclusion=conclusion,
        advice=advice,
        search_stats=search_stats,
        seed=None if pooled else tournament.seed,
        departed=departed,
        is_a_match=is_a_match,
        verdict=verdict,
        cautions=cautions,
        commits=commits_of(runs),
    )


def commits_of(runs: Sequence[RunReader]) -> list[dict[str, Any]]:
    """The commits that the engines were at. A league gives none, as one could tell whose an entry is."""
    records = (record for run in runs if FORMATS[run.tournament.format].has_an_end for record in run.engine_records())
    revisions = dict.fromkeys((record.name, record.revision) for record in records if record.revision)
    return [
        {"engine": name, "commit": revision.removesuffix(DIRTY), "uncommitted": revision.endswith(DIRTY)}
        for name, revision in revisions
    ]


def _missing_games(schedule: Format) -> Advice:
    planned = schedule.planned_games()
    missing = max(planned - schedule.run.count(), 0)
    lack = "" if schedule.verdicts else f": it lacks {missing:,} of its {plural(planned, 'planned game')}"
    return Advice(f"The run is unfinished{lack}. If it is not playing now, go on with:", _resume(schedule.run))


def _entries_to_play(run: RunReader, ratings: Ratings) -> list[Advice]:
    active = run.state().active
    if len(active) < 2:
        add = shell_command("arena", "league", "add", run.folder, "ENGINE...")
        return [Advice("A game needs two active entries. To add more:", add)]
    if waiting := [row.name for row in ratings.standings if row.name in active and not row.total.games]:
        return [Advice(f"To give games to {listing(waiting)}:", shell_command("arena", "league", "play", run.folder))]
    return []


def _resume(run: RunReader) -> str:
    return shell_command("arena", "resume", run.folder)
