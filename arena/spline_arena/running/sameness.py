"""Sees to it that one name in a rating table stands for one program."""

from dataclasses import replace

from ..driver.files import changed_files, fingerprint
from ..driver.launch import EngineRefused
from ..errors import ArenaError
from ..store import Run
from ..terminal import warn
from ..tournament import Tournament


def require_unchanged(run: Run, built: bool) -> None:
    """Until the engines are `built`, a file that is missing may be one that a build will make."""
    if changes := _changes(run, built):
        raise ArenaError("\n".join([*changes, "Start a new run, or add --force to rate the old and the new as one."]))


def warn_of_changes(run: Run) -> None:
    try:
        changes = _changes(run, built=True)
    except EngineRefused as error:
        changes = [str(error)]
    for change in changes:
        warn(f"{change}; its rating may mix two programs")


def without_needless_builds(run: Run) -> Tournament:
    """Building again could change a program whose source has not, as when it holds the time of its build."""
    programs, engines = run.programs, []
    for spec in run.tournament.engines:
        intact = programs[spec.name].built_here and not changed_files(
            programs[spec.name].fingerprint, fingerprint(spec)
        )
        engines.append(replace(spec, build=()) if intact else spec)
    return replace(run.tournament, engines=tuple(engines))


def _changes(run: Run, built: bool) -> list[str]:
    programs, changes = run.programs, []
    for spec in run.tournament.engines:
        now = fingerprint(spec)
        changed = changed_files(programs[spec.name].fingerprint, now)
        if changed := [name for name in changed if name in now or built or not spec.build]:
            changes.append(f"engine {spec.name} has changed since the run began: {', '.join(changed)}")
    return changes
