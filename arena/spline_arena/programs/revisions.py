"""A folder as git has it at some revision, and how the working folder differs from that."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..model.file_names import kept_checkout_of
from ..model.tournament import EngineSpec
from ..process.disk import make_link
from ..process.launch import EngineRefused, locate_listed
from ..support.paths import relative_path
from .copies import packages_of, snapshot_of_folder
from .files import (
    LONG_AGO,
    digest_of,
    files_within,
    is_a_tool,
    is_code,
    is_compiled,
    is_inside,
    lfs_pointer,
)
from .git import (
    SHORT_COMMIT,
    GitFailed,
    commit_named,
    committed_files,
    export,
    is_in_a_repository,
    list_files,
    run_git,
    unignored_files,
)
from .kept import discard, kept_folder, kept_place
from .limits import MOST_BYTES, Allowance, SourceRefused, unlimited
from .snapshot import Snapshot, declared_files, run_files

WITH_DATA = "+"
"""In a checkout's key, what follows this stands for the ignored data that no config names."""
LACKING = ".lacking"


class Difference(NamedTuple):
    """The files in which an engine differs from a commit, as git would show them."""

    edited: list[Path]
    new: list[Path]
    gone: list[Path]


def build_flags() -> dict[str, str]:
    """The variables by which a build makes another program of the same source."""
    return {name: value for name, value in os.environ.items() if name in ("CC", "CXX") or name.endswith("FLAGS")}


def top_of(folder: Path) -> Path:
    """The top of the working tree that the folder is in. No link may lead to the folder."""
    return Path(os.path.normpath(folder / run_git(folder, "rev-parse", "--show-cdup")))


def check_out(
    top: Path,
    folder: Path,
    commit: str,
    scratch: Path | None,
    allowance: Allowance,
    named: Collection[Path] = (),
    data: Collection[Path] = (),
) -> Path:
    """The place of `folder` in a checkout of `top`, with the `named` files and other `data` of the working tree.

    Without a `scratch` it is kept, for as long as the repository has nothing that it lacks. Raises SourceRefused.
    """
    inside = folder.relative_to(top)
    key = f"{commit[:SHORT_COMMIT]}-{_key(top, named)}{WITH_DATA + _key(top, data) if data else ''}"
    record = kept_place(key, scratch) / LACKING
    with suppress(FileNotFoundError):
        if any(map(os.path.exists, json.loads(record.read_bytes()))):
            discard(record.parent)

    def fill(target: Path) -> None:
        if not run_git(folder, "ls-tree", commit):
            raise SourceRefused(f"that revision has no folder {inside if inside.parts else folder.name}")
        lacking = export(top, commit, target, allowance)
        if pointer := next(filter(lfs_pointer, files_within(target / inside) if lacking else ()), None):
            name = pointer.relative_to(target)
            raise SourceRefused(f"the repository lacks its LFS file {name}; to get it: git lfs fetch origin {commit}")
        _mend_links(target, top)
        record.write_text(json.dumps(list(map(str, lacking))))
        for path in (*named, *data):
            if is_inside(copy := target / path.relative_to(top), target) and not os.path.lexists(copy):
                allowance.add_file(path.name, path.stat().st_size)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if path.is_dir():
                    copy.mkdir()
                elif path in linked:
                    make_link(copy, path)
                else:
                    shutil.copy(path, copy)
                    os.utime(copy, (LONG_AGO, LONG_AGO))  # If it is the build that makes it, the build makes it again.

    linked = _too_large(data)
    return kept_folder(key, top.name, fill, scratch) / inside


def _mend_links(checkout: Path, top: Path) -> None:
    """Makes each link that leaves the repository lead where it does from the working tree, unless it comes back."""
    for link in [path for path in checkout.rglob("*") if path.is_symlink()]:
        way = os.path.normpath(link.parent.relative_to(checkout) / link.readlink())
        if Path(way).parts[:1] == (os.pardir,):
            target = Path(os.path.normpath(top / way))
            if target.is_relative_to(top):
                target = Path(relative_path(checkout / target.relative_to(top), link.parent))
            link.unlink()
            link.symlink_to(target)


def _too_large(files: Collection[Path]) -> set[Path]:
    """The files to link to and not to copy: the large ones, if together they pass the limit."""
    sizes = {path: path.stat().st_size for path in files}
    large = {path for path, size in sizes.items() if size > MOST_BYTES // 100}
    return large if sum(sizes.values()) > MOST_BYTES else set()


def _key(top: Path, files: Collection[Path]) -> str:
    """A digest of what a checkout depends on, beside its commit."""
    linked = _too_large(files)
    states = {
        str(path): path.stat().st_mtime_ns if path in linked else path.is_dir() or digest_of(path) for path in files
    }
    return hashlib.sha256(json.dumps([str(top), states, build_flags()], sort_keys=True).encode()).hexdigest()[:8]


def uncommitted_files(top: Path, folder: Path, specs: Iterable[EngineSpec]) -> tuple[set[Path], set[Path]]:
    """The uncommitted files that a revision gets from the working folder: those that its engine names, and data.

    Data is what git ignores, less compiled files and the engine's programs. It includes empty folders, as for logs.
    """
    named, data = set[Path](), set[Path]()
    shown, tracked = unignored_files(top) or set(), list_files(top, "--cached")
    holding_tracked = {parent for path in tracked for parent in path.parents}
    for spec in (replace(spec, base=str(folder)) for spec in specs):
        spec = replace(spec, files=tuple(word for word in spec.files if locate_listed(spec, word).exists()))
        # In a listed folder that git tracks, a new file or any code may be the change on trial.
        mixed = holding_tracked & {locate_listed(spec, word) for word in spec.files}
        for path in (*declared_files(spec), *packages_of(spec)):
            is_on_trial = not mixed.isdisjoint(path.parents) and (path in shown or is_code(path))
            if not (is_on_trial or is_a_tool(path)) and tracked.isdisjoint((path, *path.parents)):
                named.add(path)
        if not spec.sandbox:
            snapshot = snapshot_of_folder(spec, folder, unlimited())
            data |= snapshot.folders - shown - {path.parent for path in (*snapshot.files, *snapshot.folders)}
            snapshot.leave_out_products()
            programs = set(filter(is_code, run_files(spec)))
            files = snapshot.files - programs
            files |= {path.resolve() for path in files & snapshot.followed}
            data |= {path for path in files - shown if path.is_file() and not is_compiled(path)}
    named, data = ({path for path in paths if path.is_relative_to(top)} for paths in (named, data))
    return named, data - named


def without_data(folder: Path) -> Path | None:
    """For a folder in a kept checkout with ignored data, the same folder in the checkout without that."""
    if not ((checkout := kept_checkout_of(folder)) and WITH_DATA in checkout.name):
        return None
    return checkout.with_name(checkout.name.partition(WITH_DATA)[0]) / folder.relative_to(checkout)


def difference(snapshot: Snapshot, folder: Path, commit: str) -> Difference:
    """How the snapshot of an engine in this working folder differs from the commit."""
    top = top_of(real := folder.resolve())

    def as_reached(path: Path) -> Path:
        return Path(os.path.normpath(folder / relative_path(path, real)))

    committed = {as_reached(path): file for path, file in committed_files(top, commit).items()}
    committed = {
        path: file
        for path, file in committed.items()
        if path in snapshot.files or path.is_relative_to(folder) or path.parent in snapshot.folders
    }
    gone = [path for path in committed if not os.path.lexists(path)]
    edited = [path for path, file in committed.items() if path not in gone and not file.is_the_same_as(path)]
    new = {path for path in snapshot.files - committed.keys() if not is_compiled(path)}
    return Difference(edited, sorted(new and new.intersection(map(as_reached, unignored_files(top) or ()))), gone)


def describe_state(snapshot: Snapshot, folder: Path) -> str | None:
    """The commit that the folder is at, with `-dirty` if it differs from that. None if git holds none of it."""
    if checkout := kept_checkout_of(folder):
        commit, is_a_revision, _ = checkout.name.partition("-")
        return commit if is_a_revision else None
    with suppress(GitFailed, SourceRefused, EngineRefused):
        if is_in_a_repository(folder) and run_git(folder, "ls-tree", commit := commit_named(folder, "HEAD")):
            return commit[:SHORT_COMMIT] + ("-dirty" if any(difference(snapshot, folder, commit)) else "")
    return None
