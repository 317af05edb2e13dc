"""Tells the time that other programs have cost an engine from the time that it took by itself."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

from .machine import cores_of
from .usage import CpuMeter

if sys.platform == "linux":
    from .linux_usage import family_of, read_proc


class ThreadUse(NamedTuple):
    """A thread's seconds so far on a core, and in the queue for one. A wait is added only once it has ended."""

    running: float
    waiting: float
    wants_a_core: bool
    """Whether it is running or waiting now."""
    gives_way: bool
    """Whether its priority is below the arena's."""


def threads_of(leader: int) -> dict[int, ThreadUse]:
    """Every thread of a process and its descendants, by its id. Only Linux shows them."""
    threads: dict[int, ThreadUse] = {}
    if sys.platform == "linux":
        for member, tasks in family_of(leader).items():
            for task in tasks:
                with suppress(OSError, IndexError):
                    stat = read_proc(f"/proc/{member}/task/{task}/stat").rpartition(b")")[2].split()
                    running, waiting, _ = read_proc(f"/proc/{member}/task/{task}/schedstat").split()
                    is_idle = int(stat[38]) == os.SCHED_IDLE != os.sched_getscheduler(0)
                    gives_way = int(stat[16]) > os.nice(0) or is_idle
                    threads[task] = ThreadUse(int(running) / 1e9, int(waiting) / 1e9, stat[0] == b"R", gives_way)
    return threads


def _cores_open_to(threads: Iterable[int]) -> int:
    """How many cores these threads may run on between them."""
    cores: set[int] = set()
    for thread in threads:
        with suppress(OSError):
            cores.update(cores_of(thread))
    return len(cores)


_NEW_THREAD = ThreadUse(0, 0, False, False)


class CoreWaits:
    """The `seconds` for which other programs have kept an engine from a core.

    A wait is the engine's own doing if its other threads could have filled its cores meanwhile, or if the thread has
    lowered its priority. Where the system shows no threads, nothing is added to the seconds that it begins with.
    """

    def __init__(self, leader: int, cpu: CpuMeter, seconds: float) -> None:
        self.seconds = self._seconds_at_first = seconds
        self._leader, self._cpu = leader, cpu
        self._began = self._measured = perf_counter()
        self._first_cpu_us = cpu.microseconds()
        self._first = threads_of(leader)
        self._latest = dict(self._first)
        """Threads that have ended stay here, with their last figures."""
        self._unfinished_waits: dict[int, float] = {}

    def cpu_ms(self) -> int:
        """The engine's CPU time since the start."""
        return round((self._cpu.microseconds() - self._first_cpu_us) / 1000)

    def measure(self) -> float:
        """Bring the `seconds` up to date, and return them."""
        living, now = threads_of(self._leader), perf_counter()
        self._note_unfinished_waits(living, now - self._measured)
        self._latest |= living
        self._measured = now
        running, waiting = {}, {}
        for number, thread in self._latest.items():
            first = self._first.get(number, _NEW_THREAD)
            running[number] = thread.running - first.running
            if not thread.gives_way:
                waiting[number] = thread.waiting - first.waiting + self._unfinished_waits.get(number, 0)
        cores = _cores_open_to(living) or 1
        work = max(sum(running.values()), self.cpu_ms() / 1000)
        waited = sum(max(seconds - (work - running[number]) / cores, 0) for number, seconds in waiting.items())
        # Several threads may wait at the same time, and even an idle machine would have needed this long.
        needed = max([work / cores, *running.values()])
        self.seconds = self._seconds_at_first + max(min(waited, now - self._began - needed), 0)
        return self.seconds

    def _note_unfinished_waits(self, living: dict[int, ThreadUse], interval: float) -> None:
        """A thread that wants a core may have waited for all the time that its figures do not account for."""
        for number, thread in living.items():
            last = self._latest.get(number, _NEW_THREAD)
            accounted = thread.running - last.running + thread.waiting - last.waiting
            unaccounted = self._unfinished_waits.get(number, 0) + interval - accounted
            longest = interval if accounted else unaccounted
            self._unfinished_waits[number] = max(min(unaccounted, longest), 0) if thread.wants_a_core else 0
