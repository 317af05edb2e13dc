"""An engine's process and its pipes. Every wait has a deadline, in `time.monotonic` seconds."""

import os
import select
from contextlib import suppress
from subprocess import PIPE
from time import monotonic

from .launch import Launch
from .system import ProcessGroup, describe_exit
from .transcript import RECEIVED, SENT, Transcript

READ_SIZE = 1 << 16
LONGEST_LINE = 1 << 16
# How often a silent engine is checked for having died while a child of its own holds the pipe open.
LIVENESS_CHECK_MS = 50
EXIT_GRACE_SECONDS = 0.25
MOST_READS_TO_DISCARD = 32
KILLED = "killed by the arena"


class EngineFailure(Exception):
    """The engine did not hold up its end. `reason` is what a game lost this way is recorded as."""

    reason: str


class EngineGone(EngineFailure):
    reason = "crash"


class EngineSilent(EngineFailure):
    reason = "time"


class EngineProcess:
    def __init__(self, launch: Launch, transcript: Transcript | None = None) -> None:
        self.transcript = transcript or Transcript()
        self._group = ProcessGroup(
            launch.command,
            launch.memory_bytes,
            cwd=launch.directory,
            env=launch.environment,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
        )
        leader = self._group.leader
        assert leader.stdin and leader.stdout and leader.stderr
        self._pipes = leader.stdin, leader.stdout, leader.stderr
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._stdin, False)
        self._writable = select.poll()
        self._writable.register(self._stdin, select.POLLOUT)
        self._readable = select.poll()
        self._readable.register(self._stdout, select.POLLIN)
        self._readable.register(self._stderr, select.POLLIN)
        self._only_stdout = [(self._stdout, select.POLLIN)]
        self._unfinished = b""
        self._lines: list[bytes] = []
        self._ending: str | None = None

    def write(self, data: bytes, deadline: float) -> None:
        self.transcript.add(SENT, data)
        while True:
            try:
                written = os.write(self._stdin, data)
            except BlockingIOError:
                if monotonic() >= deadline:
                    raise EngineSilent("stopped reading its input") from None
                self._writable.poll(1)
                self._take(self._readable.poll(0))
                continue
            except BrokenPipeError:
                raise EngineGone("closed its input") from None
            if written == len(data):
                return
            data = data[written:]

    def read_lines(self, deadline: float) -> bytes:
        """One or more whole lines. What has arrived when the arena wakes counts, as the delay may be the arena's."""
        while True:
            left = deadline - monotonic()
            events = self._readable.poll(LIVENESS_CHECK_MS if left > LIVENESS_CHECK_MS / 1000 else max(left * 1000, 0))
            if lines := self._take(events):
                return lines
            if not events or left <= 0:
                self._require_alive()
            if left <= 0:
                raise EngineSilent("did not answer")

    def read_line(self, deadline: float) -> str:
        """The next line, without its ending. Do not mix with `read_lines` in one exchange."""
        if not self._lines:
            overdue = monotonic() > deadline + EXIT_GRACE_SECONDS
            if overdue:
                raise EngineSilent("did not answer")
            self._lines = self.read_lines(deadline).split(b"\n")[-2::-1]
        return self._lines.pop().decode(errors="replace").strip()

    def discard_pending(self) -> None:
        if events := self._readable.poll(0):
            for _ in range(MOST_READS_TO_DISCARD):
                self._take(events)
                if not (events := self._readable.poll(0)):
                    break
        if self._unfinished or self._lines:
            self._unfinished, self._lines = b"", []

    @property
    def has_unfinished_line(self) -> bool:
        return bool(self._unfinished)

    @property
    def ended(self) -> bool:
        return self._ending is not None

    def pause(self) -> None:
        self._group.pause()

    def resume(self) -> None:
        self._group.resume()

    def close_input(self, last_words: bytes = b"") -> None:
        if last_words and not self._pipes[0].closed:
            with suppress(EngineFailure):
                self.write(last_words, monotonic())
        self._pipes[0].close()

    def wait(self, seconds: float) -> bool:
        """Whether the process ended by itself in this time."""
        return self._group.wait(seconds)

    def end(self, grace: float = 0) -> str:
        """Kill the whole process group, and say how the engine ended."""
        if self._ending is None:
            try:
                ended_by_itself = self._group.wait(grace)
            finally:
                self._group.kill()
            self._collect_last_words()
            for pipe in self._pipes:
                pipe.close()
            self._ending = describe_exit(self._group.leader.returncode) if ended_by_itself else KILLED
        return self._ending

    def _take(self, events: list[tuple[int, int]]) -> bytes:
        """Read what is ready, and return the whole lines of it that came on stdout."""
        if events != self._only_stdout:
            ready = [descriptor for descriptor, _ in events]
            if self._stderr in ready:
                self._read_stderr()
            if self._stdout not in ready:
                return b""
        data = os.read(self._stdout, READ_SIZE)
        if not data:
            raise EngineGone("closed its output")
        if self._unfinished or data[-1] != 10:
            data = self._unfinished + data
            end = data.rfind(b"\n") + 1
            data, self._unfinished = data[:end], data[end : end + LONGEST_LINE]
        if data:
            self.transcript.add(RECEIVED, data)
        return data

    def _read_stderr(self) -> None:
        if data := os.read(self._stderr, READ_SIZE):
            self.transcript.add_stderr(data)
        else:
            self._readable.unregister(self._stderr)

    def _require_alive(self) -> None:
        if self._group.wait(0) and not any(ready == self._stdout for ready, _ in self._readable.poll(0)):
            raise EngineGone("ended")
        if not self._pipes[0].closed and any(event != select.POLLOUT for _, event in self._writable.poll(0)):
            raise EngineGone("closed its input")

    def _collect_last_words(self) -> None:
        if self._unfinished:
            self.transcript.add(RECEIVED, self._unfinished[:200] + b" [no newline]")
        if any(ready == self._stderr for ready, _ in self._readable.poll(0)):
            self._read_stderr()
