"""Every call that depends on the platform: process groups, resource limits and the count of cores."""

import atexit
import itertools
import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from . import guardian

started_groups: "ContextVar[set[ProcessGroup]]" = ContextVar("started_groups")
"""Where this is set, it collects the live groups that were started in that context."""

CPU_QUOTA = "/sys/fs/cgroup/cpu.max"

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}
_tokens = itertools.count()
_guardian_lock = threading.Lock()
_guardian: "subprocess.Popen[bytes] | None" = None


class ProcessGroup:
    """A child and its descendants. They end with `kill`, or at the latest with this process."""

    def __init__(self, command: Sequence[str], memory_bytes: int | None = None, **popen_arguments: Any) -> None:
        self._token = token = next(_tokens)
        self._killed = False
        guardian_input = _guardian_input()

        def before_exec() -> None:
            # The child reports itself, so there is no moment at which it runs unwatched.
            os.write(guardian_input, b"%d %d\n" % (token, os.getpid()))
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
            if memory_bytes is not None:
                # Not RLIMIT_AS: the JVM and Node reserve gigabytes of addresses that they never use.
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))

        # A KeyboardInterrupt inside one of Python's fork hooks would be lost.
        signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
        try:
            self.leader: subprocess.Popen[bytes] = subprocess.Popen(
                command, bufsize=0, start_new_session=True, preexec_fn=before_exec, **popen_arguments
            )
        except OSError:
            self._forget()
            raise
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)

        self._members = started_groups.get(set())
        self._members.add(self)

    def wait(self, seconds: float) -> bool:
        """Whether the leader ended in this time."""
        with suppress(subprocess.TimeoutExpired):
            self.leader.wait(max(seconds, 0))
        return self.leader.returncode is not None

    def kill(self) -> None:
        if self._killed:
            return
        self.send_kill()
        self._killed = True
        self._members.discard(self)
        self.leader.wait()
        self._forget()

    def send_kill(self) -> None:
        """Safe from any thread. The group's owner sees the engine die, and cleans up."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.leader.pid, signal.SIGKILL)

    def _forget(self) -> None:
        os.write(_guardian_input(), b"%d\n" % self._token)


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exit code {code}"
    with suppress(ValueError):
        return f"killed by {signal.Signals(-code).name} (signal {-code})"
    return f"killed by signal {-code}"


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A container often sees all of its host's cores, but has a quota of a few.
    with suppress(OSError, ValueError), open(CPU_QUOTA, encoding="ascii") as file:
        quota, period = map(int, file.read().split())
        cores = min(cores, max(quota // period, 1))
    return cores


def reserve_descriptors(wanted: int) -> int:
    """Raise the limit on open files to `wanted` if the system allows it, and return how many may be open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft


def _guardian_input() -> int:
    global _guardian
    with _guardian_lock:
        if _guardian is None or _guardian.poll() is not None:
            _guardian = subprocess.Popen(
                [sys.executable, "-I", "-S", guardian.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            atexit.register(_guardian.communicate)
        assert _guardian.stdin is not None
        return _guardian.stdin.fileno()
