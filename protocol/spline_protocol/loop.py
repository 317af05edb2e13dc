"""Connects an engine to standard input and output.

Commands run in order on the main thread. A second thread reads ahead, so that `isready`, `stop` and `quit` take
effect during a search.
"""

import os
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from queue import SimpleQueue
from threading import Event, Lock, Thread, Timer

from .commands import BadCommand, parse_command
from .engine import Chooser, Engine, FunctionEngine
from .messages import IS_READY, QUIT, READY_OK, STOP, Command, Go, GoPerft, Option, Reply, SearchCommand
from .replies import format_reply
from .session import Session

LONGEST_LINE = 1 << 20
INTERRUPTED = 130
# A count that is cut short is worth nothing, and scripts often follow `go perft` with `quit`.
PERFT_SECONDS_AFTER_QUIT = 1


def run(
    choose: Chooser,
    *,
    name: str = Engine.name,
    author: str = Engine.author,
    games: Mapping[str, Sequence[int]] = Engine.games,
    options: Sequence[Option] = (),
) -> None:
    """Play with one function, from a position and a search to a move, until `quit` or the end of input."""
    engine = FunctionEngine(choose)
    engine.name, engine.author, engine.games, engine.options = name, author, games, options
    serve(engine)


def serve(engine: Engine) -> None:
    """Speak the protocol for an engine until `quit` or the end of input. From here on, `print` goes to stderr."""
    try:
        _Loop(engine).run()
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None


class _Loop:
    def __init__(self, engine: Engine) -> None:
        self._output = _claim_stdout()
        self._output_lock = Lock()
        self._session = Session(engine, self._send)
        self._inbox: SimpleQueue[Command | BadCommand] = SimpleQueue()
        # The searches that were received and have not ended, oldest first, each with its stop flag.
        self._searches: deque[tuple[SearchCommand, Event]] = deque()
        self._state_lock = Lock()
        self._searching = False
        self._waiting_for_ready = 0

    def run(self) -> None:
        Thread(target=self._read, daemon=True).start()
        while (command := self._inbox.get()) is not QUIT:
            if isinstance(command, BadCommand):
                self._session.reject(command)
            elif isinstance(command, SearchCommand):
                self._search(command)
            else:
                self._session.handle(command)

    def _search(self, command: SearchCommand) -> None:
        with self._state_lock:
            self._searching = True
            waiting, self._waiting_for_ready = self._waiting_for_ready, 0
        for _ in range(waiting):
            self._send(READY_OK)
        answer = self._session.search(command, stop=self._searches[0][1])
        with self._state_lock:
            self._searching = False
            self._searches.popleft()
        self._send(answer)

    def _read(self) -> None:
        unfinished = b""
        while chunk := _read_stdin():
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            unfinished = unfinished[:LONGEST_LINE]
            for line in lines:
                self._receive(line)
        self._receive(unfinished)
        for search, stop in self._searches.copy():
            if isinstance(search, Go) and search.limits.infinite:
                stop.set()
        self._inbox.put(QUIT)

    def _receive(self, line: bytes) -> None:
        try:
            command = parse_command(line.decode(errors="replace"))
        except BadCommand as error:
            self._inbox.put(error)
            return
        if command is STOP or command is QUIT:
            for search, stop in self._searches.copy():
                if command is QUIT and isinstance(search, GoPerft):
                    timer = Timer(PERFT_SECONDS_AFTER_QUIT, stop.set)
                    timer.daemon = True
                    timer.start()
                else:
                    stop.set()
        if isinstance(command, SearchCommand):
            self._searches.append((command, Event()))
        if command is IS_READY:
            self._answer_when_ready()
        elif command is not None and command is not STOP:
            self._inbox.put(command)

    def _answer_when_ready(self) -> None:
        """`readyok` waits for the commands before it, but never for a search to end."""
        with self._state_lock:
            if self._searching:
                self._send(READY_OK)
            elif self._searches:
                self._waiting_for_ready += 1
            else:
                self._inbox.put(IS_READY)

    def _send(self, reply: Reply | str) -> None:
        text = reply if isinstance(reply, str) else format_reply(reply)
        data = f"{text}\n".encode(errors="replace")
        with self._output_lock:
            try:
                while data:
                    data = data[os.write(self._output, data) :]
            except BrokenPipeError:
                os._exit(0)


def _read_stdin() -> bytes:
    # A raw read, because a daemon thread that holds sys.stdin's lock aborts the interpreter's exit.
    try:
        return os.read(0, 65536)
    except OSError:
        return b""


def _claim_stdout() -> int:
    """Keep standard output for the protocol, and send whatever else is printed, even from C, to standard error."""
    protocol = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return protocol
