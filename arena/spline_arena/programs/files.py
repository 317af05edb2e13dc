"""An engine's files, whose contents say which program it is."""

import hashlib
import os
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from ..model.file_names import is_a_run
from ..model.tournament import EngineSpec
from ..process.launch import BUILDS_FOLDER, build_folder, listed_paths, named_files, with_home, working_folder
from .companions import companions

BUNDLED_PROGRAM = "the bundled engines of spline-arena"
COARSEST_FILE_TIME_NS = 2 * 10**9
_NO_PART_OF_A_PROGRAM = ("__pycache__", ".git", BUILDS_FOLDER)


def engine_files(spec: EngineSpec) -> dict[str, Path]:
    """Those that its entry names, and those that they load in turn, less its `outputs`.

    A name is absolute where the config's was, and otherwise relative to the config.
    """
    if spec.is_bundled:
        return {}
    found = {path: word for word, path in named_files(spec)}
    if not spec.sandbox:
        found = companions(spec, found) | found
    for word, listed in listed_paths(spec):
        found |= dict.fromkeys(files_within(listed), word)
        if spec.sandbox and listed.is_dir():
            # Such a link leads nowhere in the sandbox, and must not carry another's file to a cluster.
            found = {path: word for path, word in found.items() if not _leads_out_of(listed, path)}
    outputs = [Path(os.path.abspath(working_folder(spec) / os.path.expanduser(word))) for word in spec.outputs]
    return {
        str(path) if os.path.isabs(with_home(word)) else os.path.relpath(path, spec.base): path
        for path, word in found.items()
        if not any(path.is_relative_to(output) for output in outputs)
    }


def program_files(spec: EngineSpec) -> dict[str, Path]:
    """Its files, and what a build in the sandbox has made of them elsewhere."""
    built = build_folder(spec)
    made = [path for path in files_within(built) if not path.is_symlink()] if built else []
    return engine_files(spec) | {os.path.relpath(path, spec.base): path for path in made}


def fingerprint(spec: EngineSpec) -> dict[str, str]:
    if spec.is_bundled:
        from importlib.metadata import version

        return {BUNDLED_PROGRAM: version("spline-arena")}
    return {name: digest_of(path) for name, path in program_files(spec).items()}


def changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name, digest in before.items() if now.get(name) != digest]


def digest_of(path: Path) -> str:
    """A file that has been at rest is read only once, as it may be a network of gigabytes."""
    stamp = stamp_of(path)
    is_at_rest = stamp and time.time_ns() - stamp[-1] > COARSEST_FILE_TIME_NS
    return _remembered_digest(path, stamp) if is_at_rest else _read_digest(path)


@lru_cache(maxsize=10_000)
def _remembered_digest(path: Path, _stamp: tuple[int, ...]) -> str:
    return _read_digest(path)


def _read_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_digest(path: Path, digest: str) -> bool:
    try:
        return path.is_file() and digest_of(path) == digest
    except OSError:
        return False


def stamp_of(path: Path | str) -> tuple[int, ...]:
    """What changes whenever a file's content does, and is far quicker to get than its digest."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def files_within(path: Path) -> Iterator[Path]:
    """The file itself, or those in a folder at any depth, but for the runs that are kept there."""
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(
            name for name in subfolders if name not in _NO_PART_OF_A_PROGRAM and not is_a_run(Path(folder, name))
        )
        yield from (file for name in sorted(names) if os.path.isfile(file := Path(folder, name)))


def _leads_out_of(folder: Path, path: Path) -> bool:
    return path.is_relative_to(folder) and not path.resolve().is_relative_to(folder.resolve())
