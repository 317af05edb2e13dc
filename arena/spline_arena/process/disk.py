"""What differs between the systems' files: locks, links, and the user's own folders."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from .windows import lock, unlock
else:
    from .posix import lock, unlock

__all__ = ["CAN_SHARE_FILES", "bytes_on_disk", "lock", "make_link", "unlock", "user_folder"]

CAN_SHARE_FILES = sys.platform != "win32"
"""Whether a read-only file can be replaced or deleted, under one name of several, while it is in use."""

_XDG = {"cache": ("XDG_CACHE_HOME", "~/.cache"), "data": ("XDG_DATA_HOME", "~/.local/share")}


def user_folder(kind: str) -> Path:
    """Where programs keep their `cache` or their `data`. It is relative for a user who has no home."""
    variable, usual = _XDG[kind]
    if sys.platform == "win32":
        from platformdirs import user_data_dir

        usual = user_data_dir()
    return Path(os.environ.get(variable) or os.path.expanduser(usual))


def make_link(link: Path, target: Path | str) -> None:
    """Makes a symbolic link. Windows lets few users do that, so there it is a copy."""
    if sys.platform != "win32":
        link.symlink_to(target)
    elif (source := link.parent / target).is_dir():
        shutil.copytree(source, link)
    else:
        shutil.copy2(source, link)


def bytes_on_disk(folder: Path) -> int:
    """The room that its files take. A running build may remove one while they are counted."""
    total = 0
    for inner, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                status = os.lstat(Path(inner, name))
                if sys.platform == "win32":
                    total += status.st_size
                else:
                    total += max(status.st_blocks * 512, 4096)
    return total
