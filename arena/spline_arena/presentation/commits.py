"""The commits that a run's engines were at."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..formats import FORMATS
from ..store import RunReader

DIRTY = "-dirty"


class Commit(NamedTuple):
    engine: str
    commit: str
    uncommitted: bool
    """Whether the engine had changes that were not in the commit."""


def commits_of(runs: Iterable[RunReader]) -> list[Commit]:
    """A league gives none. Its list of entries has them, and in a contest a commit could tell whose an entry is."""
    commits = (
        Commit(record.name, record.revision.removesuffix(DIRTY), record.revision.endswith(DIRTY))
        for run in runs
        if FORMATS[run.tournament.format].has_an_end
        for record in run.engine_records()
        if record.revision
    )
    return list(dict.fromkeys(commits))


def describe_commits(commits: Sequence[Commit]) -> str:
    each = (f"{name} at {commit}{' with uncommitted changes' * uncommitted}" for name, commit, uncommitted in commits)
    return f"Commits: {', '.join(each)}." if commits else ""
