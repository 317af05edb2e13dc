"""Holds a process group to its caps."""

import os
import sys
from contextlib import suppress
from threading import Event, Thread
from typing import NamedTuple

from ..support.text import megabytes
from .group import ProcessGroup
from .usage import family_of, memory_in_use

SECONDS_BETWEEN_LOOKS = 0.04
MOST_LOOKS_SKIPPED = 3


class Caps(NamedTuple):
    """The most that a process group may use. None is no cap."""

    memory_bytes: int | None = None
    processes: int | None = None
    threads: int | None = None
    file_bytes: int | None = None
    temporary_bytes: int | None = None
    temporary_files: int | None = None
    output_bytes: int | None = None


class Watchdog:
    """A thread that kills the group when it passes a cap, after which `breach` says which.

    It also finds the children that have left the group, so that they are paused and killed with it. `keepers` is how
    many of the eldest processes are the sandbox's own.
    """

    def __init__(self, group: ProcessGroup, caps: Caps, keepers: int) -> None:
        self.breach: str | None = None
        self.temporary_was_full = False
        self._group = group
        self._caps = caps
        self._keepers = keepers
        self._stopping = Event()
        self._thread = Thread(target=self._watch, name="watchdog", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        looked_in_pause, skipped = None, 0
        while not self._stopping.wait(SECONDS_BETWEEN_LOOKS):
            pause = self._group.pauses if self._group.paused else None
            # It cannot grow while it is paused. But it may have run between two looks, and never at one.
            if pause is not None and (pause == looked_in_pause or skipped < MOST_LOOKS_SKIPPED):
                skipped += 1
                continue
            looked_in_pause, skipped = pause, 0
            if breach := self._look():
                self.breach = breach
                self._group.send_kill()
                return

    def _look(self) -> str | None:
        caps = self._caps
        family = family_of(self._group.leader.pid, most=(caps.processes or 4096) + self._keepers)
        members = list(family)[self._keepers :]
        if not self._keepers:
            self._group.adopt(members)
        if caps.processes and len(members) > caps.processes:
            return f"passed its cap of {caps.processes} processes"
        if caps.threads and sum(family.values()) - self._keepers > caps.threads:
            return f"passed its cap of {caps.threads} threads"
        if caps.memory_bytes and memory_in_use(members, caps.memory_bytes) > caps.memory_bytes:
            return f"used too much memory, which is capped at {megabytes(caps.memory_bytes)}"
        if caps.temporary_files and members and self._temporary_files(members[0]) > caps.temporary_files:
            return f"passed its cap of {caps.temporary_files:,} temporary files"
        return None

    def _temporary_files(self, member: int) -> int:
        if sys.platform != "linux":
            return 0
        with suppress(OSError):
            folders = [os.statvfs(f"/proc/{member}/root{folder}") for folder in ("/tmp", "/dev/shm")]
            # While the sandbox is being set up, these are still the machine's own folders.
            if folders[0].f_blocks * folders[0].f_frsize == self._caps.temporary_bytes:
                self.temporary_was_full = not folders[0].f_bavail
                return sum(folder.f_files - folder.f_ffree for folder in folders)
        return 0
