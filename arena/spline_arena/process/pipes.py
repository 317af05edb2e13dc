"""Every system call on an engine's three pipes. None of them blocks for longer than it is told to."""

import os
import select
from collections.abc import Callable
from subprocess import Popen

READ_SIZE = 1 << 16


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


def quickest(pipes: Pipes) -> Pipes:
    """These pipes. In the referee's compiled loop, pipes.pxi takes this function's place and gives them in C."""
    return pipes
