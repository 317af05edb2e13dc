"""Sees that one name in a table stands for one program, by the digests of its files."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..client.signature import SIGNATURE, bundled_fingerprint
from ..model.engine_record import Program
from ..model.events import Listener, Warned
from ..model.file_names import FOLDER_CONFIG, is_a_copy
from ..model.records import GameRecord
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import named_files
from ..programs.files import digest_of, has_digest, stamp_of
from ..programs.snapshot import needed_files
from ..store import RunWriter
from ..support.errors import ArenaError
from ..support.text import listing, plural
from .executors.field import Field

REMEDY = (
    "No game of the changed program is stored. Put the old one back, start a new run, or resume with --force to rate "
    "the two as one.\nIf the engine itself writes such a file, list it under outputs: in its config."
)


def digests_of(
    spec: EngineSpec, copied: Mapping[str, str], tournament: Tournament, listener: Listener
) -> dict[str, str]:
    """The digests of the `copied` files, and of the others that it names. A bundled engine has its signature."""
    if spec.is_bundled:
        return bundled_fingerprint(spec, tournament.rules, listener)
    named = {name: digest_of(path) for name, path in needed_files(spec).items() if name not in copied}
    # A run has its own record of what the config says.
    return {name: digest for name, digest in (named | dict(copied)).items() if Path(name).name != FOLDER_CONFIG}


def present_digests(spec: EngineSpec, names: Iterable[str]) -> dict[str, str]:
    return {name: digest_of(path) for name in names if (path := Path(spec.base, name)).is_file()}


class ProgramCheck(Field):
    """A field whose programs must stay the same. It compares their files with the run's record of them."""

    def __init__(self, run: RunWriter, listener: Listener) -> None:
        self._run = run
        self._listener = listener
        self._specs = {spec.name: spec for spec in run.tournament.engines}
        self._programs = run.programs
        self._stamps: dict[str, dict[str, tuple[int, ...]]] = {}
        """For each engine, its files outside the run as they were at the last look."""

    def changes(self, unbuilt: Collection[str], missing_counts: bool = True) -> dict[str, list[str]]:
        """Each engine's files that have changed. For one that is `unbuilt`, its build's sources count too."""
        return {
            name: [
                file
                for file in self._changed(spec, self._files(spec, name in unbuilt))
                if missing_counts or name not in unbuilt or os.path.lexists(Path(spec.base, file))
            ]
            for name, spec in self._specs.items()
        }

    def accept(self, changes: Mapping[str, Sequence[str]], built: Collection[str]) -> None:
        """Record the engines that have changed or were built, as they are now. Each change gets a remark."""
        for name, spec in self._specs.items():
            program = self._programs[name]
            if changes[name] or name in built or not program.fingerprint:
                now = digests_of(spec, present_digests(spec, program.fingerprint), self._run.tournament, self._listener)
                self._record(name, replace(program, fingerprint=now, built_here=program.built_here or name in built))
            if changes[name]:
                self._run.add_remark(
                    f"{name} changed after {plural(self._run.count(), 'game')} of the run ({', '.join(changes[name])}),"
                    " which was resumed with --force, so its rating may mix two programs."
                )

    def begin(self) -> None:
        """Check, after every game from now on, the files that play where they lie."""
        for name, spec in self._specs.items():
            is_copied = is_a_copy(Path(spec.base))
            files = () if spec.is_bundled else self._files(spec, with_sources=False)
            self._stamps[name] = {file: () for file in files if os.path.isabs(file) or not is_copied}

    def worth_storing(self, games: Sequence[GameRecord]) -> Sequence[GameRecord]:
        """Raises ArenaError if these games may have been played by a changed program."""
        for name in {name for game in games for name in (game.white, game.black)}:
            if before := self._stamps.get(name):
                spec = self._specs[name]
                now = self._stamps[name] = {file: stamp_of(os.path.join(spec.base, file)) for file in before}
                touched = [file for file in before if not now[file] or now[file] != before[file]]
                refuse({name: self._changed(spec, touched)}, "while it played")
        return games

    def note_what_copies_wrote(self) -> None:
        """Adds a remark for each copy that has changed. Only its own engine writes there, so the run goes on."""
        for name, spec in self._specs.items():
            if is_a_copy(Path(spec.base)):
                program = self._programs[name]
                if written := self._changed(spec, [file for file in program.fingerprint if not os.path.isabs(file)]):
                    kept = {file: digest for file, digest in program.fingerprint.items() if file not in written}
                    self._record(name, replace(program, fingerprint=kept))
                    remark = f"{name} wrote to {listing(written)} as it played, so its rating may mix two programs."
                    self._run.add_remark(remark)
                    self._listener(Warned(f"{remark} If that is no part of it, list it under outputs."))

    def _record(self, name: str, program: Program) -> None:
        self._programs[name] = program
        self._run.set_program(name, program)

    def _files(self, spec: EngineSpec, with_sources: bool) -> list[str]:
        files = list(self._programs[spec.name].fingerprint)
        if with_sources or is_a_copy(Path(spec.base)):
            return files
        sources = {path for _, path in named_files(spec)} - {path for _, path in named_files(replace(spec, build=()))}
        return [file for file in files if Path(os.path.abspath(Path(spec.base, file))) not in sources]

    def _changed(self, spec: EngineSpec, files: Sequence[str]) -> list[str]:
        digests = self._programs[spec.name].fingerprint
        if spec.is_bundled:
            now = digests_of(spec, {}, self._run.tournament, self._listener)[SIGNATURE]
            return [SIGNATURE] if now and digests.get(SIGNATURE) not in (None, "", now) else []
        return [file for file in files if not has_digest(Path(spec.base, file), digests[file])]


def refuse(changes: Mapping[str, Sequence[str]], when: str) -> None:
    """Raises ArenaError if any engine has changed."""
    if lines := [f"engine {name} has changed {when}: {', '.join(files)}" for name, files in changes.items() if files]:
        raise ArenaError("\n".join([*lines, REMEDY]))
