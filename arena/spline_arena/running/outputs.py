"""Tells the files that an engine writes from those that make it the program it is, where its entry does not say."""

import hashlib
import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ..model.engine_record import Program
from ..model.tournament import EngineSpec
from ..programs.files import engine_files
from ..store import RunWriter

CODE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".sh", ".class", ".jar", ".so", ".dll", ".wasm")
RECORD_SUFFIXES = (".out", ".txt", ".csv", ".jsonl", ".pgn")


def seems_to_be_output(spec: EngineSpec, name: str, digest: str, was_written_in_trial: bool) -> bool:
    """Of a changed file: it is no code, and it is a log, or changed when the engine was tried, or has gained lines."""
    path = Path(spec.base, name)
    if not path.is_file() or os.access(path, os.X_OK) or name.endswith(CODE_SUFFIXES):
        return False
    if was_written_in_trial or name.endswith(".log"):
        return True
    return (name.endswith(RECORD_SUFFIXES) or name in _likely_logs(spec)) and _has_gained_lines(path, digest)


def named_only_by_settings(spec: EngineSpec) -> set[str]:
    """An option or a variable names a log as often as an input, so such a file that is written is just forgotten."""
    return _named_only_by(spec, spec.options)


def forget(run: RunWriter, engine: str, names: Collection[str]) -> None:
    if names:
        run.set_programs({engine: _without(run.programs[engine], names)})


def forget_logs(run: RunWriter) -> None:
    """Before a resume, since the run may have been stopped before it saw them grow."""
    programs = run.programs
    for spec in run.tournament.engines:
        digests = programs[spec.name].fingerprint
        logs = _likely_logs(spec) & digests.keys()
        forget(run, spec.name, [name for name in logs if seems_to_be_output(spec, name, digests[name], False)])


def without_the_forgotten(run: RunWriter, programs: Mapping[str, Program]) -> dict[str, Program]:
    stored = run.programs
    return {
        spec.name: _without(programs[spec.name], named_only_by_settings(spec) - stored[spec.name].fingerprint.keys())
        for spec in run.tournament.engines
    }


def _likely_logs(spec: EngineSpec) -> set[str]:
    return _named_only_by(spec, [name for name in spec.options if "log" in name.lower()])


def _named_only_by(spec: EngineSpec, options: Collection[str]) -> set[str]:
    """The files that only these options, or its variables, name."""
    if not options and not spec.env:
        return set()
    other_options = {name: value for name, value in spec.options.items() if name not in options}
    return engine_files(spec).keys() - engine_files(replace(spec, options=other_options, env={})).keys()


def _has_gained_lines(path: Path, digest: str) -> bool:
    """Whether it begins with the lines that had this digest, and goes on."""
    start = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            if start.hexdigest() == digest:
                return True
            start.update(line)
    return False


def _without(program: Program, names: Collection[str]) -> Program:
    return replace(
        program, fingerprint={name: digest for name, digest in program.fingerprint.items() if name not in names}
    )
