"""An engine's process and its pipes. Every wait has a deadline, in `time.monotonic` seconds."""

import os
import select
from contextlib import suppress
from subprocess import PIPE
from time import monotonic

from ..support.text import megabytes
from .capped import CappedGroup
from .launch import Launch
from .transcript import RECEIVED, SENT, Transcript
from .usage import CpuMeter

READ_SIZE = 1 << 16
LONGEST_LINE = 1 << 16
# How often a silent engine is checked for having died while a child of its own holds the pipe open.
LIVENESS_CHECK_MS = 50
# So a longer gap between two looks means that the arena was stopped, and most likely the engine with it.
SHORTEST_STOP_SECONDS = 0.15
# Processes are not all continued at the same instant.
SECONDS_TO_RECOVER = 0.5
MOST_STOPS_FORGIVEN = 20
EXIT_GRACE_SECONDS = 0.25
MOST_PENDING_READS = 32
KILLED = "killed by the arena"


class EngineFailure(Exception):
    """The engine did not hold up its end. `reason` is what a game lost this way is recorded as."""

    reason: str


class EngineGone(EngineFailure):
    reason = "crash"


class EngineOverCap(EngineGone):
    pass


class EngineSilent(EngineFailure):
    reason = "time"


class EngineProcess:
    """A running engine and its pipes.

    An exchange begins with `ask`. Time for which the arena is stopped moves its deadlines, and is not counted.
    """

    def __init__(self, launch: Launch, transcript: Transcript | None = None) -> None:
        self.transcript = transcript or Transcript()
        self.group = CappedGroup(launch, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self.cpu = CpuMeter(self.group.leader.pid)
        leader = self.group.leader
        assert leader.stdin and leader.stdout and leader.stderr
        self._pipes = leader.stdin, leader.stdout, leader.stderr
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self.descriptors = self._stdin, self._stdout, self._stderr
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
        self._output_cap = self.group.caps.output_bytes
        self._printed = self._stops = 0
        self._stopped_seconds = 0.0
        self._asked_at = self._awake_at = self.deadline = monotonic()
        """The engine has taken from `_asked_at` to `_awake_at`, which is the time of the last read."""

    def ask(self, data: bytes, seconds: float) -> None:
        """Write, and set the `deadline` for the answer."""
        self._printed = self._stops = 0
        self._asked_at = self._awake_at = now = monotonic()
        self.deadline = now + seconds
        self.write(data)

    def take_over(self, request: bytes, seconds: float, asked_at: float, heard: bytes) -> None:
        """Go on with an exchange, as if `ask` had sent this request at that time and `heard` had been read."""
        self._printed = self._stops = 0
        self._asked_at = self._awake_at = asked_at
        self.deadline = asked_at + seconds
        self.transcript.add((SENT, request))
        self._wake()
        if heard:
            self._keep(self._whole_lines(heard))

    def seconds_taken(self) -> float:
        return self._awake_at - self._asked_at

    def write(self, data: bytes) -> None:
        """Send bytes to the engine, and end any pause."""
        self.transcript.add((SENT, data))
        while True:
            try:
                written = os.write(self._stdin, data)
            except BlockingIOError:
                written = 0
            except BrokenPipeError:
                raise EngineGone("closed its input") from None
            if self.group.paused:
                self.group.resume()
            if written == len(data):
                return
            data = data[written:]
            self._writable.poll(1)
            self._take(self._readable.poll(0))
            self._wake()
            if self._seconds_until(self.deadline) <= 0:
                raise EngineSilent("stopped reading its input")

    def _read_lines(self, deadline: float) -> bytes:
        """One or more whole lines. What has arrived when the arena wakes counts, as the delay may be the arena's."""
        while True:
            left_ms = self._seconds_until(deadline) * 1000
            events = self._readable.poll(LIVENESS_CHECK_MS if left_ms > LIVENESS_CHECK_MS else max(left_ms, 0))
            self._wake()
            if lines := self._take(events):
                return lines
            overdue = left_ms <= 0 and self._seconds_until(deadline) <= 0
            if overdue or not events:
                self._require_alive()
            if overdue:
                raise EngineSilent("did not answer")

    def read_line(self, deadline: float) -> str:
        """The next line, without its ending."""
        if not self._lines:
            self._wake()
            if self._seconds_until(deadline) < -LIVENESS_CHECK_MS / 1000:
                raise EngineSilent("did not answer")  # However much else it prints.
            self._keep(self._read_lines(deadline))
        return self._lines.pop().decode(errors="replace").strip()

    def _keep(self, lines: bytes) -> None:
        self._lines = lines.split(b"\n")[-2::-1]

    def take_pending(self) -> list[bytes]:
        """The lines that nobody has read. The start of an unfinished one is dropped."""
        events = self._readable.poll(0)
        if not (events or self._lines or self._unfinished):
            return self._lines
        pending = self._lines[::-1]
        for _ in range(MOST_PENDING_READS):
            if not events:
                break
            pending += self._take(events).splitlines()
            events = self._readable.poll(0)
        self._unfinished, self._lines = b"", []
        return pending

    @property
    def has_unfinished_line(self) -> bool:
        return bool(self._unfinished)

    @property
    def has_unread_output(self) -> bool:
        return bool(self._unfinished or self._lines)

    @property
    def ended(self) -> bool:
        return self._ending is not None

    def close_input(self, last_words: bytes = b"") -> None:
        if last_words and not self._pipes[0].closed:
            with suppress(EngineFailure):
                self.ask(last_words, 0)
        self._pipes[0].close()
        self.group.resume()

    def wait(self, seconds: float) -> bool:
        """Whether the process ended by itself in this time."""
        return self.group.wait(seconds)

    def end(self, grace: float = 0) -> str:
        """Kill the whole process group, and say how the engine ended."""
        if self._ending is None:
            try:
                self.cpu.microseconds()
                ended_by_itself = self._wait_while_reading(grace) and not self.group.breach
            finally:
                self.group.kill()
                self._collect_last_words()
                for pipe in self._pipes:
                    pipe.close()
                self._ending = KILLED
            if ended_by_itself:
                self._ending = self.group.ending()
        return self._ending

    def _wake(self) -> None:
        now = monotonic()
        if now - self._awake_at > SHORTEST_STOP_SECONDS and self._stops < MOST_STOPS_FORGIVEN:
            self._stopped_seconds = now - self._awake_at + (self._stopped_seconds if self._stops else 0)
            self._asked_at += now - self._awake_at
            self._stops += 1
        self._awake_at = now

    def _seconds_until(self, deadline: float) -> float:
        if self._stops:
            deadline += self._stopped_seconds + SECONDS_TO_RECOVER
        return deadline - self._awake_at

    def _take(self, events: list[tuple[int, int]]) -> bytes:
        """Read what is ready, and return the whole lines of it that came on stdout."""
        if events != self._only_stdout:
            ready = [descriptor for descriptor, _ in events]
            if self._stderr in ready:
                self._count(self._read_stderr())
            if self._stdout not in ready:
                return b""
        return self._whole_lines(os.read(self._stdout, READ_SIZE))

    def _whole_lines(self, data: bytes) -> bytes:
        if not data:
            raise EngineGone("closed its output")
        if self._output_cap:
            self._count(data)
        if self._unfinished or data[-1] != 10:
            data = self._unfinished + data
            end = data.rfind(b"\n") + 1
            data, self._unfinished = data[:end], data[end : end + LONGEST_LINE]
        if data:
            self.transcript.add((RECEIVED, data))
        return data

    def _count(self, output: bytes) -> None:
        self._printed += len(output)
        if self._output_cap and self._printed > self._output_cap:
            raise EngineOverCap(f"passed its cap of {megabytes(self._output_cap)} of output for one answer")

    def _read_stderr(self) -> bytes:
        if data := os.read(self._stderr, READ_SIZE):
            self.transcript.add_stderr(data)
        else:
            self._readable.unregister(self._stderr)
        return data

    def _require_alive(self) -> None:
        if self.group.wait(0) and not any(ready == self._stdout for ready, _ in self._readable.poll(0)):
            raise EngineGone("ended")
        if not self._pipes[0].closed and any(event != select.POLLOUT for _, event in self._writable.poll(0)):
            raise EngineGone("closed its input")

    def _wait_while_reading(self, seconds: float) -> bool:
        """An engine that prints as it exits must not block on a full pipe."""
        deadline = monotonic() + seconds
        while not self.group.wait(0):
            if monotonic() >= deadline:
                return False
            for descriptor, _ in self._readable.poll(2):
                if descriptor == self._stderr:
                    self._read_stderr()
                elif not os.read(descriptor, READ_SIZE):
                    self._readable.unregister(descriptor)
        return True

    def _collect_last_words(self) -> None:
        if self._unfinished:
            self.transcript.add((RECEIVED, self._unfinished[:200] + b" [no newline]"))
        if any(ready == self._stderr for ready, _ in self._readable.poll(0)):
            self._read_stderr()
