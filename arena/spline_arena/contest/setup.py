"""Makes a contest, and gives it its roster."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..league.admission import require_a_working_sandbox
from ..league.founding import found_league
from ..league.membership import require_a_league
from ..league.successor import found_successor
from ..model.contest import Person
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.tournament import Tournament
from ..store import RunEditor, RunReader, RunWriter, contest
from ..support.errors import BadInput
from ..support.text import shell_command
from .roster import RosterChange, updated_roster


def found_contest(
    folder: Path, config: Path | None, old: Path | None, overrides: Sequence[str], listener: Listener
) -> None:
    """Make a league, which is a contest if it has a roster. It may carry over an `old` one's roster and entries."""

    def new_roster(path: Path, before: Sequence[Person], records: Sequence[EngineRecord]) -> list[Person]:
        return updated_roster(path, before, records, {record.family or "" for record in records}, listener).people

    def first_roster(settings: Tournament) -> list[Person]:
        if settings.deadline and not settings.roster:
            raise BadInput("deadline: only a contest has one; give it a roster too")
        yardsticks = [EngineRecord(spec.name, spec) for spec in settings.engines]
        return new_roster(Path(settings.roster), [], yardsticks) if settings.roster else []

    if old:
        found_successor(folder, old, overrides, new_roster, listener)
    else:
        found_league(folder, config, overrides, listener, first_roster)
    with RunReader.open(folder) as run:
        _warn_of_unfair_terms(run.tournament, listener)


def is_a_contest(folder: Path) -> bool:
    require_a_league(folder)
    with RunReader.open(folder) as run:
        return run.tournament.roster is not None


def require_a_contest(folder: Path) -> None:
    if not is_a_contest(folder):
        command = shell_command("arena", "league", "init", "NEW", "--set", "roster=class.csv")
        raise BadInput(f"{folder} is a league with no roster; to make a contest: {command}")


def update_roster(folder: Path, path: Path, listener: Listener) -> RosterChange:
    """Read a class list into a contest, or into a league with no entries yet, which then becomes one."""
    is_new = not is_a_contest(folder)
    with (RunWriter if is_new else RunEditor).reopen(folder) as run, run.transaction():
        records = run.engine_records()
        if is_new and any(record.arrived and not record.is_bundled for record in records):
            require_a_contest(folder)
        handed_in = {each.alias for each in contest.hand_ins(run)} | {record.family or "" for record in records}
        change = updated_roster(path, contest.roster(run), records, handed_in, listener)
        contest.set_roster(run, change.people)
        withdrawn = {person.alias for person in change.people if person.withdrawn}
        for record in records:
            if record.family in withdrawn and record.status == "active":
                run.set_status(record.name, "retired")
        if isinstance(run, RunWriter):
            settings = replace(run.tournament, roster=os.path.abspath(path), sandbox=True, newest_only=True)
            require_a_working_sandbox(settings)
            run.set_settings(settings)
            own = ((record.spec, os.path.relpath(record.spec.base, run.folder)) for record in records if record.spec)
            run.set_specs(replace(spec, base=base, sandbox="folder", pause=True) for spec, base in own)
            listener(Warned(f"{folder} is now a contest, so it has sandbox and newest_only"))
            _warn_of_unfair_terms(settings, listener)
    return change


def _warn_of_unfair_terms(settings: Tournament, listener: Listener) -> None:
    if settings.roster and not settings.limit.is_timed:
        advice = "add a movetime to the limit"
        listener(Warned(f"the contest has no time limit, and nothing holds an entry to {settings.limit}; {advice}"))
    if settings.roster and not settings.sandbox:
        listener(Warned("with no sandbox, entries run with your rights, and can use the bundled engines"))
