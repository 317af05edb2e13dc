"""The paths in an engine's entry, which must all lead into its copy."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...model.tournament import EngineSpec
from ...process.launch import locate_listed, named_files, with_home, working_folder
from ...process.sandbox.toolchains import is_in_the_system, is_on_path
from .members import is_inside, leads_out


def is_a_tool(path: Path) -> bool:
    """An interpreter or compiler that is installed on this machine, and so is no part of any entry."""
    in_a_toolchain = path.parent.name in ("bin", "sbin") and (
        is_on_path(path) or is_in_the_system(path) or (path.parent.parent / "pyvenv.cfg").exists()
    )
    return in_a_toolchain or os.path.realpath(path) == os.path.realpath(sys.executable)


def with_paths_moved(spec: EngineSpec, move: Callable[[Path], str | None]) -> EngineSpec:
    """`move` is given each absolute path among the words, and says what to write for it, or None to leave it."""

    def moved(word: str) -> str:
        spelled = with_home(word)
        flag, equals, path = ("", "", spelled) if os.path.isabs(spelled) else spelled.partition("=")
        new = move(Path(os.path.normpath(path))) if os.path.isabs(path) else None
        return word if new is None else flag + equals + new

    return replace(
        spec,
        command=tuple(map(moved, spec.command)),
        build=tuple(map(moved, spec.build)),
        files=tuple(map(moved, spec.files)),
        outputs=tuple(map(moved, spec.outputs)),
        options={name: moved(value) for name, value in spec.options.items()},
        env={name: moved(value) for name, value in spec.env.items()},
    )


def relative_word(path: Path, folder: Path) -> str:
    """With its ./ it is taken neither for a program on PATH nor for a flag."""
    return os.path.join(os.curdir, os.path.relpath(path, folder))


def require_self_contained(spec: EngineSpec) -> None:
    """Outside the sandbox an argument may still name a file of this machine by its absolute path, as a log's does."""
    base, folder = Path(spec.base), working_folder(spec)
    if not is_inside(folder, base):
        raise leads_out("its dir", spec.dir)
    for word in spec.files:
        if not is_inside(locate_listed(spec, word), base):
            raise leads_out("the path", word)
    for word in (*spec.command, *spec.build, *spec.options.values()):
        path = word.partition("=")[2] or word
        if ".." in Path(path).parts and not is_inside(folder / path, base):
            raise leads_out("the path", path)
    programs = {*spec.command[:2], *spec.build[:1]}
    for word, file in named_files(replace(spec, sandbox=None)):
        if not (is_inside(file, base) or is_a_tool(file)) and (spec.sandbox or word in programs):
            raise leads_out("the path", word)
