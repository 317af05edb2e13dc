"""A snapshot: which files an engine is. That is its own folder, less clutter and outputs, and what its config names."""

import hashlib
import json
import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..model.file_names import FOLDER_CONFIG
from ..model.tournament import EngineSpec
from ..process.launch import listed_paths, locate, locate_listed, may_own, named_files, with_home, working_folder
from ..support.paths import relative_path
from ..support.text import listing
from .files import (
    LONG_AGO,
    OBJECT_SUFFIXES,
    SOURCE_SUFFIXES,
    clutter_kind,
    digest_of,
    files_within,
    holds_home,
    is_a_tool,
    is_clutter,
    is_code,
    is_compiled,
    is_inside,
    is_machine_code,
    lfs_pointer,
    shell_script,
)
from .limits import Allowance, SourceRefused

IGNORED = "named in .gitignore"
BUILT = "made by an earlier build"


@dataclass
class Snapshot:
    """An engine's files and links, by their absolute paths."""

    spec: EngineSpec
    allowance: Allowance = field(default_factory=Allowance)
    files: set[Path] = field(default_factory=set)
    folders: set[Path] = field(default_factory=set)
    followed: set[Path] = field(default_factory=set)
    """A link among these is copied as the file that it leads to, unless that is copied too."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason for each. A folder's name ends in a slash."""

    @property
    def root(self) -> Path:
        """The folder that holds all of it."""
        return Path(os.path.commonpath([working_folder(self.spec), *self.folders, *{f.parent for f in self.files}]))

    def add_files(self, paths: Iterable[Path]) -> None:
        for path in sorted({*paths} - self.followed):
            if path not in self.files or path.is_symlink():
                self.allowance.add_file(relative_path(path, self.spec.base), path.stat().st_size)
            self.files.add(path)
            self.followed.add(path)

    def add_folder(self, folder: Path, following: bool = False, only: set[Path] | None = None) -> None:
        """Add all but its clutter and outputs. Raises TooLarge.

        `following` takes what a link out of the folder leads to. Whatever is not in `only` is left out as ignored.
        """
        unread, outputs = [folder], output_paths(self.spec)
        while unread:
            self.allowance.add_folder()
            self.folders.add(place := unread.pop())
            for path in sorted({*place.iterdir()} - self.files - self.folders):
                is_a_link = path.is_symlink() and not (following and path.exists() and not is_inside(path, folder))
                if is_clutter(path):
                    if kind := clutter_kind(path):
                        self.leave_out(path, kind)
                elif path in outputs or path.suffix == ".log":
                    self.folders |= {path} if path.is_dir() and not path.is_symlink() else set()
                elif only is not None and path not in only:
                    self.leave_out(path, IGNORED)
                elif is_a_link:
                    self.allowance.add_file(relative_path(path, self.spec.base), path.lstat().st_size)
                    self.files.add(path)
                elif path.is_file():
                    self.add_files([path])
                elif path.is_dir():
                    unread.append(path)

    def leave_out(self, path: Path, reason: str) -> None:
        self.files.discard(path)
        self.left_out[relative_path(path, self.spec.base) + ("/" if path.is_dir() else "")] = reason

    def leave_out_products(self) -> None:
        """Leave out what its build will make again: what was compiled from a source here, and CMake's folders."""
        if not self.spec.build:
            return
        stems = {path.stem for path in self.files if path.suffix in SOURCE_SUFFIXES}
        program = locate(self.spec, self.spec.command[0])
        caches = {path for path in self.files if path.name == "CMakeCache.txt"}
        trees = {cache.parent for cache in caches if cache.with_name("CMakeLists.txt") not in self.files}
        for path in sorted(self.files):
            is_an_object = path.suffix in OBJECT_SUFFIXES and re.split(r"[$.]", path.name)[0] in stems
            is_the_program = path == program and stems and is_machine_code(path)
            if is_an_object or is_the_program or path in caches or not trees.isdisjoint(path.parents):
                self.leave_out(path, BUILT)

    def modified(self, path: Path) -> float:
        """The time that a copy of this file gets. One that a build may have made looks stale, and is made again."""
        seconds = path.stat().st_mtime
        may_be_built = self.spec.build and (path in self._run_files or is_compiled(path))
        return LONG_AGO if may_be_built or seconds == LONG_AGO else min(max(seconds, 2 * LONG_AGO), time.time())

    @cached_property
    def _run_files(self) -> set[Path]:
        return run_files(self.spec)

    def copy(self, target: Path) -> list[str]:
        """Copy it into a folder that stands for its `root`, and return the paths of its files from there."""
        root = self.root
        real_root = os.path.realpath(root)

        def stays_a_link(path: Path) -> bool:
            return path not in self.followed or root / relative_path(os.path.realpath(path), real_root) in self.files

        links = {path for path in self.files if path.is_symlink() and stays_a_link(path)}
        paths = {path for path in self.files if links.isdisjoint(path.parents)}
        for folder in {working_folder(self.spec), *self.folders, *(path.parent for path in paths)}:
            if links.isdisjoint((folder, *folder.parents)):
                (target / folder.relative_to(root)).mkdir(parents=True, exist_ok=True)
        for path in paths:
            copy = target / path.relative_to(root)
            if path in links:
                copy.symlink_to(_link_target(path, root))
            elif lfs_pointer(path):
                raise SourceRefused(f"{path.relative_to(root)} is only a Git LFS pointer; fetch it with git lfs pull")
            else:
                shutil.copyfile(path, copy)
                copy.chmod(path.stat().st_mode & 0o777 | 0o600)
                os.utime(copy, (self.modified(path),) * 2)
        return [path.relative_to(root).as_posix() for path in paths]

    def spec_in(self, target: Path) -> EngineSpec:
        """The engine as it runs from a copy, all of which is its own."""
        root, folder = self.root, working_folder(self.spec)
        return replace(
            self.spec, base=str(target), dir=relative_path(folder, root), files=(relative_path(root, folder),)
        )


def own_folders(specs: Sequence[EngineSpec]) -> dict[str, Path]:
    """The folder of each engine that has one of its own, by name.

    That is a folder around it that it lists under `files`, or else that of its arena.yaml, or else its `dir`. Engines
    of one arena.yaml with different dirs have only those.
    """
    dirs, found = defaultdict(set), {}
    specs = [spec for spec in specs if not spec.is_bundled]
    for spec in specs:
        dirs[spec.base].add(working_folder(spec))
    for spec in specs:
        base, folder = Path(os.path.abspath(spec.base)), working_folder(spec)
        places = sorted(path for word in spec.files if folder.is_relative_to(path := locate_listed(spec, word)))
        if spec.sandbox:  # It sees no more than this, so there is no more to copy.
            places = [base] if spec.sandbox == "folder" else places
        else:
            has_the_config = (len(dirs[spec.base]) == 1 or folder == base) and os.path.isfile(base / FOLDER_CONFIG)
            places += [base] if has_the_config and folder.is_relative_to(base) and _runs_from(spec, base) else []
            places += [] if base.is_relative_to(folder) else [folder]
        if places := [place for place in places if place.is_dir() and not holds_home(place)]:
            found[spec.name] = min(places)
    return found


def _runs_from(spec: EngineSpec, folder: Path) -> bool:
    """Whether its program is in the folder, unless its command shows that it is elsewhere."""
    programs = [path for word in spec.command if (path := locate(spec, word)) and is_code(path) and not is_a_tool(path)]
    return bool(spec.build) or not programs or any(path.is_relative_to(folder) for path in programs)


def needed_files(spec: EngineSpec) -> dict[str, Path]:
    """What its config names, but for its own folder. A name is absolute if its word was, or else is from `base`."""
    if spec.is_bundled:
        return {}
    found = {path: word for word, path in named_files(spec)}
    for word, listed in listed_paths(spec):
        if not working_folder(spec).is_relative_to(listed):
            # In the sandbox a link out of a folder leads nowhere, and must not carry another's file into a copy.
            inner = (path for path in files_within(listed) if not spec.sandbox or is_inside(path, listed))
            found |= dict.fromkeys(inner, word)
    return {
        str(path) if os.path.isabs(with_home(word)) else relative_path(path, spec.base): path
        for path, word in found.items()
        if not is_output(spec, path)
    }


def run_files(spec: EngineSpec) -> set[Path]:
    """The files that its command names, and the programs that it starts through a shell."""
    named = {path for word in spec.command if (path := locate(spec, word))}
    words = re.findall(r"[\w.][\w./+-]*", " ".join([*spec.command, *map(shell_script, named)]))
    started = (path for word in {*words} if (path := locate(spec, word)) and may_own(spec, path) and is_code(path))
    return named | {path for path in started if path.is_relative_to(spec.base)}


def output_paths(spec: EngineSpec) -> list[Path]:
    return [Path(os.path.abspath(working_folder(spec) / os.path.expanduser(word))) for word in spec.outputs]


def is_output(spec: EngineSpec, path: Path) -> bool:
    """Whether it is listed under `outputs`, or is a .log file."""
    return path.suffix == ".log" or any(map(path.is_relative_to, output_paths(spec)))


def fingerprint(spec: EngineSpec) -> dict[str, str]:
    """The digest of each of its `needed_files`."""
    return {name: digest_of(path) for name, path in needed_files(spec).items()}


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
    """Its data: what it lists under `files`, and whatever else its config names that is not code."""
    listed = {path for _, path in listed_paths(spec) if not working_folder(spec).is_relative_to(path)}
    return (path for path in needed_files(spec).values() if listed & {path, *path.parents} or not is_code(path))


def describe_left_out(left_out: Mapping[str, str]) -> str:
    """A sentence, or nothing if nothing was left out."""
    by_reason = defaultdict(list)
    for name, reason in sorted(left_out.items()):
        by_reason[reason].append(name)
    parts = "; ".join(f"{listing(names)} ({reason})" for reason, names in by_reason.items())
    return parts and f"left out of its copy: {parts}. If it needs one of these, list it under files: in {FOLDER_CONFIG}"


def _link_target(link: Path, root: Path) -> str:
    target = os.readlink(link)
    if os.path.isabs(target) and is_inside(link, root):
        return relative_path(os.path.realpath(link), os.path.realpath(link.parent))
    return target
