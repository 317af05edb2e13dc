"""Sees to it that one name in a rating table stands for one program."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..model.events import Listener, Warned
from ..model.records import GameRecord
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import build_folder, locate
from ..programs.files import changed_files, digest_of, fingerprint, stamp_of
from ..store import RunReader, RunWriter
from ..support.errors import ArenaError
from ..support.text import plural
from .outputs import forget, named_only_by_settings, seems_to_be_output

Fingerprints = Mapping[str, Mapping[str, str]]

COMPILED_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".java", ".go", ".zig")
OUTPUTS_HINT = "If the engine itself writes such a file, list it under outputs: in the engine's entry."


def fingerprints(tournament: Tournament) -> Fingerprints:
    return {spec.name: fingerprint(spec) for spec in tournament.engines}


def require_unchanged(run: RunReader, now: Fingerprints, built: bool) -> None:
    """Until the engines are `built`, a file that is missing may be one that a build will make."""
    if changes := _changes(run, now, built):
        lines = [_describe_change(name, files) for name, files in changes.items()]
        remedy = "Start a new run, or add --force to rate the old and the new as one."
        raise ArenaError("\n".join([*lines, remedy, OUTPUTS_HINT]))


def remark_on_changes(run: RunWriter, now: Fingerprints, built: bool) -> None:
    """For a resume with --force."""
    for name, files in _changes(run, now, built).items():
        run.add_remark(_forced_remark(run, name, files))


def without_needless_builds(run: RunReader, now: Fingerprints) -> Tournament:
    """Building again could change a program whose source has not, as when it holds the time of its build."""
    programs, engines = run.programs, []
    for spec in run.tournament.engines:
        program = programs[spec.name]
        intact = program.built_here and not changed_files(program.fingerprint, now[spec.name])
        # One with a build folder is found there only by its build, which knows when it has nothing to do.
        engines.append(replace(spec, build=()) if intact and not build_folder(spec) else spec)
    return replace(run.tournament, engines=tuple(engines))


@dataclass
class _WatchedFile:
    name: str
    path: str
    digest: str
    was_written_in_trial: bool
    stamp: tuple[int, ...] | None = None


class ProgramWatch:
    """Looks at the engines' files before their games are stored. Make it once the engines are built and tried.

    `prepared_from` is the `time.time_ns` at which that began. A `forced` run remarks on a change, and goes on.
    """

    def __init__(self, run: RunWriter, prepared_from: int, listener: Listener, forced: bool = False) -> None:
        self._run = run
        self._listener = listener
        self._forced = forced
        self._specs = {spec.name: spec for spec in run.tournament.engines}
        programs = run.programs
        self._files = {
            spec.name: [] if spec.is_bundled else _watched(spec, programs[spec.name].fingerprint, prepared_from)
            for spec in run.tournament.engines
        }
        for spec in run.tournament.engines:
            # After a build, it may have been the build that wrote them.
            written = {file.name for file in self._files[spec.name] if file.was_written_in_trial and not spec.build}
            if written:
                forget(run, spec.name, written & named_only_by_settings(spec))

    def __call__(self, games: Sequence[GameRecord]) -> None:
        """Raises ArenaError if these games may have been played by a changed program."""
        for name in {name for game in games for name in (game.white, game.black)}:
            if changed := [file for file in self._files[name] if stamp_of(file.path) != file.stamp and _differs(file)]:
                self._respond(name, changed)

    def _respond(self, engine: str, changed: list[_WatchedFile]) -> None:
        spec = self._specs[engine]
        outputs = [
            file.name for file in changed if seems_to_be_output(spec, file.name, file.digest, file.was_written_in_trial)
        ]
        others = [file.name for file in changed if file.name not in outputs]
        if others and not self._forced:
            raise ArenaError(
                f"engine {engine} has changed while it played: {', '.join(others)}\n"
                "No game of the changed program is stored. Put the old one back, or resume with --force to rate the "
                f"two as one.\n{OUTPUTS_HINT}"
            )
        if others:
            self._run.add_remark(_forced_remark(self._run, engine, others))
        forgotten = named_only_by_settings(spec).intersection(outputs) if outputs else set()
        forget(self._run, engine, forgotten)
        if outputs := [name for name in outputs if name not in forgotten]:
            seems = f"{engine} seems to write to {', '.join(outputs)}, which resume would take for a changed program"
            remedy = "list it under outputs: in the engine's entry"
            self._listener(Warned(f"{_describe_change(engine, outputs)}\n{seems}; {remedy}"))
        self._files[engine] = [file for file in self._files[engine] if file not in changed]


def _watched(spec: EngineSpec, digests: Mapping[str, str], prepared_from: int) -> list[_WatchedFile]:
    files = []
    for name, digest in _in_play(spec, digests).items():
        path = os.path.normpath(os.path.join(spec.base, name))
        _, _, modified, _ = stamp_of(path) or (0, 0, 0, 0)
        files.append(_WatchedFile(name, path, digest, prepared_from <= modified <= time.time_ns()))
    return files


def _in_play(spec: EngineSpec, digests: Mapping[str, str]) -> Mapping[str, str]:
    """Less the sources of a compiled program that is itself among them, so that its author can edit as it plays."""
    program = locate(spec, spec.command[0]) if os.sep in spec.command[0] else None
    is_compiled = (program and _is_machine_code(program)) or any(name.endswith(".class") for name in digests)
    if not spec.build or not is_compiled:
        return digests
    return {name: digest for name, digest in digests.items() if not name.endswith(COMPILED_SUFFIXES)}


def _is_machine_code(program: Path) -> bool:
    """A script may compile the sources each time that it starts."""
    with program.open("rb") as file:
        return file.read(2) != b"#!"


def _differs(file: _WatchedFile) -> bool:
    file.stamp = stamp_of(file.path)
    try:
        return digest_of(Path(file.path)) != file.digest
    except OSError:
        return True


def _describe_change(engine: str, files: Sequence[str]) -> str:
    return f"engine {engine} has changed since the run began: {', '.join(files)}"


def _forced_remark(run: RunReader, engine: str, files: Sequence[str]) -> str:
    return (
        f"{engine} changed after {plural(run.count(), 'game')} of the run ({', '.join(files)}), which was resumed "
        "with --force, so its rating may mix two programs."
    )


def _changes(run: RunReader, now: Fingerprints, built: bool) -> dict[str, list[str]]:
    programs, changes = run.programs, {}
    for spec in run.tournament.engines:
        changed = changed_files(programs[spec.name].fingerprint, now[spec.name])
        if changed := [name for name in changed if name in now[spec.name] or built or not spec.build]:
            changes[spec.name] = changed
    return changes
