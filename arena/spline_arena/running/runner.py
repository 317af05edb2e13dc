"""Plays the missing games of a run, and shows how it stands when it ends for any reason."""

import shlex

from ..formats import FORMATS
from ..store import RunReader, RunWriter
from ..store.schema import REPORT
from ..support.errors import ArenaError
from ..support.text import plural
from ..terminal.commentary import Commentary
from ..terminal.console import note
from .executors.backlog import Backlog
from .executors.base import Executor
from .sameness import warn_of_changes


def play_to_the_end(run: RunWriter, executor: Executor, cluster: str | None) -> None:
    resume = shlex.join(["arena", "resume", str(run.folder), *(["--cluster", cluster] if cluster else [])])
    try:
        try:
            _play(run, executor)
        finally:
            executor.close()
    except KeyboardInterrupt:
        _print_table(run)
        note(f"Interrupted after {plural(run.count(), 'game')}. To go on: {resume}")
        raise
    except ArenaError as error:
        raise ArenaError(f"{error}\nThe run has stopped and its games are kept. To go on: {resume}") from None
    if not cluster:
        warn_of_changes(run)
    present(run)


def present(run: RunReader) -> None:
    from ..report import write_report

    _print_table(run)
    write_report(run, run.folder / REPORT)
    note(f"Report: {run.folder / REPORT}")


def _play(run: RunWriter, executor: Executor) -> None:
    schedule = FORMATS[run.tournament.format](run)
    openings = run.openings()
    with Commentary(run, schedule) as commentary:
        for matches in schedule.rounds():
            if schedule.decided:
                break
            for games in executor.play(Backlog(run, matches, openings)):
                run.add(games)
                schedule.observe(games)
                commentary.advance(games)
                if schedule.decided:
                    break
    run.set_finished(True)


def _print_table(run: RunReader) -> None:
    from ..terminal.summary import print_summary

    print_summary(run)
