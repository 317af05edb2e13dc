"""An engine's program or build as it runs: in the sandbox if its spec says so, and held to its caps."""

import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..support.text import megabytes
from .group import ProcessGroup, describe_exit
from .launch import Launch, working_folder
from .sandbox import require_sandbox
from .sandbox.caps import KEEPERS, caps_in_sandbox
from .watchdog import Caps, Watchdog

if sys.platform == "linux":
    from .sandbox.command import confined
    from .sandbox.root import NOBODY, hand_over

# Python on Windows would read and print in the code page, and an engine is to behave as it will on a host.
_USUAL_ENVIRONMENT = {"PYTHONUTF8": "1"} if sys.platform == "win32" else {}

# The share of a memory cap that a runtime's heap may take. Unless told, it sizes its heap by the machine.
HEAP_SHARE = 0.6

_OUT_OF_MEMORY = re.compile(r"MemoryError|out of memory|bad_alloc|allocation of \d+ bytes failed", re.IGNORECASE)
_OUT_OF_PROCESSES = re.compile(r"Resource temporarily unavailable|can't start new thread|create native thread")


class CappedGroup(ProcessGroup):
    """A started program or build, held to its caps.

    Raises OSError if the program cannot be started, and EngineRefused if the sandbox cannot be had.
    """

    def __init__(self, launch: Launch, **popen_arguments: Any) -> None:
        spec = launch.spec
        self._sandboxed = spec.sandbox is not None
        self._report: IO[bytes] | None = None
        self._exit_in_sandbox: int | None = None
        self._watchdog: Watchdog | None = None
        self._lent: Sequence[Path] = ()
        self._wrote_too_much = False
        self.caps: Caps
        keepers = 0
        if sys.platform == "linux" and self._sandboxed:
            keepers = KEEPERS
            self.caps = caps_in_sandbox(launch)
            with confined(launch, self.caps, _heap_settings(launch, self.caps)) as made:
                super().__init__(made.command, cwd="/", env={}, pass_fds=made.descriptors, **popen_arguments)
            self._report, self._lent = made.report, made.lent
            self._require_started(made.report)
        else:
            if self._sandboxed:
                require_sandbox()
            self.caps = Caps(None if launch.building else spec.memory_bytes)
            environment = _USUAL_ENVIRONMENT | _heap_settings(launch, self.caps) | os.environ | launch.environment
            super().__init__(launch.command, cwd=working_folder(spec), env=environment, **popen_arguments)
        watched = any(self.caps) or (spec.pause and not launch.building)
        self._watchdog = Watchdog(self, self.caps, keepers) if watched else None

    def kill(self) -> None:
        if self._watchdog:
            self._watchdog.stop()
        super().kill()
        if sys.platform == "linux" and (report := self._report):
            for folder in self._lent:
                hand_over(folder, NOBODY, 0)
            self._report = None
            with report, suppress(ValueError, OverflowError):
                os.set_blocking(report.fileno(), False)
                self._exit_in_sandbox = os.waitstatus_to_exitcode(int(report.read(16) or b""))
                self._wrote_too_much = self._exit_in_sandbox == -signal.SIGXFSZ

    @property
    def exit_code(self) -> int:
        """The program's, negative for a signal, once the group has been killed."""
        return int(self.leader.returncode if self._exit_in_sandbox is None else self._exit_in_sandbox)

    @property
    def breach(self) -> str | None:
        """The cap for which the arena killed it."""
        return self._watchdog.breach if self._watchdog else None

    def ending(self) -> str:
        return describe_exit(self.exit_code)

    def cap_behind(self, stderr: str) -> str | None:
        """The cap that it seems to have run into, by its last words and its exit."""
        caps = self.caps
        if caps.file_bytes and (self._wrote_too_much or _says(stderr, "File too large", "File size limit")):
            return f"the size of a file is capped at {megabytes(caps.file_bytes)}"
        was_full = self._watchdog and self._watchdog.temporary_was_full
        if caps.temporary_bytes and (was_full or _says(stderr, "No space left on device")):
            return f"its temporary folder is capped at {megabytes(caps.temporary_bytes)}"
        if caps.processes and _OUT_OF_PROCESSES.search(stderr):
            return f"it is capped at {caps.processes} processes and {caps.threads} threads"
        if caps.memory_bytes and _OUT_OF_MEMORY.search(stderr):
            return f"its memory is capped at {megabytes(caps.memory_bytes)}"
        if self._sandboxed and _says(stderr, "Read-only file system"):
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


def _says(stderr: str, *phrases: str) -> bool:
    return any(phrase.lower() in stderr.lower() for phrase in phrases)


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
