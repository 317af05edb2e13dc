"""Linux's and macOS's side of process groups, pipes and locks."""

import fcntl
import os
import resource
import select
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any

assert sys.platform != "win32"

READ_SIZE = 1 << 16
_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}
# It kills the groups on the last line of its input, which ends when the parent does, even by SIGKILL. Linux's
# parent-death signal would not do, as it misses the children of a wrapper script.
_GUARDIAN = "/bin/sh", "-c", 'while read -r line; do set -- $line; done; kill -s KILL -- "$@"', "guardian"


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Delays an interrupt while a child with a `preexec_fn` starts, as Python's fork hooks would lose it."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Family:
    """A child and its descendants, as process groups. A guardian process kills them if this process dies."""

    def __init__(self, command: Sequence[str], **popen_arguments: Any) -> None:
        def before_exec() -> None:
            # The child reports itself, so it never runs unguarded.
            self._guard([os.getpid()])
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)

        with interrupts_held():
            # It has no environment, as TMOUT would make bash stop reading, and so kill the groups early.
            self._guardian = Popen(
                _GUARDIAN, env={}, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )
            try:
                self.leader: Popen[bytes] = Popen(
                    command, bufsize=0, start_new_session=True, preexec_fn=before_exec, **popen_arguments
                )
            except BaseException:
                self.forget()
                raise
        self._groups = {self.leader.pid}

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def adopt(self, descendants: Iterable[int]) -> None:
        """From now on, signal the groups that these have left for too, for as long as they exist."""
        groups = {self.leader.pid} | {group for group in self._groups if _send(group, 0)}
        for descendant in descendants:
            with suppress(OSError):
                groups.add(os.getpgid(descendant))
        if groups != self._groups:
            self._groups = groups
            self._guard(groups)

    def forget(self) -> None:
        """Ends the guardian, once the groups are dead."""
        self._guardian.kill()
        self._guardian.communicate()

    def _guard(self, groups: Iterable[int]) -> None:
        assert self._guardian.stdin
        with suppress(OSError):
            os.write(self._guardian.stdin.fileno(), b" ".join(b"-%d" % group for group in groups) + b"\n")

    def _signal(self, number: int) -> None:
        for group in self._groups:
            _send(group, number)


def _send(group: int, number: int) -> bool:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


class Output:
    """A pipe from a child."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self.close = pipe, pipe.close
        self._readable = select.poll()
        self._readable.register(pipe, select.POLLIN)

    def read(self, milliseconds: float) -> bytes | None:
        """What comes in this time, or else None. It is empty at the pipe's end."""
        return self._pipe.read(READ_SIZE) if self._readable.poll(milliseconds) else None


class Pipes:
    """The pipes of a child. Whatever is read from its stderr goes to `on_stderr`."""

    def __init__(self, child: Popen[bytes], on_stderr: Callable[[bytes], None]) -> None:
        assert child.stdin and child.stdout and child.stderr
        self._files = child.stdin, child.stdout, child.stderr
        self._stdin, self._stdout, self._stderr = (file.fileno() for file in self._files)
        self._on_stderr = on_stderr
        os.set_blocking(self._stdin, False)
        self._input = select.poll()
        self._input.register(self._stdin, select.POLLOUT)
        self._outputs = select.poll()
        self._outputs.register(self._stdout, select.POLLIN)
        self._outputs.register(self._stderr, select.POLLIN)
        self._only_stdout = [(self._stdout, select.POLLIN)]
        self.has_output: Callable[[int], object] = self._outputs.poll
        """True if there is something to read within so many milliseconds. It runs at each ply, so it is no method."""

    def send(self, data: bytes) -> int:
        """Write as many bytes as there is room for, and say how many. Raises BrokenPipeError."""
        try:
            return os.write(self._stdin, data)
        except BlockingIOError:
            return 0

    def receive(self, milliseconds: float) -> bytes:
        """Wait until either output has something, and return what stdout had. Raises EOFError at its end."""
        events = self._outputs.poll(milliseconds)
        if events != self._only_stdout and not self._take_stderr(events):
            return b""
        if data := os.read(self._stdout, READ_SIZE):
            return data
        raise EOFError

    def drain(self, milliseconds: float) -> None:
        """As `receive`, but what stdout has is dropped, and its end is no error."""
        try:
            self.receive(milliseconds)
        except EOFError:
            self._outputs.unregister(self._stdout)

    def wait_for_room(self, milliseconds: float) -> None:
        self._input.poll(milliseconds)

    def input_is_broken(self) -> bool:
        """Whether the child has closed its end of stdin."""
        return not self.input_is_closed and any(event != select.POLLOUT for _, event in self._input.poll(0))

    @property
    def input_is_closed(self) -> bool:
        return self._files[0].closed

    def close_input(self) -> None:
        self._files[0].close()

    def close(self) -> None:
        for file in self._files:
            file.close()

    def _take_stderr(self, events: list[tuple[int, int]]) -> bool:
        """Read stderr if it is ready, and say whether stdout is."""
        ready = [descriptor for descriptor, _ in events]
        if self._stderr in ready:
            if data := os.read(self._stderr, READ_SIZE):
                self._on_stderr(data)
            else:
                self._outputs.unregister(self._stderr)
        return self._stdout in ready


def lock(file: IO[Any], wait: bool = True, shared: bool = False) -> bool:
    """Locks a file until it is closed or its holder dies. False if another holds it, and there is to be no wait."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True


def unlock(file: IO[Any]) -> None:
    fcntl.flock(file, fcntl.LOCK_UN)


def reserve_descriptors(wanted: int) -> int:
    """Raise the limit on open files as near to `wanted` as the system allows, and return how many may be open."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, allowed = (wanted if limit == resource.RLIM_INFINITY else min(limit, wanted) for limit in limits)
    if soft < allowed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, limits[1]))
            return allowed
    return soft
