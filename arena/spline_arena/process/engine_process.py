"""An engine's process and its lines. Every wait has a deadline, in `time.perf_counter` seconds.

Before Python 3.13, `time.monotonic` moves in steps of 16 ms on Windows.
"""

from contextlib import suppress
from subprocess import PIPE
from time import perf_counter
from typing import NamedTuple

from ..support.text import megabytes
from .capped import CappedGroup
from .core_waits import CoreWaits
from .launch import Launch
from .pipes import Pipes
from .transcript import RECEIVED, SENT, Transcript
from .usage import CpuMeter

LONGEST_LINE = 1 << 16
# A look at an engine that has not answered finds whether it lives, and how long it has waited for a core.
SECONDS_TO_FIRST_LOOK, SECONDS_BETWEEN_LOOKS = 0.005, 0.05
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


class Begun(NamedTuple):
    """An exchange that the caller has opened through the `pipes` itself: when, how much it wrote, and what it read."""

    asked_at: float
    written: int
    heard: bytes


class EngineProcess:
    """A running engine and its pipes.

    An exchange begins with `ask`. Time for which the arena is stopped moves its deadlines, and is not counted. Time
    for which other programs keep the engine from a core moves them too, but is counted.
    """

    def __init__(self, launch: Launch, transcript: Transcript | None = None) -> None:
        self.transcript = transcript or Transcript()
        self.group = CappedGroup(launch, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self.cpu = CpuMeter(self.group.leader.pid)
        self.ended = False
        self._waits: CoreWaits | None = None
        """Those of this exchange, once it has lasted until the first look."""
        self.pipes = Pipes(self.group.leader, self._take_stderr)
        self._unfinished = b""
        self._lines: list[str] = []
        """Those that have come and are still to be read, the last first."""
        self._ending = KILLED
        self._output_cap = self.group.caps.output_bytes
        self._printed = self._stops = 0
        self._stopped_seconds = 0.0
        self._asked_at = self._awake_at = self.deadline = self._next_look = perf_counter()
        """The engine has taken from `_asked_at` to `_awake_at`, which is the time of the last read."""

    def ask(self, data: bytes, seconds: float) -> None:
        """Write, and set the `deadline` for the answer."""
        self._begin(perf_counter(), seconds)
        self.write(data)

    def take_over(self, request: bytes, seconds: float, begun: Begun) -> None:
        """Go on with an exchange, as if `ask` had begun it."""
        self._begin(begun.asked_at, seconds)
        self.write(request, begun.written)
        self._wake()
        self._keep(self._whole_lines(begun.heard))

    def write(self, data: bytes, written: int = 0) -> None:
        """Send the bytes that are not yet written, and end any pause."""
        self.transcript.add((SENT, data))
        while written < len(data):
            try:
                written += self.pipes.send(data[written:])
            except BrokenPipeError:
                raise EngineGone("closed its input") from None
            self.group.resume()
            if written < len(data):
                self.pipes.wait_for_room(1)
                self._receive(0)
                if self._seconds_left(self.deadline) <= 0:
                    raise EngineSilent("stopped reading its input")

    def read_line(self, deadline: float) -> str:
        """The next line, without its ending."""
        if not self._lines:
            self._wake()
        while not self._lines:
            seconds = min(self._next_look, deadline) - self._awake_at
            self._keep(self._receive(seconds if seconds > 0 else self._look(deadline)))
        return self._lines.pop().strip()

    def seconds_taken(self) -> float:
        return self._awake_at - self._asked_at

    def seconds_lost(self) -> float:
        """How much of the time taken was the doing of other programs."""
        if self._waits is None:
            return min(max(self.seconds_taken() - SECONDS_TO_FIRST_LOOK, 0), SHORTEST_STOP_SECONDS)
        return self._waits.measure()

    def cpu_ms_taken(self) -> int | None:
        """The CPU time of this exchange, from the first look on."""
        return self._waits.cpu_ms() if self._waits else None

    def take_pending(self) -> list[str]:
        """The lines that nobody has read. The start of an unfinished one is dropped."""
        pending = self._lines[::-1]
        for _ in range(MOST_PENDING_READS):
            if not self.pipes.has_output(0):
                break
            pending += self._receive(0).splitlines()
        self._unfinished, self._lines = b"", []
        return pending

    @property
    def has_unfinished_line(self) -> bool:
        return bool(self._unfinished)

    @property
    def has_unread_output(self) -> bool:
        return bool(self._unfinished or self._lines)

    def close_input(self, last_words: bytes = b"") -> None:
        if last_words and not self.pipes.input_is_closed:
            with suppress(EngineFailure):
                self.ask(last_words, 0)
        self.pipes.close_input()
        self.group.resume()

    def wait(self, seconds: float) -> bool:
        """Whether the process ended by itself in this time."""
        return self.group.wait(seconds)

    def end(self, grace: float = 0) -> str:
        """Kill the whole process group, and say how the engine ended."""
        if not self.ended:
            self._output_cap = None
            try:
                self.cpu.microseconds()
                ended_by_itself = self._wait_while_reading(grace) and not self.group.breach
            finally:
                self.group.kill()
                if self._unfinished:
                    self.transcript.add((RECEIVED, self._unfinished[:200] + b" [no newline]"))
                self.pipes.drain(0)
                self.pipes.close()
                self.ended = True
            if ended_by_itself:
                self._ending = self.group.ending()
        return self._ending

    def _begin(self, asked_at: float, seconds: float) -> None:
        self._printed = self._stops = 0
        self._waits = None
        self._asked_at = self._awake_at = asked_at
        self.deadline, self._next_look = asked_at + seconds, asked_at + SECONDS_TO_FIRST_LOOK

    def _keep(self, lines: str) -> None:
        self._lines = lines.split("\n")[-2::-1]

    def _receive(self, seconds: float) -> str:
        """Wait for output, and return the whole lines that it completes."""
        try:
            data = self.pipes.receive(seconds * 1000)
        except EOFError:
            raise EngineGone("closed its output") from None
        finally:
            self._wake()
        return self._whole_lines(data)

    def _whole_lines(self, data: bytes) -> str:
        self._count(data)
        if self._unfinished or data[-1:] != b"\n":
            data = self._unfinished + data
            end = data.rfind(b"\n") + 1
            data, self._unfinished = data[:end], data[end : end + LONGEST_LINE]
        if data:
            self.transcript.add((RECEIVED, data))
        return data.decode(errors="replace")

    def _wake(self) -> None:
        now = perf_counter()
        if now - self._awake_at > SHORTEST_STOP_SECONDS and self._stops < MOST_STOPS_FORGIVEN:
            self._stopped_seconds = now - self._awake_at + (self._stopped_seconds if self._stops else 0)
            self._asked_at += now - self._awake_at
            self._stops += 1
        self._awake_at = now

    def _look(self, deadline: float) -> float:
        """Raise if the engine is gone or out of time, and else return how long to wait for it next.

        What has arrived when the arena wakes is still read, as the delay may be the arena's.
        """
        left = self._seconds_left(deadline)
        is_silent = not self.pipes.has_output(0)
        if is_silent:
            self._require_alive()
        if left <= (0 if is_silent else -SECONDS_BETWEEN_LOOKS):
            raise EngineSilent("did not answer")
        return max(min(left, self._next_look - self._awake_at), 0)

    def _seconds_left(self, deadline: float) -> float:
        if self._stops:
            deadline += self._stopped_seconds + SECONDS_TO_RECOVER
        if self._waits is None:
            self._waits = CoreWaits(self.group.leader.pid, self.cpu, self.seconds_lost())
        elif self._awake_at >= min(self._next_look, deadline + self._waits.seconds):
            self._waits.measure()
        if self._awake_at >= self._next_look:
            self._next_look = self._awake_at + SECONDS_BETWEEN_LOOKS
        return deadline + self._waits.seconds - self._awake_at

    def _take_stderr(self, data: bytes) -> None:
        self.transcript.add_stderr(data)
        self._count(data)

    def _count(self, output: bytes) -> None:
        self._printed += len(output)
        if self._output_cap and self._printed > self._output_cap:
            raise EngineOverCap(f"passed its cap of {megabytes(self._output_cap)} of output for one answer")

    def _require_alive(self) -> None:
        """A child of its own may hold the pipes open after it has died."""
        if self.group.wait(0) and not self.pipes.has_output(0):
            raise EngineGone("ended")
        if self.pipes.input_is_broken() and not self.pipes.has_output(0):
            raise EngineGone("closed its input")

    def _wait_while_reading(self, seconds: float) -> bool:
        """An engine that prints as it exits must not block on a full pipe."""
        deadline = perf_counter() + seconds
        while not self.group.wait(0):
            if perf_counter() >= deadline:
                return False
            self.pipes.drain(2)
        return True
