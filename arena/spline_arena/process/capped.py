"""An engine's program or build as it runs: in the sandbox if its spec says so, and held to its caps."""

import os
import re
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event, Thread
from typing import IO, Any

from ..support.text import megabytes
from .group import ProcessGroup, describe_exit
from .launch import Launch, working_folder
from .sandbox import require_sandbox
from .sandbox.caps import Caps, caps_of
from .usage import family_of, memory_in_use

if sys.platform == "linux":
    from .sandbox.command import confined

# Python on Windows would read and print in the code page, and an engine is to behave as it will on a host.
_USUAL_ENVIRONMENT = {"PYTHONUTF8": "1"} if sys.platform == "win32" else {}

SECONDS_BETWEEN_LOOKS = 0.04
MOST_LOOKS_SKIPPED = 3
KEEPERS = 2
"""The sandbox's own processes: bubblewrap outside, and init.py inside."""
# The share of a memory cap that a runtime's heap may take. Unless told, it sizes its heap by the machine.
HEAP_SHARE = 0.6

_OUT_OF_MEMORY = re.compile(r"memoryerror|out of memory|bad_alloc|allocation of \d+ bytes failed")
_OUT_OF_PROCESSES = re.compile(r"resource temporarily unavailable|can't start new thread|create native thread")


class CappedGroup(ProcessGroup):
    """A started program or build. A thread kills it when it passes one of its `caps`, and `breach` then says which.

    Raises OSError if the program cannot be started, and EngineRefused if the sandbox cannot be had.
    """

    def __init__(self, launch: Launch, **popen_arguments: Any) -> None:
        spec = launch.spec
        self.caps = caps_of(launch)
        self.breach: str | None = None
        self._sandboxed = spec.sandbox is not None
        self._clean_up = ExitStack()
        self._exit_in_sandbox: int | None = None
        self._wrote_too_much = self._temporary_was_full = False
        self._ending = Event()
        self._monitor = Thread(target=self._enforce_caps, name="caps", daemon=True)
        heap_settings = _heap_settings(launch, self.caps)
        if not self._sandboxed:
            environment = _USUAL_ENVIRONMENT | heap_settings | os.environ | launch.environment
            super().__init__(launch.command, cwd=working_folder(spec), env=environment, **popen_arguments)
        elif sys.platform == "linux":
            with ExitStack() as clean_up, confined(launch, self.caps, heap_settings, clean_up) as made:
                super().__init__(made.command, cwd="/", env={}, pass_fds=made.descriptors, **popen_arguments)
                self._clean_up = clean_up.pop_all()
            self._clean_up.callback(self._read_exit, made.report)
            self._require_started(made.report)
        else:
            require_sandbox()
        if any(self.caps) or (spec.pause and not launch.building):
            self._monitor.start()

    def kill(self) -> None:
        self._ending.set()
        if self._monitor.is_alive():
            self._monitor.join()
        super().kill()
        self._clean_up.close()

    def ending(self) -> str:
        """How the program ended, once the group has been killed."""
        return describe_exit(self.leader.returncode if self._exit_in_sandbox is None else self._exit_in_sandbox)

    def cap_behind(self, stderr: str) -> str | None:
        """The cap that it seems to have run into, by its last words and its exit."""
        caps, said = self.caps, stderr.lower()
        if caps.file_bytes and (self._wrote_too_much or "file too large" in said or "file size limit" in said):
            return f"the size of a file is capped at {megabytes(caps.file_bytes)}"
        if caps.temporary_bytes and (self._temporary_was_full or "no space left on device" in said):
            return f"its temporary folder is capped at {megabytes(caps.temporary_bytes)}"
        if caps.processes and _OUT_OF_PROCESSES.search(said):
            return f"it is capped at {caps.processes} processes and {caps.threads} threads"
        if caps.memory_bytes and _OUT_OF_MEMORY.search(said):
            return f"its memory is capped at {megabytes(caps.memory_bytes)}"
        if self._sandboxed and "read-only file system" in said:
            return "in the sandbox it can write only in /tmp"
        return None

    def _require_started(self, report: IO[bytes]) -> None:
        """Raises the OSError that starting the program would have raised outside the sandbox."""
        try:
            if (line := report.readline(16).strip()).isdigit() and int(line):
                raise OSError(int(line), os.strerror(int(line)))
        except BaseException:
            self.kill()
            for pipe in filter(None, (self.leader.stdin, self.leader.stdout, self.leader.stderr)):
                pipe.close()
            raise

    def _read_exit(self, report: IO[bytes]) -> None:
        if sys.platform == "linux":
            with suppress(ValueError, OverflowError):
                os.set_blocking(report.fileno(), False)
                self._exit_in_sandbox = os.waitstatus_to_exitcode(int(report.read(16) or b""))
                self._wrote_too_much = self._exit_in_sandbox == -signal.SIGXFSZ

    def _enforce_caps(self) -> None:
        looked_in_pause, skipped = None, 0
        while not self.breach and not self._ending.wait(SECONDS_BETWEEN_LOOKS):
            pause = self.pauses if self.paused else None
            # It cannot grow while it is paused. But it may have run between two looks, and never at one.
            if pause is not None and (pause == looked_in_pause or skipped < MOST_LOOKS_SKIPPED):
                skipped += 1
                continue
            looked_in_pause, skipped = pause, 0
            if breach := self._look():
                self.breach = breach
                self.send_kill()

    def _look(self) -> str | None:
        """The cap that it has passed. Children that have left the group are found too, to be paused and killed."""
        caps, keepers = self.caps, KEEPERS if self._sandboxed else 0
        family = family_of(self.leader.pid, most=(caps.processes or 4096) + keepers)
        members = list(family)[keepers:]
        if not self._sandboxed:
            self.adopt(members)
        if caps.processes and len(members) > caps.processes:
            return f"passed its cap of {caps.processes} processes"
        if caps.threads and sum(map(len, family.values())) - keepers > caps.threads:
            return f"passed its cap of {caps.threads} threads"
        if caps.memory_bytes and memory_in_use(members, caps.memory_bytes) > caps.memory_bytes:
            return f"used too much memory, which is capped at {megabytes(caps.memory_bytes)}"
        if caps.temporary_files and members and self._temporary_files(members[0]) > caps.temporary_files:
            return f"passed its cap of {caps.temporary_files:,} temporary files"
        return None

    def _temporary_files(self, member: int) -> int:
        if sys.platform == "linux":
            with suppress(OSError):
                folders = [os.statvfs(f"/proc/{member}/root{folder}") for folder in ("/tmp", "/dev/shm")]
                # While the sandbox is being set up, these are still the machine's own folders.
                if folders[0].f_blocks * folders[0].f_frsize == self.caps.temporary_bytes:
                    self._temporary_was_full = not folders[0].f_bavail
                    return sum(folder.f_files - folder.f_ffree for folder in folders)
        return 0


def _heap_settings(launch: Launch, caps: Caps) -> dict[str, str]:
    """Makes a runtime collect its garbage before that fills the cap."""
    if not caps.memory_bytes:
        return {}
    heap = max(int(caps.memory_bytes * HEAP_SHARE) >> 20, 8)
    settings = {
        "java": {"JDK_JAVA_OPTIONS": f"-Xmx{heap}m"},
        "node": {"NODE_OPTIONS": f"--max-old-space-size={heap} --max-semi-space-size={min(max(heap // 16, 1), 16)}"},
    }
    return settings.get(Path(launch.command[0]).name.lower().removesuffix(".exe"), {})
