"""Gives a game cores of its own, which no other arena on the machine then takes."""

import errno
import os
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..support.errors import BadInput
from ..support.text import plural
from .machine import IS_LINUX, cores_of, require_linux, usable_cores

TOPOLOGY = Path("/sys/devices/system/cpu")
# A name in Linux's abstract socket space is a lock that every user shares, and that ends with its holder.
LOCK_NAME = "\0spline-arena-core-{}"


class CoreClaim:
    """Holds its cores until it is released, or this process ends."""

    def __init__(self, locks: dict[int, socket.socket]) -> None:
        self.cores = frozenset(locks)
        self._locks = locks

    def release(self) -> None:
        for lock in self._locks.values():
            lock.close()

    def pin(self, process: int) -> None:
        """What the process starts from now on is pinned too."""
        _pin(process, self.cores)

    @contextmanager
    def pinning_this_thread(self) -> Iterator[None]:
        before = cores_of()
        self.pin(0)
        try:
            yield
        finally:
            _pin(0, before)


class HomeCore:
    """Where a referee stays while its engines answer within microseconds.

    Waking a process on another core takes longer than such a move. The system tends to run an engine on the core that
    woke it, so a referee that stays put keeps its game together, while the engines remain free to use every core.
    It also waits there until an engine has printed all its lines, and does not take the core from it at each one.
    """

    def __init__(self, core: int | None) -> None:
        self._core = core
        self._usual_cores: set[int] | None = None

    def stay(self) -> None:
        if self._core is not None and not self._usual_cores:
            with suppress(OSError):
                self._usual_cores = cores_of()
                _pin(0, {self._core})
                _give_way(True)

    def leave(self) -> None:
        if self._usual_cores:
            with suppress(OSError):
                _pin(0, self._usual_cores)
                _give_way(False)
            self._usual_cores = None


def _give_way(wanted: bool) -> None:
    if sys.platform == "linux":
        old, new = (os.SCHED_OTHER, os.SCHED_BATCH) if wanted else (os.SCHED_BATCH, os.SCHED_OTHER)
        if os.sched_getscheduler(0) == old:
            os.sched_setscheduler(0, new, os.sched_param(0))


def _pin(process: int, cores: Iterable[int]) -> None:
    if sys.platform == "linux":
        with suppress(ProcessLookupError):
            os.sched_setaffinity(process, cores)


def keep_to_one_core(process: int, place: int) -> None:
    """Pins a process to the core at this place in turn, without claiming it."""
    cores = physical_first(cores_of())
    _pin(process, {cores[place % len(cores)]})


def home_core(place: int, games_at_once: int) -> int | None:
    """The core for a referee to stay on. It is None while one is spare, as engines would then wake on that."""
    cores = sorted(cores_of()) if IS_LINUX else []
    return cores[place % len(cores)] if 1 < len(cores) <= games_at_once else None


def require_cores(each: int, games: int = 1) -> None:
    require_linux("cores:")
    if each * games > (usable := usable_cores()):
        asked = f"cores: {each}" + (f" with concurrency {games}" if games > 1 else "")
        raise BadInput(f"{asked} needs {plural(each * games, 'core')}, and {usable} can be used here")


def claim_cores(count: int) -> CoreClaim | None:
    """Claim so many cores, or return None if not that many are free."""
    if sys.platform != "linux":
        return None
    locks: dict[int, socket.socket] = {}
    for core in physical_first(cores_of()):
        lock = socket.socket(socket.AF_UNIX)
        try:
            lock.bind(LOCK_NAME.format(core))
        except OSError as error:
            lock.close()
            if error.errno != errno.EADDRINUSE:
                raise
            continue
        locks[core] = lock
        if len(locks) == count:
            return CoreClaim(locks)
    CoreClaim(locks).release()
    return None


def physical_first(cores: set[int], topology: Path = TOPOLOGY) -> list[int]:
    """One hardware thread of every physical core, and only then their siblings."""
    seen: dict[str, int] = {}
    rank = {}
    for core in sorted(cores):
        try:
            siblings = (topology / f"cpu{core}/topology/thread_siblings_list").read_text()
        except OSError:
            siblings = str(core)
        rank[core] = seen[siblings] = seen.get(siblings, -1) + 1
    return sorted(rank, key=rank.__getitem__)
