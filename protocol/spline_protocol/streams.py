"""Keeps standard input and output for the protocol, out of reach of an author's `print` and debugger."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress

TERMINAL = "CONIN$" if sys.platform == "win32" else "/dev/tty"
HOW_TO_DEBUG = "to debug the engine, start it by hand in a terminal, or call spline_protocol.think"


def claim_stdout() -> int:
    """Return the protocol's output. Whatever else is printed, even from C, goes to standard error."""
    protocol = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return protocol


def protect_stdin(warn: Callable[[str], None]) -> None:
    """See that a debugger, which reads `sys.stdin`, never takes a piped command for its own.

    It reads the terminal if standard error is one. Otherwise a breakpoint is skipped, with a warning.
    """
    if os.isatty(0):
        return
    if os.isatty(2):
        with suppress(OSError):
            sys.stdin = open(TERMINAL)  # noqa: SIM115
            return

    def skip_breakpoint(*_: object, **__: object) -> None:
        caller = sys._getframe(1)
        place = f"line {caller.f_lineno} of {os.path.basename(caller.f_code.co_filename)}"
        warn(f"the breakpoint() on {place} was skipped; {HOW_TO_DEBUG}")

    class NobodyThere(io.StringIO):
        def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
            warn(f"it waits for a person to type, as pdb and input() do; {HOW_TO_DEBUG}")
            return ""

    sys.stdin = NobodyThere()
    # An IDE has a hook of its own, which needs no terminal.
    if sys.breakpointhook is sys.__breakpointhook__ and not os.environ.get("PYTHONBREAKPOINT"):
        sys.breakpointhook = skip_breakpoint


def is_typed_for_the_engine() -> bool:
    """Whether a line waits at the terminal, and no debugger could be asking for it. Every debugger imports bdb."""
    import select

    return sys.platform != "win32" and bool(select.select([0], [], [], 0)[0]) and "bdb" not in sys.modules


def read_stdin() -> bytes:
    # A raw read, because a daemon thread that holds sys.stdin's lock aborts the interpreter's exit.
    try:
        return os.read(0, 65536)
    except OSError:
        return b""
