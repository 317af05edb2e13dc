"""The three system calls of a ply. The build puts pipes.pxi in this module's place."""

import os
import select

READ_SIZE = 448


class Pipes:
    """Quick use of an engine's pipes. No method fails: whatever is amiss is left for its client to find."""

    def __init__(self, stdin: int, stdout: int, stderr: int) -> None:
        self._stdin, self._stdout = stdin, stdout
        readable = select.poll()
        readable.register(stdout, select.POLLIN)
        readable.register(stderr, select.POLLIN)
        self._poll = readable.poll
        self._only_stdout = [(stdout, select.POLLIN)]

    def is_quiet(self) -> bool:
        return not self._poll(0)

    def send(self, data: bytes) -> bool:
        """Whether it was written. Up to PIPE_BUF bytes are written whole or not at all."""
        try:
            return len(data) <= select.PIPE_BUF and os.write(self._stdin, data) > 0
        except OSError:
            return False

    def receive(self, milliseconds: int) -> bytes:
        """The start of what comes on stdout in this time, unless something comes on stderr first."""
        return os.read(self._stdout, READ_SIZE) if self._poll(milliseconds) == self._only_stdout else b""
