"""What a process and its descendants use, as Linux tells it."""

import os
import re
import sys
import time
from contextlib import suppress

assert sys.platform == "linux"

# Finding the descendants takes as long as a fast game; reading the clocks of the known ones takes a microsecond.
# So the surveys of a family that stays as it is become rarer.
SECONDS_BETWEEN_SURVEYS, MOST_SECONDS_BETWEEN_SURVEYS = 0.01, 0.25
NANOSECONDS_PER_TICK = 10**9 // os.sysconf("SC_CLK_TCK")
_MEMORY_LINE = re.compile(rb"\n(Rss[A-Z]\w+|VmSwap|Pss_\w+|SwapPss):\s*(\d+)")


def family_of(leader: int, most: int = 4096) -> dict[int, list[int]]:
    """The ids of the threads of a process and of each descendant, parents first."""
    threads: dict[int, list[int]] = {}
    members = [leader]
    for member in members:
        with suppress(OSError):
            threads[member] = list(map(int, os.listdir(f"/proc/{member}/task")))
            if len(threads) > most:
                break
            for task in threads[member]:
                members += map(int, read_proc(f"/proc/{member}/task/{task}/children").split())
    return threads


def memory_in_use(members: list[int], precise_above: int) -> int:
    """Bytes that are resident or swapped out, less mapped files.

    The past peak that Linux keeps cannot be used, as it includes files that have since been unmapped.
    """
    counts = [_kilobytes(f"/proc/{member}/status") for member in members]
    now = sum(count.get(key, 0) for count in counts for key in ("RssAnon", "RssShmem", "VmSwap")) * 1024
    if now > precise_above and len(members) > 1:
        # After a fork, parent and child each count the pages that they share. Dividing those up is slow.
        shares = [_kilobytes(f"/proc/{member}/smaps_rollup") for member in members]
        if all("Pss_Anon" in share for share in shares):
            now = sum(share.get(key, 0) for share in shares for key in ("Pss_Anon", "Pss_Shmem", "SwapPss")) * 1024
    return now


class CpuMeter:
    """The CPU time of a process, its threads and its descendants, living or waited for."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._clocks: list[int] = []
        self._waited_for_ns = self._highest_ns = 0
        self._next_survey = self._interval = 0.0

    def microseconds(self) -> int:
        if (now := time.monotonic()) >= self._next_survey:
            self._survey(now)
        try:
            total = sum(map(time.clock_gettime_ns, self._clocks)) + self._waited_for_ns
        except OSError:
            self._next_survey = 0
            return self.microseconds()
        if total > self._highest_ns:
            self._highest_ns = total
        return self._highest_ns // 1000

    def _survey(self, now: float) -> None:
        before = self._clocks, self._waited_for_ns
        self._clocks, self._waited_for_ns = [], 0
        for member in family_of(self._leader):
            with suppress(OSError, ValueError):
                clock = ~member << 3 | 2  # As clock_getcpuclockid(3) makes it.
                time.clock_gettime_ns(clock)
                user, system = read_proc(f"/proc/{member}/stat").rpartition(b")")[2].split()[13:15]
                self._waited_for_ns += (int(user) + int(system)) * NANOSECONDS_PER_TICK
                self._clocks.append(clock)
        is_unchanged = before == (self._clocks, self._waited_for_ns)
        self._interval = (
            min(self._interval * 1.2, MOST_SECONDS_BETWEEN_SURVEYS) if is_unchanged else SECONDS_BETWEEN_SURVEYS
        )
        self._next_survey = now + self._interval


def _kilobytes(path: str) -> dict[str, int]:
    try:
        return {name.decode(): int(count) for name, count in _MEMORY_LINE.findall(read_proc(path))}
    except OSError:
        return {}


def read_proc(path: str) -> bytes:
    """Such files are read many times a second, and `open` would double the cost."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return b"".join(iter(lambda: os.read(descriptor, 4096), b""))
    finally:
        os.close(descriptor)
