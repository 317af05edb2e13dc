"""Sees to it that one name in a rating table stands for one program."""

from collections.abc import Mapping
from dataclasses import replace

from ..engines.files import changed_files, fingerprint
from ..engines.launch import EngineRefused
from ..model.events import Listener, Warned
from ..model.tournament import Tournament
from ..store import RunReader
from ..support.errors import ArenaError

Fingerprints = Mapping[str, Mapping[str, str]]


def fingerprints(tournament: Tournament) -> Fingerprints:
    return {spec.name: fingerprint(spec) for spec in tournament.engines}


def require_unchanged(run: RunReader, now: Fingerprints, built: bool) -> None:
    """Until the engines are `built`, a file that is missing may be one that a build will make."""
    if changes := _changes(run, now, built):
        raise ArenaError("\n".join([*changes, "Start a new run, or add --force to rate the old and the new as one."]))


def warn_of_changes(run: RunReader, listener: Listener) -> None:
    try:
        changes = _changes(run, fingerprints(run.tournament), built=True)
    except EngineRefused as error:
        changes = [str(error)]
    for change in changes:
        listener(Warned(f"{change}; its rating may mix two programs"))


def without_needless_builds(run: RunReader, now: Fingerprints) -> Tournament:
    """Building again could change a program whose source has not, as when it holds the time of its build."""
    programs, engines = run.programs, []
    for spec in run.tournament.engines:
        program = programs[spec.name]
        intact = program.built_here and not changed_files(program.fingerprint, now[spec.name])
        engines.append(replace(spec, build=()) if intact else spec)
    return replace(run.tournament, engines=tuple(engines))


def _changes(run: RunReader, now: Fingerprints, built: bool) -> list[str]:
    programs, changes = run.programs, []
    for spec in run.tournament.engines:
        changed = changed_files(programs[spec.name].fingerprint, now[spec.name])
        if changed := [name for name in changed if name in now[spec.name] or built or not spec.build]:
            changes.append(f"engine {spec.name} has changed since the run began: {', '.join(changed)}")
    return changes
