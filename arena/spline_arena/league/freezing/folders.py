"""An entry in a folder on this machine."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from ...model.file_names import is_a_run
from .members import MOST_FILES, NEVER_COPIED, Member, is_inside, too_many_files
from .repositories import ignored_paths


def members_in(folder: Path, league: Path) -> Iterator[Member]:
    """Its files and links, less what git ignores, any runs, and the league itself. No link is followed."""
    ignored, unread, folders = set[str](), [folder], 0
    league = Path(os.path.realpath(league))
    while unread:
        place = unread.pop()
        if (folders := folders + 1) > MOST_FILES:
            raise too_many_files()
        if place == folder or (place / ".git").is_dir():
            ignored |= {str(place / path) for path in ignored_paths(place)}
        with os.scandir(place) as items:
            for item in items:
                path = place / item.name
                if item.name in NEVER_COPIED or str(path) in ignored:
                    continue
                if item.is_symlink():
                    yield _link(path, folder)
                elif item.is_file():
                    yield file_member(path, folder)
                elif item.is_dir() and not is_a_run(path) and Path(os.path.realpath(path)) != league:
                    unread.append(path)


def file_member(path: Path, folder: Path) -> Member:
    status = path.stat()
    name = os.path.relpath(path, folder)
    return Member(name, status.st_size, lambda: path.open("rb"), bool(status.st_mode & stat.S_IXUSR))


def paths_in(copy: Path) -> list[str]:
    """Every file and link of a copy, in order."""
    found = (Path(parent, name) for parent, folders, files in os.walk(copy) for name in (*folders, *files))
    return sorted(str(path.relative_to(copy)) for path in found if path.is_symlink() or not path.is_dir())


def _link(path: Path, folder: Path) -> Member:
    target = os.readlink(path)
    if os.path.isabs(target) and is_inside(path, folder):
        target = os.path.relpath(os.path.realpath(path), os.path.realpath(path.parent))
    return Member(os.path.relpath(path, folder), 0, partial(BytesIO, os.fsencode(target)), is_link=True)
