"""Decides what each engine of a config has as its own in the sandbox."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...model.tournament import EngineSpec
from ..files import named_files
from ..launch import locate_listed, working_folder


def in_the_sandbox(specs: Sequence[EngineSpec]) -> tuple[EngineSpec, ...]:
    """Each sees the files that its entry names, and all of its `dir` if no config or other program is in there."""
    programs_within: dict[Path, set[object]] = {}
    for spec in specs:
        if not spec.is_bundled:
            named = frozenset(path for _, path in named_files(spec))
            listed = [locate_listed(spec, entry) for entry in spec.files]
            program = working_folder(spec), spec.command[0], spec.build, named or spec.command
            for path in (working_folder(spec), *named, *listed):
                for folder in (path, *path.parents):
                    programs_within.setdefault(folder, set()).add(program)

    def owns_its_folder(spec: EngineSpec) -> bool:
        folder = working_folder(spec)
        holds_more = any(other.is_relative_to(folder) for other in (Path(spec.base).absolute(), Path.home()))
        return not (spec.is_bundled or holds_more) and len(programs_within[folder]) == 1

    return tuple(
        replace(spec, sandbox="files", pause=True, files=(*spec.files, ".") if owns_its_folder(spec) else spec.files)
        for spec in specs
    )
