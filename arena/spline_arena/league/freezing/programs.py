"""An engine that has no folder with an arena.yaml: a command, or one of the engines of the league's config."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...model.tournament import EngineSpec
from ...process.launch import locate, working_folder
from ...programs.files import engine_files
from .folders import file_member, members_in
from .members import EntryTooLarge, Member, within_limits, write_members
from .paths import is_a_tool, relative_word, with_paths_moved


def copy_program(spec: EngineSpec, copy: Path, league: Path) -> tuple[EngineSpec, Path | None]:
    """The engine as it runs from the copy, and the folder that was copied whole, if one was.

    The engine's files are copied whatever git says of them, but for a program that its build makes. In the sandbox they
    are only those that it names, as a stranger's script could import another entrant's source.
    """
    spec = replace(spec, sandbox="files") if spec.sandbox else spec  # The organiser named them, wherever they are.
    made = locate(spec, spec.command[0]) if spec.build else None
    named = {name: path for name, path in engine_files(spec).items() if not is_a_tool(path)}
    files = [path for path in named.values() if path != made]
    home = _home(spec, files)
    runs_anywhere = spec.dir == "." and not spec.build and all(map(os.path.isabs, named))
    folder = home if home and runs_anywhere else working_folder(spec)
    root = Path(os.path.commonpath([folder, *(file.parent for file in files)]))
    whole = home if home and _is_its_own(home, spec, league) else None
    members = {member.path: member for member in (file_member(file, root) for file in files)}
    try:
        members = {member.path: member for member in within_limits(_members_of(whole, root, league))} | members
    except EntryTooLarge:
        if spec.dir != ".":
            raise
        whole = None
    write_members(members.values(), copy)
    (copy / folder.relative_to(root)).mkdir(parents=True, exist_ok=True)

    def into_the_copy(path: Path) -> str | None:
        is_copied = path in (*files, made) or (whole and path.is_relative_to(whole) and path.is_dir())
        return relative_word(path, folder) if is_copied else None

    moved = with_paths_moved(replace(spec, files=()), into_the_copy)
    return replace(moved, base=str(copy), dir=os.path.relpath(folder, root)), whole if whole == root else None


def _home(spec: EngineSpec, files: list[Path]) -> Path | None:
    """Its `dir`, or else the folder of its program or script."""
    if spec.dir != ".":
        return working_folder(spec)
    located = (locate(spec, word) for word in (*spec.command, *spec.build))
    return next((path.parent for path in located if path in files and path), None)


def _is_its_own(home: Path, spec: EngineSpec, league: Path) -> bool:
    """In the sandbox only a `dir` is, as the folder of a lone script may hold the other entrants' too."""
    if spec.dir != ".":
        return not spec.sandbox or "." in spec.files
    return not spec.sandbox and not any(other.is_relative_to(home) for other in (league, Path.home()))


def _members_of(folder: Path | None, root: Path, league: Path) -> Iterator[Member]:
    if folder:
        for member in members_in(folder, league):
            yield member._replace(path=os.path.relpath(folder / member.path, root))
