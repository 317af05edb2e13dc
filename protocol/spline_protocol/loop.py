"""Connects an engine to standard input and output.

Commands run in order on the main thread. A second thread reads ahead, so that `isready`, `stop` and `quit` take
effect during a search. At a terminal it takes turns with any debugger, which reads the same lines.
"""

import os
from collections import deque
from collections.abc import Mapping, Sequence
from queue import SimpleQueue
from threading import Event, Lock, Thread, Timer
from time import sleep

from .commands import BadCommand, parse_command
from .engine import Chooser, Engine, FunctionEngine
from .messages import Command, Go, GoPerft, Info, Ok, Option, Reply, SearchCommand, Signal
from .replies import format_reply
from .session import Session
from .streams import claim_stdout, is_typed_for_the_engine, protect_stdin, read_stdin

LONGEST_LINE = 1 << 20
INTERRUPTED = 130
# A count that is cut short is worth nothing, and scripts often follow `go perft` with `quit`.
PERFT_SECONDS_AFTER_QUIT = 1
SECONDS_BETWEEN_LOOKS = 0.02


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
        self._output = claim_stdout()
        self._output_lock = Lock()
        self._session = Session(engine, self._send)
        self._inbox: SimpleQueue[Command | BadCommand] = SimpleQueue()
        # The searches that were received and have not ended, oldest first, each with its stop flag.
        self._searches: deque[tuple[SearchCommand, Event]] = deque()
        self._state_lock = Lock()
        self._searching = False
        self._waiting_for_ready = 0
        self._posted = self._handled = 0
        self._at_a_terminal = os.isatty(0)
        self._warnings: set[str] = set()
        protect_stdin(self._warn_once)

    def run(self) -> None:
        Thread(target=self._read, daemon=True).start()
        while (command := self._inbox.get()) is not Signal.QUIT:
            if isinstance(command, BadCommand):
                self._session.reject(command)
            elif isinstance(command, SearchCommand):
                self._search(command)
            else:
                self._session.handle(command)
            self._handled += 1

    def _search(self, command: SearchCommand) -> None:
        with self._state_lock:
            self._searching = True
            waiting, self._waiting_for_ready = self._waiting_for_ready, 0
        for _ in range(waiting):
            self._send(Ok.READY)
        answer = self._session.search(command, stop=self._searches[0][1])
        with self._state_lock:
            self._searching = False
            self._searches.popleft()
        self._send(answer)

    def _read(self) -> None:
        unfinished = b""
        while chunk := self._next_input():
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            unfinished = unfinished[:LONGEST_LINE]
            for line in lines:
                self._receive(line)
        self._receive(unfinished)
        for search, stop in self._searches.copy():
            if isinstance(search, Go) and search.limits.infinite:
                stop.set()
        self._post(Signal.QUIT)

    def _next_input(self) -> bytes:
        while self._at_a_terminal and self._handled < self._posted and not is_typed_for_the_engine():
            sleep(SECONDS_BETWEEN_LOOKS)
        return read_stdin()

    def _post(self, command: Command | BadCommand) -> None:
        self._posted += 1
        self._inbox.put(command)

    def _receive(self, line: bytes) -> None:
        try:
            command = parse_command(line.decode(errors="replace"))
        except BadCommand as error:
            self._post(error)
            return
        if command is Signal.STOP or command is Signal.QUIT:
            for search, stop in self._searches.copy():
                if command is Signal.QUIT and isinstance(search, GoPerft):
                    timer = Timer(PERFT_SECONDS_AFTER_QUIT, stop.set)
                    timer.daemon = True
                    timer.start()
                else:
                    stop.set()
        if isinstance(command, SearchCommand):
            self._searches.append((command, Event()))
        if command is Signal.IS_READY:
            self._answer_when_ready()
        elif command is not None and command is not Signal.STOP:
            self._post(command)

    def _answer_when_ready(self) -> None:
        """Answer `isready` after the commands before it, but without waiting for a search to end."""
        with self._state_lock:
            if self._searching:
                self._send(Ok.READY)
            elif self._searches:
                self._waiting_for_ready += 1
            else:
                self._post(Signal.IS_READY)

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            self._send(Info(string=f"warning: {warning}"))

    def _send(self, reply: Reply | str) -> None:
        text = reply if isinstance(reply, str) else format_reply(reply)
        data = f"{text}\n".encode(errors="replace")
        with self._output_lock:
            try:
                while data:
                    data = data[os.write(self._output, data) :]
            except BrokenPipeError:
                os._exit(0)
