"""A snapshot: which files an engine is, and what was left out of its folder and why."""

import hashlib
import json
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from ..model.file_names import FOLDER_CONFIG, kept_checkout_of
from ..model.tournament import EngineSpec
from ..process.launch import build_folder, listed_paths, locate, named_files, with_home, working_folder
from ..support.text import listing
from .files import (
    OBJECT_SUFFIXES,
    SOURCE_SUFFIXES,
    clutter_kind,
    digest_of,
    files_within,
    holds_home,
    is_clutter,
    is_code,
    is_inside,
    is_machine_code,
)
from .git import ignored_paths
from .imports import NODE_MODULES, imported_files, is_a_shell_script
from .limits import Allowance, SourceRefused

IGNORED = "named in .gitignore"
BUILT = "made by an earlier build"
LONG_AGO = 24 * 3600.0
"""A file time at which any build tool takes a file for stale."""


@dataclass(frozen=True)
class Snapshot:
    """An engine's files. A file's name is absolute where the config's was, and otherwise relative to the config."""

    spec: EngineSpec
    folder: Path | None
    """Its own, if it has one."""
    files: dict[str, Path]
    """What a fresh copy has, and the digest covers."""
    needed: dict[str, Path]
    """What its config names, and what that loads. A built program is among these, and not among `files`."""
    outputs: list[Path]
    """What it writes in its folder."""
    left_out: dict[str, str]
    """The reason for each. A folder's name ends in a slash."""

    def modified(self, path: Path) -> float:
        """The time that a copy of this file gets, so that a build trusts no product that it finds."""
        if self.spec.build and (
            path in self._run_by_command or path.suffix in OBJECT_SUFFIXES or is_machine_code(path)
        ):
            return LONG_AGO
        return min(max(path.stat().st_mtime, 2 * LONG_AGO), time.time())

    @cached_property
    def _run_by_command(self) -> dict[Path, str]:
        """The files that the command names and, where one is a shell script, what that runs."""
        named = {path: word for word in self.spec.command if (path := locate(self.spec, word))}
        wrappers = {path: word for path, word in named.items() if is_a_shell_script(path)}
        return named | imported_files(replace(self.spec, build=()), wrappers)

    def copy(self, root: Path, target: Path) -> list[str]:
        """Copy the files that lie within `root`, and return their paths from there, less the outputs."""
        paths = {path for path in (*self.files.values(), *self.outputs) if path.is_relative_to(root)}
        needed, real_root = set(self.needed.values()), os.path.realpath(root)

        def stays_a_link(path: Path) -> bool:
            return path not in needed or root / os.path.relpath(os.path.realpath(path), real_root) in paths

        links = {path for path in paths if path.is_symlink() and stays_a_link(path)}
        paths = {path for path in paths if links.isdisjoint(path.parents)}
        target.mkdir(parents=True, exist_ok=True)
        for path in paths:
            (copy := target / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            if path in links:
                copy.symlink_to(_link_target(path, root))
            else:
                shutil.copyfile(path, copy)
                copy.chmod(path.stat().st_mode & 0o777 | 0o600)
                os.utime(copy, (self.modified(path),) * 2)
        return [str(path.relative_to(root)) for path in paths.difference(self.outputs)]


def take_snapshot(
    spec: EngineSpec, folder: Path | None = None, *, ignoring: bool = True, allowance: Allowance | None = None
) -> Snapshot:
    """The files that the engine needs and, if it has a `folder` of its own, the rest of that.

    `ignoring` leaves out what the folder's own .gitignore files name, unless the engine needs it. Raises SourceRefused
    if the folder passes the allowance, and EngineRefused if something in `files` is missing.
    """
    needed = _needed_files(spec)
    listed, left_out = _list_folder(folder, ignoring, needed.values(), allowance or Allowance()) if folder else ([], {})
    outputs = [path for path in listed if is_output(spec, path)]
    files = {os.path.relpath(path, spec.base): path for path in sorted({*listed} - {*needed.values(), *outputs})}
    files |= needed
    for name in _products(spec, files, set(left_out)):
        left_out.setdefault(files.pop(name), BUILT)
    kept = {*files.values(), *(path for _, path in listed_paths(spec))}
    reasons = {
        os.path.relpath(path, spec.base) + ("/" if path.is_dir() else ""): reason
        for path, reason in sorted(left_out.items())
        if path not in kept
    }
    return Snapshot(spec, folder, files, needed, outputs, reasons)


def snapshots_in_place(specs: Sequence[EngineSpec]) -> dict[str, Snapshot]:
    """The snapshots, by name, of engines that play where they lie.

    By name, for engines that play where they lie. Of a folder past the limits, only what is needed counts.
    """
    sharing = defaultdict(set)
    for spec in (spec for spec in specs if not spec.is_bundled):
        for folder in (Path(os.path.abspath(spec.base)), working_folder(spec)):
            sharing[folder].add((spec.dir, spec.command, spec.build))
    snapshots = {}
    for spec in specs:
        own = next((each for each in _possible_folders(spec) if len(sharing[each]) == 1), None)
        try:
            snapshots[spec.name] = take_snapshot(spec, own, ignoring=not kept_checkout_of(Path(spec.base)))
        except (SourceRefused, OSError) as error:
            snapshots[spec.name] = replace(take_snapshot(spec), left_out={"the rest of its folder": str(error)})
    return snapshots


def describe_left_out(left_out: Mapping[str, str]) -> str:
    """A sentence, or nothing if nothing was left out."""
    by_reason = defaultdict(list)
    for name, reason in left_out.items():
        by_reason[reason].append(name)
    parts = "; ".join(f"{listing(names)} ({reason})" for reason, names in by_reason.items())
    return parts and f"left out of its copy: {parts}. If it needs one of these, list it under files: in {FOLDER_CONFIG}"


def fingerprint(spec: EngineSpec) -> dict[str, str]:
    """The digest of each file that it needs, and of what a build in the sandbox has made of them elsewhere."""
    built = build_folder(spec)
    made = [path for path in files_within(built) if not path.is_symlink()] if built else []
    files = _needed_files(spec) | {os.path.relpath(path, spec.base): path for path in made}
    return {name: digest_of(path) for name, path in files.items()}


def changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name, digest in before.items() if now.get(name) != digest]


def digest_of_engine(spec: EngineSpec, contents: Mapping[str, str]) -> str:
    """One digest for how it is built and run, and for the digests of its files."""
    recipe = [spec.command, spec.build, spec.dir, spec.env, spec.options, asdict(spec.limit), contents]
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()


def contents_of(root: Path, paths: Iterable[str]) -> dict[str, str]:
    return {
        path: f"link to {_link_target(root / path, root)}" if (root / path).is_symlink() else digest_of(root / path)
        for path in paths
    }


def declared_files(spec: EngineSpec) -> Iterator[Path]:
    """Its data: all that is under `files`, and whatever else its config names that is not code."""
    for _, listed in listed_paths(spec):
        yield from files_within(listed)
    run = {*spec.command[:1], *spec.build[:1]}
    yield from (path for word, path in named_files(spec) if word not in run and not is_code(path))


def is_output(spec: EngineSpec, path: Path) -> bool:
    """Whether it is listed under `outputs`, or is a .log file."""
    outputs = (os.path.abspath(working_folder(spec) / os.path.expanduser(word)) for word in spec.outputs)
    return path.suffix == ".log" or any(map(path.is_relative_to, outputs))


def _needed_files(spec: EngineSpec) -> dict[str, Path]:
    if spec.is_bundled:
        return {}
    found = {path: word for word, path in named_files(spec)}
    if spec.sandbox != "files":  # There, a stranger's script could import the source of a neighbour.
        found = imported_files(spec, found) | found
    for word, listed in listed_paths(spec):
        # In the sandbox a link out of a folder leads nowhere, and must not carry another's file to a cluster.
        inner = (path for path in files_within(listed) if not spec.sandbox or is_inside(path, listed))
        found |= dict.fromkeys(inner, word)
    return {
        str(path) if os.path.isabs(with_home(word)) else os.path.relpath(path, spec.base): path
        for path, word in found.items()
        if not is_output(spec, path)
    }


def _products(spec: EngineSpec, files: Mapping[str, Path], ignored: set[Path]) -> list[str]:
    """Those that its build will make again: what is compiled from a source that is here, and code that is ignored."""
    if not spec.build:
        return []
    stems = {path.stem for path in files.values() if path.suffix in SOURCE_SUFFIXES}
    program, declared = locate(spec, spec.command[0]), set(declared_files(spec))
    return [
        name
        for name, path in files.items()
        if (path.suffix in OBJECT_SUFFIXES and path.stem.partition("$")[0] in stems)
        or (path == program and stems and is_machine_code(path))
        or (path not in declared and not ignored.isdisjoint((path, *path.parents)))
    ]


def _list_folder(
    folder: Path, ignoring: bool, needed: Iterable[Path], allowance: Allowance
) -> tuple[list[Path], dict[Path, str]]:
    """Its files and links, and what is left out. No link is followed."""
    # A package finds its other files in ways that no reading of its imports can follow.
    packages = {parent for path in needed for parent in path.parents if parent.name == NODE_MODULES}
    found, left_out, ignored, unread = [], {}, set[Path](), [(folder, False)]
    while unread:
        allowance.add_folder()
        place, is_judged = unread.pop()
        paths = sorted(place.iterdir())
        is_judged &= place / ".git" not in paths  # Git does not look into a repository from outside it.
        if ignoring and not is_judged and place / ".gitignore" in paths:
            is_judged = True
            ignored |= ignored_paths(place)
        for path in paths:
            if is_clutter(path):
                if kind := clutter_kind(path):
                    left_out[path] = kind
            elif path in ignored and packages.isdisjoint((path, *path.parents)):
                left_out[path] = IGNORED
            elif path.is_symlink() or path.is_file():
                allowance.add_file(str(path.relative_to(folder)), path.lstat().st_size)
                found.append(path)
            elif path.is_dir():
                unread.append((path, is_judged))
    return found, left_out


def _possible_folders(spec: EngineSpec) -> Iterator[Path]:
    """The folder of its arena.yaml, and then its `dir`. In the sandbox, `files` says all that is its own."""
    base, folder = Path(os.path.abspath(spec.base)), working_folder(spec)
    if spec.is_bundled or spec.sandbox:
        return
    has_its_program = spec.build or any(path.is_relative_to(base) for _, path in named_files(spec))
    if os.path.isfile(base / FOLDER_CONFIG) and has_its_program and not holds_home(base):
        yield base
    if not base.is_relative_to(folder) and not holds_home(folder):
        yield folder


def _link_target(link: Path, root: Path) -> str:
    target = os.readlink(link)
    if os.path.isabs(target) and is_inside(link, root):
        return os.path.relpath(os.path.realpath(link), os.path.realpath(link.parent))
    return target
