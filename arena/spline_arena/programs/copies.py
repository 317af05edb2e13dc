"""Copies an engine for a run or a league, so that nothing outside can change it. No engine's code is run here."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..model.tournament import EngineSpec
from ..process.launch import locate, locate_listed, named_files, with_home, working_folder
from ..support.paths import has_folder, relative_path
from .files import digest_of, files_within, holds_home, is_a_program, is_a_tool, is_code, is_inside, make_executable
from .git import unignored_files
from .limits import Allowance, SourceRefused, TooLarge, leads_out
from .projects import path_dependencies, with_its_environment
from .snapshot import Snapshot, contents_of, digest_of_engine, needed_files, output_paths, run_files

NODE_MODULES = "node_modules"


class Copy(NamedTuple):
    """An engine whose `base` is its copy, which is not built yet."""

    spec: EngineSpec
    contents: dict[str, str]
    snapshot: Snapshot

    @property
    def digest(self) -> str:
        return digest_of_engine(self.spec, self.contents)


def snapshot_of_folder(spec: EngineSpec, folder: Path | None, allowance: Allowance | None = None) -> Snapshot:
    """The engine's own folder if it has one, its path dependencies, and what it names by a relative path.

    Its words are changed to name the same files in a copy. Raises TooLarge.
    """
    outputs = output_paths(spec)
    spec = _within(
        spec, folder or working_folder(spec), lambda path: path.exists() or any(map(path.is_relative_to, outputs))
    )
    snapshot = Snapshot(_with_files_present(spec), allowance or Allowance())
    for part in filter(None, (folder, *(() if spec.sandbox else path_dependencies(working_folder(spec))))):
        snapshot.add_folder(part, following=not spec.sandbox)
    snapshot.add_files(_named_inside(snapshot.spec))
    written = (path for word, path in zip(spec.outputs, outputs, strict=True) if not os.path.isabs(with_home(word)))
    snapshot.folders |= {path.parent for path in written if path.parent.is_dir() and not spec.sandbox}
    return snapshot


def snapshot_of_command(spec: EngineSpec, named: Mapping[str, Path]) -> Snapshot:
    """These files of a command, and the code in its program's folder, which it may load. Raises TooLarge."""
    snapshot = Snapshot(spec)
    snapshot.add_files(named.values())
    homes = {path.parent for path in named.values() if is_code(path)}
    if spec.build or "-m" in spec.command or spec.command[0] == "java":
        homes.add(working_folder(spec))
    for home in () if spec.sandbox or spec.is_bundled else sorted(homes):
        if not holds_home(home):
            snapshot.add_files(path for path in files_within(home) if is_code(path) or path.name.lower() == "makefile")
    return snapshot


def copy_folder(spec: EngineSpec, target: Path, original: Path | None, is_a_hand_in: bool, ignoring: bool) -> Copy:
    """Copy an engine that has its `base` to itself, less what a build has made. Raises SourceRefused.

    `original` is the working folder that it stands for. A hand-in cannot reach outside its folder, and `ignoring`
    leaves out what git ignores and any `.env` file, unless the engine names it.
    """
    base = Path(spec.base)
    spec = _within(with_its_environment(spec, original or base), original or base, lambda _: True)
    parts = [base, *(locate_listed(spec, word) for word in spec.files)]
    for part in path_dependencies(working_folder(spec)):
        if is_a_hand_in and not part.is_relative_to(base):
            raise leads_out("the dependency", relative_path(part, base))
        parts.append(part)
    _require_self_contained(spec, [base] if is_a_hand_in else parts)
    snapshot = Snapshot(_with_files_present(spec))
    named = {*_named_inside(replace(snapshot.spec, sandbox="folder") if is_a_hand_in else snapshot.spec)}
    named |= {*packages_of(spec)}
    for part in (part for part in parts if part.is_dir() and (part == base or not part.is_relative_to(base))):
        shown = unignored_files(part) if ignoring else None
        snapshot.add_folder(part, only=None if shown is None else shown.union(named, *(path.parents for path in named)))
    for path in snapshot.files - named:
        if ignoring and path.name.startswith(".env"):
            snapshot.leave_out(path, "may hold secrets")
    snapshot.add_files(named)
    snapshot.leave_out_products()
    return _copy(snapshot, target, with_outputs=not ignoring)


def copy_command(spec: EngineSpec, target: Path) -> Copy:
    """Copy a command, or an engine of a config, with its program's folder, or else with the code in that."""
    if not working_folder(spec).is_dir():
        raise SourceRefused(f"its folder {working_folder(spec)} does not exist")
    spec = with_its_environment(spec, Path(spec.base))
    named = needed_files(replace(spec, sandbox="files") if spec.sandbox else spec)  # The organiser named them.
    named = {name: path for name, path in named.items() if not is_a_tool(path)}
    programs = (path for word in (*spec.command, *spec.build) if (path := locate(spec, word)) in named.values())
    home = working_folder(spec) if spec.dir != "." else next((path.parent for path in programs if path), None)
    runs_anywhere = spec.dir == "." and not spec.build and all(map(os.path.isabs, named))
    folder = home if home and runs_anywhere else working_folder(spec)
    snapshot = _with_its_folder(spec, named, home, target) or snapshot_of_command(spec, named)
    snapshot.leave_out_products()

    def into_the_copy(path: Path) -> str | None:
        return relative_word(path, folder) if path in named.values() or path in snapshot.folders else None

    snapshot.spec = replace(_with_paths_moved(spec, into_the_copy), dir=relative_path(folder, spec.base))
    copy = _copy(snapshot, target, with_outputs=True)
    _require_self_contained(copy.spec, [target])
    return copy


def packages_of(spec: EngineSpec) -> Iterator[Path]:
    """The packages that are installed for an engine that Node runs. They are part of it, though git ignores them."""
    packages = working_folder(spec) / NODE_MODULES
    if spec.command[0] == "node" and is_inside(packages, Path(spec.base)):
        yield from (path for path in files_within(packages) if is_inside(path, packages))


def add_files(spec: EngineSpec, files: Mapping[str, Path]) -> EngineSpec:
    """Put files from elsewhere into a copy, and set an option to each. One keeps its path from here if that is free."""
    folder, allowance, names = working_folder(spec), Allowance(), {}
    for option, file in files.items():
        allowance.add_file(file.name, file.stat().st_size)
        name = Path(relative_path(file))
        if name.parts[0] == os.pardir or os.path.lexists(folder / name.parts[0]):
            name = Path(digest_of(file)[:12], file.name)
        if not is_inside(folder / name, Path(spec.base)):
            raise leads_out("the path", str(name))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
        names[option] = str(name)
    return replace(spec, options=spec.options | names, files=(*spec.files, *names.values()))


def relative_word(path: Path, folder: Path) -> str:
    """The path from the folder, with a ./ so that it is taken neither for a program on PATH nor for a flag."""
    return f"./{relative_path(path, folder)}"


def _named_inside(spec: EngineSpec) -> Iterator[Path]:
    """The files that it names by a relative path, or starts through a shell. Clutter may hold some."""
    named = {path for name, path in needed_files(spec).items() if not os.path.isabs(name)}
    started = () if spec.sandbox == "files" else run_files(spec)  # There, a script could name a neighbour's file.
    named |= {path for path in started if is_code(path) and is_inside(path, Path(spec.base))}
    return (path for path in named if not is_a_tool(path))


def _with_files_present(spec: EngineSpec) -> EngineSpec:
    """The engine without those of its `files` that are missing, if it has a build that may make them."""
    files = (word for word in spec.files if not spec.build or locate_listed(spec, word).exists())
    return replace(spec, files=tuple(files))


def _copy(snapshot: Snapshot, target: Path, with_outputs: bool) -> Copy:
    """Copies a snapshot for an entry. Its outputs go with it if they fit, as it may read them too."""
    root, spec = snapshot.root, snapshot.spec_in(target)
    contents = contents_of(target, snapshot.copy(target))
    if outside := [name for name in contents if not is_inside(target / name, target)]:
        raise leads_out("the link", outside[0])
    with suppress(TooLarge):
        for output in (path for path in output_paths(snapshot.spec) if with_outputs and path.is_relative_to(root)):
            for path in (path for path in files_within(output) if is_inside(path, root)):
                snapshot.allowance.add_file(path.name, path.stat().st_size)
                (copy := target / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    # Zip files and course websites often lose the permission.
    for program in (locate(spec, words[0]) for words in (spec.command, spec.build) if words and has_folder(words[0])):
        if program and is_inside(program, target) and is_a_program(program):
            make_executable(program)
    everything = (relative_word(path, working_folder(spec)) for path in sorted(target.iterdir()) if path.exists())
    return Copy(replace(spec, files=tuple(everything)), contents, snapshot)


def _with_its_folder(spec: EngineSpec, named: Mapping[str, Path], home: Path | None, target: Path) -> Snapshot | None:
    """A command's files and all of `home`, if that is its own. Raises TooLarge only for a `dir`, which must fit."""
    has_a_dir = spec.dir != "."
    if spec.sandbox and not (has_a_dir and "." in spec.files):  # It may hold other entrants' files.
        return None
    if not home or (not has_a_dir and (target.is_relative_to(home) or holds_home(home))):
        return None
    snapshot = Snapshot(spec)
    try:
        snapshot.add_folder(home)
        snapshot.add_files(named.values())
    except TooLarge:
        if has_a_dir:
            raise
        return None
    return snapshot


def _within(spec: EngineSpec, home: Path, is_moved: Callable[[Path], bool]) -> EngineSpec:
    """The engine with its absolute paths into `home` made relative, so that they lead into a copy of that."""
    if os.path.isabs(spec.dir) and Path(spec.dir).is_relative_to(home) and is_inside(home, Path(spec.base)):
        spec = replace(spec, dir=relative_path(spec.dir, spec.base))
    folder = working_folder(spec) if working_folder(spec).is_relative_to(home) else home / spec.dir

    def move(path: Path) -> str | None:
        is_its_own = path.is_relative_to(home) and is_moved(path) and not is_a_tool(path)
        return relative_word(path, folder) if is_its_own else None

    return _with_paths_moved(spec, move)


def _with_paths_moved(spec: EngineSpec, move: Callable[[Path], str | None]) -> EngineSpec:
    """The engine with each absolute path in its words replaced by what `move` gives, unless that is None."""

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


def _require_self_contained(spec: EngineSpec, parts: list[Path]) -> None:
    """Refuses a path that leads out of the `parts`. Outside the sandbox, an argument may be an absolute path."""

    def is_within(path: Path) -> bool:
        return any(is_inside(path, part) for part in parts)

    if not is_inside(folder := working_folder(spec), parts[0]):
        raise leads_out("its dir", spec.dir)
    for word in spec.files:
        if not is_within(locate_listed(spec, word)) or os.path.isabs(with_home(word)):
            raise leads_out("the path", word)
    for word in (*spec.command, *spec.build, *spec.options.values()):
        path = word.partition("=")[2] or word
        if ".." in Path(path).parts and not is_within(folder / path):
            raise leads_out("the path", path)
    programs = {*spec.command[:2], *spec.build[:1]}
    for word, file in named_files(replace(spec, sandbox=None)):
        is_refused = spec.sandbox or word in programs or not os.path.isabs(with_home(word))
        if is_refused and not (is_within(file) or is_a_tool(file)):
            raise leads_out("the path", word)
