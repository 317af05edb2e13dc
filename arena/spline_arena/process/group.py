"""Process groups and the limit on open files."""

import itertools
import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from . import guardian

started_groups: "ContextVar[set[ProcessGroup]]" = ContextVar("started_groups")
"""Where this is set, it collects the live groups that were started in that context."""

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}
_tokens = itertools.count()


class _Guardian:
    """The process that runs `guardian.py`. It lives for as long as anything holds it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._holders = 0
        self._process: subprocess.Popen[bytes] | None = None

    def hold(self) -> None:
        with self._lock:
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders and self._process:
                process, self._process = self._process, None
                process.kill()  # It has nothing to watch, and may not even have started up yet.
                process.communicate()

    def tell(self, line: bytes) -> None:
        with self._lock, suppress(OSError):
            os.write(self.input(), line)

    def input(self) -> int:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-I", "-S", guardian.__file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            assert self._process.stdin is not None
            return self._process.stdin.fileno()


_guardian = _Guardian()


@contextmanager
def one_guardian() -> Iterator[None]:
    """Keep one guardian for a job that starts group after group, and would otherwise start one for each."""
    _guardian.hold()
    try:
        yield
    finally:
        _guardian.release()


class ProcessGroup:
    """A child and its descendants. They end with `kill`, or at the latest with this process."""

    def __init__(self, command: Sequence[str], **popen_arguments: Any) -> None:
        self.paused = False
        self.pauses = 0
        self._token = token = next(_tokens)
        self._killed = False
        self._adopted: dict[int, int] = {}
        """The other groups that descendants have formed, each with its token."""

        def before_exec() -> None:
            # The child reports itself, so there is no moment at which it runs unwatched.
            os.write(guardian_input, b"%d %d\n" % (token, os.getpid()))
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)

        # A KeyboardInterrupt inside one of Python's fork hooks would be lost.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
        _guardian.hold()
        try:
            guardian_input = _guardian.input()
            self.leader: subprocess.Popen[bytes] = subprocess.Popen(
                command, bufsize=0, start_new_session=True, preexec_fn=before_exec, **popen_arguments
            )
        except BaseException:
            self._forget()
            raise
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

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
        self._forget()

    def send_kill(self) -> None:
        """Safe from any thread. The group's owner sees the engine die, and cleans up."""
        self._signal(signal.SIGKILL)

    def pause(self) -> None:
        self.paused = True
        self.pauses += 1
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            self._signal(signal.SIGCONT)

    def adopt(self, descendants: Iterable[int]) -> None:
        """From now on, signal the groups that these have left for too, for as long as they exist."""
        adopted = {group: token for group, token in self._adopted.items() if _send(group, 0)}
        for token in set(self._adopted.values()) - set(adopted.values()):
            _guardian.tell(b"%d\n" % token)
        for descendant in descendants:
            with suppress(OSError):
                if (group := os.getpgid(descendant)) != self.leader.pid and group not in adopted:
                    adopted[group] = next(_tokens)
                    _guardian.tell(b"%d %d\n" % (adopted[group], group))
        self._adopted = adopted

    def _signal(self, number: int) -> None:
        if not self._killed:
            for group in (self.leader.pid, *self._adopted):
                _send(group, number)

    def _forget(self) -> None:
        for token in (self._token, *self._adopted.values()):
            _guardian.tell(b"%d\n" % token)
        _guardian.release()


def _send(group: int, number: int) -> bool:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exit code {code}"
    with suppress(ValueError):
        return f"killed by {signal.Signals(-code).name} (signal {-code})"
    return f"killed by signal {-code}"


def reserve_descriptors(wanted: int) -> int:
    """Raise the limit on open files to `wanted` if the system allows it, and return how many may be open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft
