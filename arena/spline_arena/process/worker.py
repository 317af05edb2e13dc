"""A Python process that works for the arena, and the messages between them. Any object can be a message."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from importlib import import_module
from multiprocessing.connection import Pipe, wait
from subprocess import DEVNULL
from threading import Event, Lock, Thread
from time import sleep
from typing import Any, TypeVar

from ..support.errors import ArenaError
from .group import ProcessGroup, describe_exit

# Messages that are closer together than this share a wake-up and a commit, which cost as much as many fast games.
GATHER_SECONDS = 0.1
if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection

    _ABANDON, _ENDING_SIGNALS = signal.SIGTERM, (signal.SIGINT, signal.SIGBREAK)
else:
    from multiprocessing.connection import Connection

    _ABANDON, _ENDING_SIGNALS = signal.SIGUSR1, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# An interrupt during the worker's imports would print a traceback.
_START = f"import signal; signal.signal(2, signal.SIG_DFL); from {__name__} import _serve; _serve()"


class Abandoned(BaseException):
    """Raised in a worker whose job is no longer wanted."""


class _Signalled(SystemExit):
    pass


class Worker:
    """The arena's side. The worker calls `serve` in the named module with a `Parent`. Raises OSError."""

    def __init__(self, module: str) -> None:
        self._connection, theirs = Pipe()
        ends = [theirs]
        if sys.platform == "win32":
            # No signal can be sent there, so the worker raises one itself when this pipe is closed.
            self._wanted, wanted = Pipe()
            ends.append(wanted)
        with ExitStack() as stack:
            numbers = [stack.enter_context(end).fileno() for end in ends]
            command = [sys.executable, "-P", "-c", _START, module, *map(str, numbers)]
            self.group = ProcessGroup(command, stdin=DEVNULL, stdout=DEVNULL, pass_fds=numbers)

    def tell(self, message: object) -> None:
        # If the worker is dead, `listen` says so.
        with suppress(ConnectionError):
            self._connection.send(message)

    def listen(self) -> list[Any]:
        """The next messages. If the worker has died, the only one is an ArenaError."""
        try:
            return list(self._connection.recv())
        except (EOFError, OSError):
            self.group.kill()
            return [ArenaError(f"a worker process ended: {describe_exit(self.group.leader.returncode)}")]

    def abandon(self) -> None:
        """Raise Abandoned in it."""
        if sys.platform == "win32":
            self._wanted.close()
        else:
            self.group.leader.send_signal(_ABANDON)

    def interrupt(self) -> None:
        """Raise SystemExit in it. On Windows it ends at once, and its engines with it."""
        self.group.leader.terminate()

    def hang_up(self) -> None:
        self._connection.close()


AnyWorker = TypeVar("AnyWorker", bound=Worker)


def with_news(workers: Iterable[AnyWorker], seconds: float | None) -> list[AnyWorker]:
    """Those that have something to `listen` to. It waits for the first."""
    by_connection: dict[Any, AnyWorker] = {worker._connection: worker for worker in workers}
    return [by_connection[ready] for ready in wait(list(by_connection), seconds)]


class Parent:
    """The worker's side. A message goes at once if it follows a quiet spell, and those on its heels go together."""

    def __init__(self, connection: Connection) -> None:
        self.listen: Callable[[], Any] = connection.recv
        """The next message. Raises EOFError once the arena has hung up."""
        self.has_news: Callable[[float], bool] = connection.poll
        self._connection = connection
        self._messages: deque[object] = deque()
        self._waiting = Event()
        self._sending = Lock()
        Thread(target=self._send_in_time, daemon=True).start()

    def tell(self, message: object) -> None:
        self._messages.append(message)
        if not self._waiting.is_set():
            self._waiting.set()

    def flush(self) -> None:
        with self._sending, suppress(ConnectionError):
            if messages := [self._messages.popleft() for _ in range(len(self._messages))]:
                self._connection.send(messages)

    def may_be_abandoned(self, allowed: bool) -> None:
        signal.signal(_ABANDON, _abandon if allowed else signal.SIG_IGN)

    def _send_in_time(self) -> None:
        while self._waiting.wait():
            self._waiting.clear()
            self.flush()
            sleep(GATHER_SECONDS)


def _serve() -> None:
    """A signal unwinds the job first, and then ends this process, as it would have."""
    serve = import_module(sys.argv[1]).serve
    for number in _ENDING_SIGNALS:
        signal.signal(number, _unwind)
    # Python would print and drop a signal that lands in a finaliser. The guardian ends the engines then.
    sys.unraisablehook = lambda dropped: os._exit(1) if dropped.exc_type in (_Signalled, Abandoned) else None
    for number_of_pipe in sys.argv[3:]:
        Thread(target=_abandon_at_its_end, args=[Connection(int(number_of_pipe))], daemon=True).start()
    try:
        with suppress(EOFError, ConnectionError):
            serve(Parent(Connection(int(sys.argv[2]))))
    except _Signalled as signalled:
        signal.raise_signal(signalled.args[0])


def _abandon_at_its_end(pipe: Connection) -> None:
    wait([pipe])
    signal.raise_signal(_ABANDON)


def _unwind(number: int, _frame: object) -> None:
    for each in _ENDING_SIGNALS:
        signal.signal(each, signal.SIG_DFL)
    raise _Signalled(number)


def _abandon(_number: int, _frame: object) -> None:
    raise Abandoned
