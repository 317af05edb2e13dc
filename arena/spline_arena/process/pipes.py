"""Every system call on an engine's three pipes. None of them blocks for longer than it is told to."""

import sys

if sys.platform == "win32":
    from .windows import Output, Pipes
else:
    from .posix import Output, Pipes

__all__ = ["Output", "Pipes", "quickest"]


def quickest(pipes: Pipes) -> Pipes:
    """These pipes. In the referee's compiled loop, pipes.pxi takes this function's place and gives them in C."""
    return pipes
