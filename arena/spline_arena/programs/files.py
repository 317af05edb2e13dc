"""Single files and folders: their digests, and what kind of thing each is."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..model.file_names import ENTRIES, RESULTS_FOLDER, is_a_run
from ..process.launch import BUILDS_FOLDER

COARSEST_FILE_TIME_NS = 2 * 10**9

SOURCE_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".java", ".go", ".zig")
"""Of the languages that are compiled."""
OBJECT_SUFFIXES = (".o", ".d", ".class")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".sh")
LIBRARY_SUFFIXES = (".jar", ".so", ".a", ".dll", ".wasm")
READABLE_ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar")
OTHER_ARCHIVES = (".7z", ".rar", ".tar.zst", ".gz")
_STARTS_OF_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0")

CLUTTER_NAMES = frozenset({".git", "__pycache__", BUILDS_FOLDER, ".DS_Store", "__MACOSX"})
CLUTTER_MARKS = {"pyvenv.cfg": "a virtual environment", "CACHEDIR.TAG": "a cache"}
"""A folder that holds one of these files is of that kind."""


def digest_of(path: Path) -> str:
    """The file's SHA-256. One that has been at rest is read only once, as it may be a network of gigabytes."""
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
    """Numbers that change whenever a file's content does, and are far quicker to get than its digest."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_machine_code(path: Path) -> bool:
    return _begins_with(path, *_STARTS_OF_MACHINE_CODE)


def is_a_program(path: Path) -> bool:
    """Whether the system can start it, given the permission."""
    return _begins_with(path, b"#!", *_STARTS_OF_MACHINE_CODE)


def is_code(path: Path) -> bool:
    suffixes = *SOURCE_SUFFIXES, *OBJECT_SUFFIXES, *SCRIPT_SUFFIXES, *LIBRARY_SUFFIXES
    return path.suffix in suffixes or is_a_program(path)


def archive_suffix(path: Path) -> str:
    """The ending of an archive's name, such as `.tar.gz`, or nothing for any other name."""
    return next((suffix for suffix in (*READABLE_ARCHIVES, *OTHER_ARCHIVES) if path.name.lower().endswith(suffix)), "")


def _begins_with(path: Path, *starts: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4).startswith(starts)
    return False


def is_clutter(path: Path) -> bool:
    """Whether it is kept by a tool or by the arena, and so is no part of the engine whose folder it is in."""
    if _is_named_as_clutter(path.name):
        return True
    if not os.path.isdir(path):
        return False
    holds_runs = path.name == RESULTS_FOLDER.name and all(map(is_a_run, path.iterdir()))
    # A league that is being founded has its entries before it has its database.
    return holds_runs or is_a_run(path) or os.path.exists(path / ENTRIES / ".lock") or bool(clutter_kind(path))


def _is_named_as_clutter(name: str) -> bool:
    return name in CLUTTER_NAMES or (name.startswith(".") and name[1:].endswith(".swp"))


def clutter_kind(folder: Path) -> str | None:
    return next((kind for mark, kind in CLUTTER_MARKS.items() if os.path.exists(folder / mark)), None)


def files_within(path: Path) -> Iterator[Path]:
    """The file itself, or those in a folder at any depth, less the clutter."""
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(Path(folder, name)))
        files = (os.path.join(folder, name) for name in sorted(names) if not _is_named_as_clutter(name))
        yield from map(Path, filter(os.path.isfile, files))


def is_inside(path: Path, folder: Path) -> bool:
    """Whether it still is, once every link is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def holds_home(folder: Path) -> bool:
    """Whether the user's home, if there is one, is within the folder, which is then no engine's own."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)


def make_executable(path: Path) -> None:
    mode = path.stat().st_mode
    path.chmod(mode | (mode & 0o444) >> 2)


def remove_folder(folder: Path) -> None:
    """Remove it, though a build may have left folders in it that cannot be written to."""
    with suppress(OSError, RecursionError):
        folder.chmod(0o700)
        for parent, subfolders, _ in os.walk(folder):
            for inner in (Path(parent, name) for name in subfolders):
                if not inner.is_symlink():
                    inner.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)
