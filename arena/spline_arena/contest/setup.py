"""Makes a contest, and gives it its roster."""

import os
from dataclasses import replace
from pathlib import Path

from ..league.founding import found_league, require_room
from ..league.league import League, make_private, read_league
from ..league.successor import found_successor
from ..league.trial import require_a_working_sandbox
from ..model.contest import Facts, Person
from ..model.events import Listener, Warned
from ..model.tournament import Tournament
from ..store import RunReader, contest
from ..support.errors import BadInput
from ..support.paths import relative_path
from ..support.text import shell_command
from .flags import limit_flag
from .roster import RosterChange, updated_roster


def found_contest(
    folder: Path, config: Path | None, old: Path | None, overrides: list[str], listener: Listener
) -> Tournament:
    """Make a league, which is a contest if it has a roster. It may carry over an `old` one's roster and entries."""

    def roster_of(path: Path, facts: Facts) -> list[Person]:
        people = updated_roster(path, facts, listener).people
        make_private(folder)
        return people

    if old:
        require_room(folder)
        with read_league(old) as run:
            if run.settings.roster:
                make_private(folder)
        found_successor(folder, old, overrides, listener, roster_of)
    else:
        found_league(folder, config, overrides, listener, roster_of)
    with read_league(folder) as run:
        _warn_of_unfair_terms(run.settings, listener)
        return run.settings


def require_a_contest(run: RunReader) -> None:
    if run.settings.roster is None:
        command = shell_command("arena", "league", "init", "NEW", "--set", "roster=class.csv")
        raise BadInput(f"{run.folder} is a league with no roster; to make a contest: {command}")


def update_roster(league: League, path: Path) -> RosterChange:
    """Read a class list into a contest, or into a league with no entries yet, which then becomes one."""
    run = league.run
    with run.transaction():
        records = run.engine_records()
        if any(record.arrived and not record.is_bundled for record in records):
            require_a_contest(run)
        change = updated_roster(path, run.facts(), league.listener)
        if run.settings.roster is not None:
            contest.save_people(run, change.people)
            return change
    settings = replace(run.settings, roster=os.path.abspath(path), sandbox=True, newest_only=True)
    require_a_working_sandbox(settings)
    make_private(league.folder)
    with league.turn(), league.playing() as run, run.transaction():
        contest.save_people(run, change.people)
        run.set_settings(settings)
        own = ((record.spec, relative_path(record.spec.base, run.folder)) for record in records if record.spec)
        run.set_specs(replace(spec, base=base, sandbox="folder", pause=True) for spec, base in own)
    league.listener(Warned(f"{league.folder} is now a contest, so it has sandbox and newest_only"))
    _warn_of_unfair_terms(settings, league.listener)
    return change


def _warn_of_unfair_terms(settings: Tournament, listener: Listener) -> None:
    if settings.roster and (flag := limit_flag(settings.limit)):
        advice = "only time can be enforced, so give a movetime or a clock alone"
        listener(Warned(f"nothing holds an entry to {settings.limit}, and every mark is flagged '{flag}'; {advice}"))
    if settings.roster and not settings.sandbox:
        listener(Warned("with no sandbox, entries run with your rights, and can use the bundled engines"))
