"""The arena's own standard streams and interrupts."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def prepare_streams() -> None:
    """No character fails to print, and a file or a pipe gets the same bytes on every system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if sys.platform == "win32" and not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="replace")


@contextmanager
def interruptible() -> Iterator[None]:
    """In this block, any request to end raises KeyboardInterrupt."""
    if sys.platform == "win32":
        request = signal.SIGBREAK
    else:
        request = signal.SIGTERM
    signal.signal(request, signal.default_int_handler)
    sys.unraisablehook = _keep_interrupts
    try:
        yield
    finally:
        # From here on, an interrupt would only put a traceback into Python's own clean-up.
        for number in (signal.SIGINT, request):
            signal.signal(number, signal.SIG_DFL)


def _keep_interrupts(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops an interrupt that lands in a finaliser, as it can during any import. Send it again."""
    from threading import Timer

    if unraisable.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(unraisable)
    elif sys.platform == "win32":
        Timer(0.01, signal.raise_signal, (signal.SIGBREAK,)).start()
    else:
        Timer(0.01, os.kill, (os.getpid(), signal.SIGTERM)).start()
