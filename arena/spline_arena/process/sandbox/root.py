"""Makes a sandboxed program the user nobody, when the arena is root.

Bubblewrap maps only the user who runs it, so its program would own the system's files and devices whatever it was
called inside. It is given a user namespace that has nobody too. It mounts as root, and init.py then becomes nobody.
"""

import os
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

if sys.platform == "linux":
    from ..posix import interrupts_held

assert sys.platform == "linux"

NOBODY = 65534
_CLONE_NEWUSER = 0x10000000


def is_real_root() -> bool:
    """The root of a rootless container may have no other user to become, and is an ordinary user outside."""
    if os.getuid():
        return False
    ranges = (map(int, line.split()) for line in Path("/proc/self/uid_map").read_text().splitlines())
    return any(first <= NOBODY < first + count for first, _, count in ranges)


def new_user_namespace() -> int:
    """A descriptor for one with root and nobody. Each sandbox has its own, as Linux counts threads by namespace."""
    from ctypes import CDLL

    unshare = CDLL(None).unshare

    def enter_one() -> None:
        if unshare(_CLONE_NEWUSER):
            raise OSError
        Path("/proc/sys/user/max_user_namespaces").write_bytes(b"0")  # No other can be made within it.

    try:
        with interrupts_held():
            holder = subprocess.Popen("/bin/sh", stdin=subprocess.PIPE, preexec_fn=enter_one)
    except subprocess.SubprocessError:
        raise OSError("no user namespace could be made") from None
    with holder:  # The shell waits in the namespace until its input is closed.
        for name in ("uid_map", "gid_map"):
            Path(f"/proc/{holder.pid}/{name}").write_text(f"0 0 1\n{NOBODY} {NOBODY} 1\n")
        return os.open(f"/proc/{holder.pid}/ns/user", os.O_RDONLY)


def hand_over(folder: Path, giver: int, taker: int) -> None:
    """Changes the owner of a build's folder. A file with a second name may be another engine's too, and is not lent."""
    for name, parent, status in _everything_in(folder):
        is_shared = taker == NOBODY and stat.S_ISREG(status.st_mode) and status.st_nlink > 1
        if status.st_uid == giver and not is_shared:
            os.chown(name, taker, taker, dir_fd=parent, follow_symlinks=False)


def make_readable(copy: Path) -> None:
    """Undoes a strict umask in a copy of the arena's. The folders around it still keep other users out."""
    for name, parent, status in _everything_in(copy):
        wanted = status.st_mode | (status.st_mode & 0o500) >> 6
        if wanted != status.st_mode and not stat.S_ISLNK(status.st_mode):
            os.chmod(name, stat.S_IMODE(wanted), dir_fd=parent)


def _everything_in(folder: Path) -> Iterator[tuple[str, int, os.stat_result]]:
    """Each name, with a descriptor for its folder, so that no link is ever followed."""
    with suppress(OSError, RecursionError):
        for _, _, names, parent in os.fwalk(os.path.realpath(folder)):
            yield from ((name, parent, os.lstat(name, dir_fd=parent)) for name in (".", *names))
