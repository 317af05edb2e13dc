"""A folder as git has it at some revision, and how the working folder differs from that."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..model.file_names import RESULTS_FOLDER
from ..model.tournament import EngineSpec
from ..process.launch import locate_listed
from .files import OBJECT_SUFFIXES, digest_of, files_within, is_code, is_inside
from .git import SHORT_COMMIT, SUBMODULE_MODE, GitFailed, commit_named, export, list_files, run_git, tracked_files
from .limits import Allowance, SourceRefused, unlimited
from .snapshot import IGNORED, LONG_AGO, Snapshot, declared_files, is_output
from .sources import kept_folder


class Difference(NamedTuple):
    """The paths in which a working folder differs from a commit. What a build makes is not counted."""

    edited: list[str]
    only_in_folder: list[str]
    only_in_commit: list[str]
    ignored: list[str]
    """These too are only in the folder."""

    @property
    def is_dirty(self) -> bool:
        return bool(self.edited or self.only_in_folder or self.only_in_commit)


def build_flags() -> dict[str, str]:
    """The variables by which a build makes another program of the same source."""
    return {name: value for name, value in os.environ.items() if name in ("CC", "CXX") or name.endswith("FLAGS")}


def check_out(folder: Path, commit: str, given: Iterable[Path] = (), scratch: Path | None = None) -> Path:
    """The folder at that commit, with copies of the `given` files of the working tree. Raises SourceRefused.

    A lasting checkout has the whole repository, as a build may reach outside the folder. Each set of build flags has
    its own, so that no run's program is ever replaced. One in `scratch` has the folder alone, within the limits.
    """
    inside = Path("" if scratch else run_git(folder, "rev-parse", "--show-prefix"))
    root = Path(os.path.normpath(folder.resolve().joinpath(*[".."] * len(inside.parts))))
    copies = {os.path.normpath(inside / os.path.relpath(path, folder)): path for path in given}
    no_folder = SourceRefused(f"that revision has no folder {inside if inside.parts else folder.name}")
    allowance = Allowance() if scratch else unlimited()
    for name, path in copies.items():
        allowance.add_file(name, path.stat().st_size)

    def fill(target: Path) -> None:
        if not run_git(folder, "ls-tree", commit):
            raise no_folder
        export(root, commit, target, allowance)
        for name, path in copies.items():
            if is_inside(copy := target / name, target) and not os.path.lexists(copy):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
                os.utime(copy, (LONG_AGO, LONG_AGO))  # If it is the build that makes it, the build makes it again.

    key = commit[:SHORT_COMMIT]
    if variant := build_flags() | {name: digest_of(path) for name, path in copies.items()}:
        key += f"-{hashlib.sha256(json.dumps(variant, sort_keys=True).encode()).hexdigest()[:8]}"
    if not (checkout := kept_folder(key, root.name, fill, scratch) / inside).is_dir():
        raise no_folder
    return checkout


def uncommitted_data(folder: Path, commit: str, specs: Iterable[EngineSpec]) -> list[Path]:
    """The files that these configs declare and git does not hold, such as a network, as they lie in the folder.

    Of a listed folder that the commit has too, only the data that git ignores; the rest may be the change on trial.
    """
    found = set[Path]()
    for spec in (replace(spec, base=str(folder)) for spec in specs):
        listed = [path for word in spec.files if (path := locate_listed(spec, word)).exists()]
        for path in (*listed, *declared_files(replace(spec, files=()))):
            name = os.path.relpath(path, folder)
            try:
                if run_git(folder, "ls-tree", commit, "--", name):
                    ignored = list_files(folder, "--others", "--ignored", "--exclude-standard", "--", name)
                    files = {file for file in files_within(path) if file in ignored and not is_code(file)}
                else:
                    files = set(files_within(path)) - list_files(folder, "--cached", "--", name)
            except GitFailed:  # It is outside the repository, so both sides read the same file.
                continue
            found |= {f for f in files if not is_output(spec, f) and (not spec.sandbox or is_inside(f, folder))}
    return sorted(found)


def difference(snapshot: Snapshot, folder: Path, commit: str) -> Difference:
    tracked = tracked_files(folder, commit)
    modules = tuple(f"{file.path}/" for file in tracked if file.mode == SUBMODULE_MODE)
    committed = {file.path: file for file in tracked if file.mode != SUBMODULE_MODE}
    present = {str(path.relative_to(folder)) for path in snapshot.files.values() if path.is_relative_to(folder)}
    gone = {path for path in committed if not os.path.lexists(folder / path)}
    edited = [path for path, file in committed.items() if path not in gone and not file.is_the_same_as(folder / path)]
    new = {path for path in present - committed.keys() if not path.startswith(modules)}
    # A rule from outside the folder removes no file, but it does say that one is not meant to be committed.
    ignored = list_files(folder, "--others", "--ignored", "--exclude-standard") if new else set()
    unchanging = {path for path in new if folder / path in ignored}
    left_out = {name for name, reason in snapshot.left_out.items() if reason == IGNORED}
    made = {f"{RESULTS_FOLDER}/", *(snapshot.needed if snapshot.spec.build else ())}
    others = (name for name in left_out | unchanging if name not in made and not name.endswith(OBJECT_SUFFIXES))
    ignored_data = [name for name in others if not is_output(snapshot.spec, folder / name)]
    return Difference(edited, sorted(new - unchanging), sorted(gone), sorted(ignored_data))


def describe_state(snapshot: Snapshot, folder: Path) -> str | None:
    """The commit that the folder is at, with `-dirty` if it differs from that. None if git holds none of it."""
    try:
        if run_git(folder, "ls-tree", commit := commit_named(folder, "HEAD")):
            return commit[:SHORT_COMMIT] + ("-dirty" if difference(snapshot, folder, commit).is_dirty else "")
    except GitFailed:
        pass
    return None
