"""Process groups and the limit on open files."""

import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

if sys.platform == "win32":
    from .windows import Family, reserve_descriptors
else:
    from .posix import Family, reserve_descriptors

__all__ = ["ProcessGroup", "describe_exit", "reserve_descriptors", "started_groups"]

# Windows has an exit code for each way to crash.
_CRASHES = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
}

started_groups: "ContextVar[set[ProcessGroup]]" = ContextVar("started_groups")
"""Where this is set, it collects the live groups that were started in that context."""


class ProcessGroup:
    """A child and its descendants. They end with `kill`, or at the latest with this process."""

    def __init__(self, command: Sequence[str], **popen_arguments: Any) -> None:
        self.paused = False
        self.pauses = 0
        self._killed = False
        self._family = Family(command, **popen_arguments)
        self.leader, self.adopt = self._family.leader, self._family.adopt
        self._members = started_groups.get(set())
        self._members.add(self)

    def wait(self, seconds: float) -> bool:
        """Whether the leader ended in this time."""
        if seconds > 0:
            with suppress(subprocess.TimeoutExpired):
                self.leader.wait(seconds)
        return self.leader.poll() is not None

    def kill(self) -> None:
        if self._killed:
            return
        self.send_kill()
        self._killed = True
        self._members.discard(self)
        self.leader.wait()
        self._family.forget()

    def send_kill(self) -> None:
        """Safe from any thread. The group's owner sees the engine die, and cleans up."""
        if not self._killed:
            self._family.kill()

    def pause(self) -> None:
        # Windows counts the pauses of a process, and wants as many resumes.
        if not self.paused and not self._killed:
            self.paused = True
            self.pauses += 1
            self._family.pause()

    def resume(self) -> None:
        if self.paused and not self._killed:
            self.paused = False
            self._family.resume()


def describe_exit(code: int) -> str:
    if code >= 0xC0000000:
        return f"killed by {_CRASHES.get(code, 'a fault')} (code 0x{code:X})"
    if code >= 0:
        return f"exit code {code}"
    with suppress(ValueError):
        return f"killed by {signal.Signals(-code).name} (signal {-code})"
    return f"killed by signal {-code}"
