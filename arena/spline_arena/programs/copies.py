"""Copies a snapshot so that nothing outside can change it, as a league does. Nothing here runs an engine's code."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..model.tournament import PYTHON, EngineSpec
from ..process.launch import locate, locate_listed, named_files, with_home, working_folder
from ..process.sandbox.toolchains import is_in_the_system, is_on_path
from .files import digest_of, holds_home, is_a_program, is_inside, make_executable
from .limits import Allowance, SourceRefused, TooLarge, leads_out
from .snapshot import Snapshot, contents_of, digest_of_engine, take_snapshot


class Copy(NamedTuple):
    """An engine whose `base` is its copy, which is not built yet. `snapshot` was copied from the folder `root`."""

    spec: EngineSpec
    contents: dict[str, str]
    snapshot: Snapshot
    root: Path

    @property
    def digest(self) -> str:
        return digest_of_engine(self.spec, self.contents)


def copy_folder(spec: EngineSpec, target: Path, ignoring: bool, original: Path | None = None) -> Copy:
    """Copy an engine that has its `base` to itself. An absolute path into `original` then leads into the copy."""
    base, home = Path(spec.base), original or Path(spec.base)
    if os.path.isabs(spec.dir) and Path(spec.dir).is_relative_to(home):
        spec = replace(spec, dir=os.path.relpath(spec.dir, home))
    folder = home / spec.dir
    spec = _with_paths_moved(
        spec, lambda path: relative_word(path, folder) if path.is_relative_to(home) and not is_a_tool(path) else None
    )
    spec = replace(spec, command=_with_its_tool(spec, spec.command), build=_with_its_tool(spec, spec.build))
    _require_self_contained(spec)
    present = tuple(word for word in spec.files if not spec.build or locate_listed(spec, word).exists())
    snapshot = take_snapshot(replace(spec, sandbox="folder", files=present), base, ignoring=ignoring)
    return _copy(snapshot, spec, base, target)


def copy_command(spec: EngineSpec, target: Path) -> Copy:
    """Copy a command, or an engine of a config, with its program's folder if that seems to be its own."""
    if not working_folder(spec).is_dir():
        raise SourceRefused(f"its folder {working_folder(spec)} does not exist")
    named = replace(spec, sandbox="files") if spec.sandbox else spec  # The organiser named them, wherever they are.
    snapshot = take_snapshot(named)
    needed = {name: path for name, path in snapshot.needed.items() if not is_a_tool(path)}
    programs = (path for word in (*spec.command, *spec.build) if (path := locate(spec, word)) in needed.values())
    home = working_folder(spec) if spec.dir != "." else next((path.parent for path in programs if path), None)
    runs_anywhere = spec.dir == "." and not spec.build and all(map(os.path.isabs, needed))
    folder = home if home and runs_anywhere else working_folder(spec)
    root = Path(os.path.commonpath([folder, *(path.parent for path in needed.values())]))
    whole = home if home and _is_its_own(home, spec, target) else None
    try:
        snapshot = take_snapshot(named, whole)
    except TooLarge:
        if spec.dir != ".":
            raise
        whole = None

    def into_the_copy(path: Path) -> str | None:
        is_copied = path in needed.values() or (whole and path.is_relative_to(whole) and path.is_dir())
        return relative_word(path, folder) if is_copied else None

    files = {name: path for name, path in snapshot.files.items() if name in needed or name not in snapshot.needed}
    moved = replace(_with_paths_moved(replace(spec, files=()), into_the_copy), dir=os.path.relpath(folder, root))
    copy = _copy(replace(snapshot, files=files), moved, root, target)
    _require_self_contained(copy.spec)
    return copy


def add_files(copy: Copy, files: Mapping[str, Path]) -> Copy:
    """Put files from elsewhere into a copy, and set an option to each. One keeps its path from here if that is free."""
    folder, allowance, names = working_folder(copy.spec), Allowance(), {}
    for option, file in files.items():
        allowance.add_file(file.name, file.stat().st_size)
        name = Path(os.path.relpath(file))
        if name.parts[0] == os.pardir or os.path.lexists(folder / name.parts[0]):
            name = Path(digest_of(file)[:12], file.name)
        if not is_inside(folder / name, Path(copy.spec.base)):
            raise leads_out("the path", str(name))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
        names[option] = str(name)
    spec = replace(copy.spec, options=copy.spec.options | names, files=(*copy.spec.files, *names.values()))
    return copy._replace(spec=spec, contents={"": copy.digest, **contents_of(folder, names.values())})


def relative_word(path: Path, folder: Path) -> str:
    """The path from the folder, with a ./ so that it is taken neither for a program on PATH nor for a flag."""
    return os.path.join(os.curdir, os.path.relpath(path, folder))


def is_a_tool(path: Path) -> bool:
    """Whether it is an interpreter or a compiler that is installed on this machine, and so no part of any engine."""
    in_a_toolchain = path.parent.name in ("bin", "sbin") and (
        is_on_path(path) or is_in_the_system(path) or (path.parent.parent / "pyvenv.cfg").exists()
    )
    return in_a_toolchain or os.path.realpath(path) == os.path.realpath(sys.executable)


def _copy(snapshot: Snapshot, spec: EngineSpec, root: Path, target: Path) -> Copy:
    allowance = Allowance()  # What is needed counts too, though git may ignore it.
    for name, path in snapshot.files.items():
        allowance.add_file(name, (path.stat() if name in snapshot.needed else path.lstat()).st_size)
    paths = snapshot.copy(root, target)
    for name in (*paths, *(os.path.relpath(output, root) for output in snapshot.outputs)):
        if not is_inside(target / name, target):
            raise leads_out("the link", name)
    spec = replace(spec, base=str(target))
    (folder := working_folder(spec)).mkdir(parents=True, exist_ok=True)
    # Zip files and course websites often lose the permission.
    for program in (locate(spec, words[0]) for words in (spec.command, spec.build) if words and os.sep in words[0]):
        if program and is_inside(program, target) and is_a_program(program):
            make_executable(program)
    everything = tuple(relative_word(path, folder) for path in sorted(target.iterdir()) if path.exists())
    return Copy(replace(spec, files=everything), contents_of(target, paths), snapshot, root)


def _is_its_own(home: Path, spec: EngineSpec, target: Path) -> bool:
    """In the sandbox only a `dir` is, as the folder of a lone script may hold the other entrants' too."""
    if spec.dir != ".":
        return not spec.sandbox or "." in spec.files
    return not spec.sandbox and not target.is_relative_to(home) and not holds_home(home)


def _with_its_tool(spec: EngineSpec, words: tuple[str, ...]) -> tuple[str, ...]:
    """A virtual environment is never copied. Its Python runs from where it is or, in the sandbox, the arena's does."""
    program = locate(spec, words[0]) if words and os.sep in words[0] and not os.path.isabs(words[0]) else None
    if not (program and program.name.startswith("python") and is_a_tool(program)):
        return words
    return (PYTHON if spec.sandbox else str(program), *words[1:])


def _with_paths_moved(spec: EngineSpec, move: Callable[[Path], str | None]) -> EngineSpec:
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


def _require_self_contained(spec: EngineSpec) -> None:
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
        is_refused = spec.sandbox or word in programs or not os.path.isabs(with_home(word))
        if is_refused and not (is_inside(file, base) or is_a_tool(file)):
            raise leads_out("the path", word)
