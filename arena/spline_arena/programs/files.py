"""Single files and folders: their digests, and what kind of thing each is."""

import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..model.file_names import COPIES, COPIES_MARK, ENTRIES, RESULTS_FOLDER, SHARED_FILES, is_a_run
from ..process.disk import CAN_SHARE_FILES, user_folder
from ..process.sandbox.toolchains import is_in_the_system, is_on_path
from ..support.text_file import replace_text

COARSEST_FILE_TIME_NS = 2 * 10**9
SMALLEST_REMEMBERED = 1 << 20
LONG_AGO = 24 * 3600.0
"""A file time at which any build tool takes a file for stale."""
LONGEST_POINTER = 1024
LONGEST_SCRIPT = 1 << 16

SOURCE_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".java", ".go", ".zig")
"""Of the languages that are compiled."""
OBJECT_SUFFIXES = (".o", ".d", ".class")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".sh")
LIBRARY_SUFFIXES = (".jar", ".so", ".a", ".dll", ".wasm")
READABLE_ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar")
OTHER_ARCHIVES = (".7z", ".rar", ".tar.zst", ".gz")
_STARTS_OF_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0")
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)

CLUTTER_NAMES = frozenset({".git", "__pycache__", SHARED_FILES, ".DS_Store", "__MACOSX", ".idea", ".vscode"})
CLUTTER_MARKS = {"pyvenv.cfg": "a virtual environment", "CACHEDIR.TAG": "a cache"}
"""A folder that holds one of these files is of that kind."""


def digest_of(path: Path, algorithm: str = "sha256", header: bytes = b"") -> str:
    """The digest of the header and the file. A large file that has been at rest is read once, and then remembered."""
    stamp, memo = stamp_of(path), None
    if stamp and stamp[1] >= SMALLEST_REMEMBERED and time.time_ns() - stamp[-1] > COARSEST_FILE_TIME_NS:
        memo = cache_folder() / "digests" / hashlib.sha256(ascii((path, stamp, algorithm, header)).encode()).hexdigest()
        with suppress(OSError, ValueError):
            if len(digest := memo.read_text("ascii")) == 2 * hashlib.new(algorithm).digest_size:
                return digest
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, header)).hexdigest()
    if memo and memo.is_absolute():
        with suppress(OSError):
            memo.parent.mkdir(parents=True, exist_ok=True)
            replace_text(memo, [digest])
    return digest


def cache_folder() -> Path:
    """The user's cache. For a user who has no home the path is relative, and must not be written to."""
    return user_folder("cache") / "spline-arena"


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
    return _start_of(path, 4).startswith(_STARTS_OF_MACHINE_CODE)


def is_compiled(path: Path) -> bool:
    return path.suffix in (*OBJECT_SUFFIXES, *LIBRARY_SUFFIXES) or is_machine_code(path)


def is_a_program(path: Path) -> bool:
    """Whether the system can start it, given the permission."""
    return _start_of(path, 4).startswith((b"#!", *_STARTS_OF_MACHINE_CODE))


def is_code(path: Path) -> bool:
    suffixes = *SOURCE_SUFFIXES, *OBJECT_SUFFIXES, *SCRIPT_SUFFIXES, *LIBRARY_SUFFIXES
    return path.suffix in suffixes or is_a_program(path)


def is_a_tool(path: Path) -> bool:
    """Whether it is an interpreter or a compiler that is installed on this machine, and so no part of any engine."""
    in_a_toolchain = path.parent.name in ("bin", "sbin") and (is_on_path(path) or is_in_the_system(path))
    return in_a_toolchain or is_in_an_environment(path) or os.path.realpath(path) == os.path.realpath(sys.executable)


def is_in_an_environment(program: Path) -> bool:
    return program.parent.name in ("bin", "Scripts") and os.path.exists(program.parent.parent / "pyvenv.cfg")


def shell_script(path: Path) -> str:
    """The text of a shell script, or nothing for any other file."""
    start = _start_of(path, LONGEST_SCRIPT)
    return os.fsdecode(start) if path.suffix == ".sh" or re.match(rb"#!.*sh\b", start) else ""


def lfs_pointer(path: Path) -> str | None:
    """The digest of the file that this one stands for, if it is a pointer of Git LFS."""
    found = _LFS_POINTER.fullmatch(_start_of(path, LONGEST_POINTER))
    return found[1].decode() if found else None


def archive_suffix(path: Path) -> str:
    """The ending of an archive's name, such as `.tar.gz`, or nothing for any other name."""
    return next((suffix for suffix in (*READABLE_ARCHIVES, *OTHER_ARCHIVES) if path.name.lower().endswith(suffix)), "")


def _start_of(path: Path, size: int) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


def is_clutter(path: Path) -> bool:
    """Whether it is kept by a tool or by the arena, and so is no part of the engine whose folder it is in."""
    if _is_named_as_clutter(path.name):
        return True
    if not os.path.isdir(path):
        return False
    if path.name == RESULTS_FOLDER.name and all(
        inner.name == ".gitignore" or is_clutter(inner) for inner in path.iterdir()
    ):
        return True
    # A run or a league that is being made has its engines before it has its database.
    marks = (path / ENTRIES / ".lock", path / COPIES / COPIES_MARK, path / COPIES_MARK)
    return is_a_run(path) or any(map(os.path.exists, marks)) or bool(clutter_kind(path))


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
        for parent, subfolders, files in os.walk(folder):
            for inner in (Path(parent, name) for name in (subfolders if CAN_SHARE_FILES else subfolders + files)):
                if not inner.is_symlink():
                    inner.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)
