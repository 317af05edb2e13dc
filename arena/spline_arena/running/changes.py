"""Notices when an engine's files change during a run, so that one name in a table stands for one program.

A change to a file that the engine needs stops the run. There are two exceptions, which go on under a remark in every
later table: data that has only grown, and data that was written while the engine was tried. A change to any other file
of its folder gets such a remark too.
"""

import hashlib
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..client.signature import SIGNATURE, VERSION, bundled_fingerprint, upgrade_remark
from ..model.engine_record import Program
from ..model.events import Listener, Warned
from ..model.file_names import FOLDER_CONFIG
from ..model.records import GameRecord
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import build_folder
from ..programs.files import SOURCE_SUFFIXES, digest_of, has_digest, is_code, is_machine_code, stamp_of
from ..programs.snapshot import IGNORED, fingerprint, is_output, snapshots_in_place
from ..store import RunWriter
from ..support.errors import ArenaError
from ..support.text import listing, plural

SECONDS_BETWEEN_FULL_LOOKS = 1.0
OUTPUTS_HINT = "If the engine itself writes such a file, list it under outputs: in its config."


def programs_of(tournament: Tournament, built_here: bool, listener: Listener) -> dict[str, Program]:
    """Each engine's files as they are now."""
    snapshots, programs = snapshots_in_place(tournament.engines), {}
    for spec in tournament.engines:
        snapshot = snapshots[spec.name]
        needed = bundled_fingerprint(spec, tournament.rules, listener) if spec.is_bundled else fingerprint(spec)
        # A run has its own record of what the config says.
        rest = {name: path for name, path in snapshot.files.items() if name not in needed and name != FOLDER_CONFIG}
        others = {name: digest_of(path) for name, path in rest.items() if path.is_file() and os.access(path, os.R_OK)}
        if spec.build:  # A resume may build again, from sources that no reading of a Makefile would find.
            needed |= {name: others.pop(name) for name in list(others) if name.endswith(SOURCE_SUFFIXES)}
        programs[spec.name] = Program("", needed, built_here, others, snapshot.left_out)
    return programs


class ProgramWatch:
    """Compares the engines' files with the run's record of them. A `forced` run remarks on any change, and goes on."""

    def __init__(self, run: RunWriter, listener: Listener, forced: bool = False) -> None:
        self._run = run
        self._listener = listener
        self._forced = forced
        self._specs = {spec.name: spec for spec in run.tournament.engines}
        self._programs = run.programs
        self._written_in_trial: set[str] = set()
        self._needed: dict[str, dict[str, str]] = {}
        """For each engine, the path of each file by its name."""
        self._others: dict[str, dict[str, str]] = {}
        self._stamps: dict[tuple[str, str], tuple[int, ...]] = {}
        """By engine and name, from the last look."""
        self._next_full_look = 0.0

    def check_before_builds(self) -> Tournament:
        """Check a resumed run's files, and return its tournament less the builds that it does not need.

        A missing file may be one that a build will make. Raises ArenaError, with the old programs still in place.
        """
        engines, changes = [], {}
        for spec in self._specs.values():
            changed = self._changed(spec, self._programs[spec.name].fingerprint)
            changes[spec.name] = [name for name in changed if not spec.build or os.path.lexists(_path(spec, name))]
            # One with a build folder is found there only by its build, which knows when it has nothing to do.
            is_built = self._programs[spec.name].built_here and not changed and not build_folder(spec)
            engines.append(replace(spec, build=()) if is_built else spec)
        self._respond(changes, "since the run began")
        return replace(self._run.tournament, engines=tuple(engines))

    def note_the_trial(self, began: int) -> None:
        """Note the files that were written while the engines were built and tried, since this `time.time_ns`."""
        for spec in self._specs.values():
            for path in (_path(spec, name) for name in self._programs[spec.name].fingerprint):
                if (stamp := stamp_of(path)) and began <= stamp[2] <= time.time_ns():
                    self._written_in_trial.add(path)

    def check_after_builds(self, now: Mapping[str, Program]) -> None:
        """Check a resumed run's files once they are built, and record these as its programs."""
        changes = {}
        for name, program in self._programs.items():
            spec = self._specs[name]
            changed = self._changed(spec, program.fingerprint | program.other_files)
            may_be_missing = spec.build and not now[name].built_here
            changes[name] = [file for file in changed if not may_be_missing or os.path.lexists(_path(spec, file))]
        self._respond(changes, "since the run began")
        self._programs = {name: replace(now[name], noted=old.noted) for name, old in self._programs.items()}
        self._run.set_programs(self._programs)

    def begin(self) -> None:
        """Watch the files from now on, as the engines play where those lie."""
        for name, spec in self._specs.items():
            program = self._programs[name]
            # Ignored data may be read all the same, and too large to digest.
            ignored = [file for file, reason in program.left_out.items() if reason == IGNORED and file[-1] != "/"]
            ignored = [file for file in ignored if not is_output(spec, Path(_path(spec, file)))]
            self._stamps |= {(name, file): stamp_of(_path(spec, file)) for file in ignored}
            self._needed[name] = {file: _path(spec, file) for file in _in_play(spec, program)}
            self._others[name] = {file: _path(spec, file) for file in (*program.other_files, *ignored)}

    def __call__(self, games: Sequence[GameRecord]) -> None:
        """Raises ArenaError if these games may have been played by a changed program."""
        if self._needed:
            self._look(self._needed, {name for game in games for name in (game.white, game.black)})
            if time.monotonic() > self._next_full_look:
                self.look_at_the_other_files()

    def look_at_the_other_files(self) -> None:
        self._look(self._others, self._others)
        self._next_full_look = time.monotonic() + SECONDS_BETWEEN_FULL_LOOKS

    def _look(self, paths: Mapping[str, Mapping[str, str]], engines: Iterable[str]) -> None:
        for engine in engines:
            stamps = {(engine, file): stamp_of(path) for file, path in paths[engine].items()}
            if touched := [key[1] for key, stamp in stamps.items() if self._stamps.get(key) != stamp]:
                self._stamps |= stamps
                digests = self._programs[engine].fingerprint | self._programs[engine].other_files
                changed = self._changed(self._specs[engine], {file: digests.get(file, "") for file in touched})
                self._respond({engine: changed}, "while it played")

    def _changed(self, spec: EngineSpec, digests: Mapping[str, str]) -> list[str]:
        noted = self._programs[spec.name].noted
        if spec.is_bundled:
            now = bundled_fingerprint(spec, self._run.tournament.rules, self._listener)
            key = SIGNATURE if SIGNATURE in digests else VERSION
            is_known = digests.get(key) and now[SIGNATURE]
            return [key] if is_known and digests[key] != now.get(key) and key not in noted else []
        return [
            name
            for name, digest in digests.items()
            if name not in noted and not has_digest(Path(_path(spec, name)), digest)
        ]

    def _respond(self, changes: Mapping[str, Sequence[str]], when: str) -> None:
        stopping = {
            engine: [file for file in files if self._must_stop_for(engine, file)] for engine, files in changes.items()
        }
        if any(stopping.values()) and not self._forced:
            lines = [
                f"engine {engine} has changed {when}: {', '.join(files)}" for engine, files in stopping.items() if files
            ]
            remedy = (
                "No game of the changed program is stored. Put the old one back, start a new run, or resume with "
                "--force to rate the two as one."
            )
            raise ArenaError("\n".join([*lines, remedy, OUTPUTS_HINT]))
        for engine, files in changes.items():
            if stopping[engine]:
                games = plural(self._run.count(), "game")
                self._run.add_remark(
                    f"{engine} changed after {games} of the run ({', '.join(stopping[engine])}), which was resumed "
                    "with --force, so its rating may mix two programs."
                )
                for file in stopping[engine]:
                    self._needed.get(engine, {}).pop(file, None)
            if others := [file for file in files if file not in stopping[engine]]:
                self._note(engine, others)

    def _note(self, engine: str, files: Sequence[str]) -> None:
        """Tell of the change under every later table, and pass over these files from now on."""
        games, program = self._run.count(), self._programs[engine]
        remark = (
            f"{listing(files)} of {engine} changed after {plural(games, 'game')} of the run. If {engine} reads that, "
            "its rating may mix two programs; if it writes it, list it under outputs."
        )
        remark = upgrade_remark(engine, games) if VERSION in files else remark
        self._programs[engine] = replace(program, noted=(*program.noted, *files))
        with self._run.transaction():
            self._run.add_remark(remark)
            self._run.set_programs({engine: self._programs[engine]})
        self._listener(Warned(f"engine {engine} has changed since the run began: {', '.join(files)}\n{remark}"))

    def _must_stop_for(self, engine: str, file: str) -> bool:
        spec, digest = self._specs[engine], self._programs[engine].fingerprint.get(file)
        if spec.is_bundled or digest is None:
            return file == SIGNATURE
        path = Path(_path(spec, file))
        if is_code(path) or not path.is_file():
            return True
        return not (path.suffix == ".log" or str(path) in self._written_in_trial or _has_only_grown(path, digest))


def _path(spec: EngineSpec, name: str) -> str:
    return os.path.normpath(os.path.join(spec.base, name))


def _in_play(spec: EngineSpec, program: Program) -> list[str]:
    """The files that it needs, less the sources of what is compiled, so that its author can edit those as it plays."""
    is_compiled = spec.build and any(
        name.endswith((".class", ".jar")) or is_machine_code(Path(_path(spec, name)))
        for name in (*program.fingerprint, *program.other_files)
    )
    names = () if spec.is_bundled else program.fingerprint
    return [name for name in names if not (is_compiled and name.endswith(SOURCE_SUFFIXES))]


def _has_only_grown(path: Path, digest: str) -> bool:
    """Whether it begins with the lines that had this digest, and goes on."""
    start = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            if start.hexdigest() == digest:
                return True
            start.update(line)
    return False
