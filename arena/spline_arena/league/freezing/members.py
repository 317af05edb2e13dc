"""The files of an entry, from any source, and the one place where they are checked and written."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ...process.launch import BUILDS_FOLDER
from ...support.errors import ArenaError
from ...support.text import megabytes, shorten

MOST_BYTES = 100 << 20
MOST_FILES = 10_000
DEEPEST_PATH = 64
LONGEST_LINK = 4096
NEVER_COPIED = frozenset({".git", "__pycache__", BUILDS_FOLDER, ".DS_Store", "__MACOSX"})


class EntryRefused(ArenaError):
    """The message is the reason, and reads on from the entry's name."""


class EntryTooLarge(EntryRefused):
    pass


class Member(NamedTuple):
    """A file, or a link whose content is its target. `path` is as the source gives it, and may lead anywhere."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    is_executable: bool = False
    is_link: bool = False


def within_limits(members: Iterable[Member]) -> list[Member]:
    """Stops at the first member that is one too many, so a source of any size is refused as quickly."""
    kept, total = list[Member](), 0
    for member in members:
        path = PurePosixPath(member.path)
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise leads_out("the path", member.path)
        if len(path.parts) > DEEPEST_PATH:
            raise EntryRefused(f"its folders are nested deeper than the limit of {DEEPEST_PATH}")
        if not NEVER_COPIED.isdisjoint(path.parts):
            continue
        kept.append(member)
        if len(kept) > MOST_FILES:
            raise too_many_files()
        if (total := total + member.size) > MOST_BYTES:
            largest = max(kept, key=lambda each: each.size)
            raise EntryTooLarge(
                f"its size is over the limit of {megabytes(MOST_BYTES)}; "
                f"{shorten(largest.path, 80)} alone is {megabytes(largest.size)}"
            )
    return kept


def write_members(members: Iterable[Member], root: Path) -> None:
    """Every folder is made before any link, so nothing can be written through one."""
    members = sorted(within_limits(members), key=lambda member: member.is_link)
    root.mkdir(parents=True)
    try:
        for member in members:
            (root / member.path).parent.mkdir(parents=True, exist_ok=True)
        for member in members:
            _write(member, root / member.path)
    except (FileExistsError, NotADirectoryError):
        raise EntryRefused(f"it has two things at the path {shorten(member.path, 80)}") from None
    for member in members:
        if member.is_link and not is_inside(root / member.path, root):
            raise leads_out("the link", member.path)


def is_inside(path: Path, folder: Path) -> bool:
    """With every link followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def leads_out(what: str, path: str) -> EntryRefused:
    return EntryRefused(f"{what} {shorten(path, 200)} leads out of the entry's folder")


def too_many_files() -> EntryTooLarge:
    return EntryTooLarge(f"it has more files than the limit of {MOST_FILES:,}")


def _write(member: Member, target: Path) -> None:
    with member.open() as source:
        if member.is_link:
            target.symlink_to(os.fsdecode(source.read(LONGEST_LINK).partition(b"\0")[0]))
            return
        with target.open("xb") as copy:
            shutil.copyfileobj(source, copy)
    if member.is_executable:
        make_executable(target)


def make_executable(path: Path) -> None:
    mode = path.stat().st_mode
    path.chmod(mode | (mode & 0o444) >> 2)
