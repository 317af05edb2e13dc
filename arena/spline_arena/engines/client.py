"""The arena's side of the dialogue with one engine."""

import re
from collections.abc import Iterator, Sequence
from time import monotonic
from typing import Self

from spline_protocol.commands import format_command
from spline_protocol.messages import (
    IS_READY,
    NEW_GAME,
    QUIT,
    READY_OK,
    UGI,
    UGI_OK,
    BestMove,
    Command,
    Id,
    Info,
    Option,
    Reply,
    SetOption,
)
from spline_protocol.replies import parse_reply
from spline_rules import Game

from ..model.faults import describe_fault
from ..model.records import Fault
from ..model.tournament import EngineSpec, Timeouts
from ..support.text import duration, printable
from .launch import EngineRefused, explain_start_failure, resolve
from .negotiation import negotiate, seed_range
from .process import EXIT_GRACE_SECONDS, KILLED, EngineFailure, EngineGone, EngineProcess, EngineSilent
from .transcript import Transcript

FLUSH_HINT = "if it did print, it must flush stdout after each line"
MOST_DECLARATIONS = 1000
# A deadline that is noticed this late means that the machine was paused, so the move gets its time again.
OVERSLEPT_SECONDS = 0.2

_PLAIN_BESTMOVE = re.compile(rb"bestmove ([!-~]+)\n").fullmatch


def encode(*commands: Command) -> bytes:
    return "".join(f"{format_command(command)}\n" for command in commands).encode()


_NEW_GAME = encode(NEW_GAME, IS_READY)


class EngineClient:
    """A started engine that is set up for a game. Raises EngineRefused if it cannot be.

    Later calls raise EngineFailure, which `fault` turns into a report.
    """

    def __init__(
        self, spec: EngineSpec, game: Game, timeouts: Timeouts | None = None, transcript: Transcript | None = None
    ) -> None:
        self.spec = spec
        self.reported_name = ""
        self.warnings: list[str] = []
        self.options: dict[str, Option] = {}
        self._startup_ms = (timeouts or Timeouts()).startup_ms
        self._launch = resolve(spec, spec.command)._replace(memory_bytes=spec.memory_bytes)
        self._settings: list[SetOption] = []
        self._game_start = self._request = b""
        self._last_move: str | None = None
        try:
            self.process = EngineProcess(self._launch, transcript)
        except OSError as error:
            raise EngineRefused(f"engine {spec.name} cannot be started: {explain_start_failure(error)}") from None
        try:
            self._handshake(game)
        except EngineFailure as failure:
            raise EngineRefused(f"engine {describe_fault(self.fault(failure, 'failed its handshake'))}") from None
        except BaseException:
            self.process.end()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.ask_to_quit()
        self.process.end(EXIT_GRACE_SECONDS if error_type is None else 0)

    def send(self, *commands: Command) -> None:
        self.process.write(encode(*commands), self._startup_deadline())

    def replies(self, deadline: float) -> Iterator[Reply]:
        """Each line that means something, for as long as the caller reads on."""
        while True:
            if reply := parse_reply(self.process.read_line(deadline)):
                yield reply

    def begin_game(self, seed: int) -> None:
        """Follow this with `wait_until_ready`; they are apart so that two engines can get ready at once."""
        self._request, self._last_move = b"", None
        self._game_start = _NEW_GAME
        if self._seeds:
            name, low, count = self._seeds
            self._game_start = encode(SetOption(name, str(low + seed % count))) + _NEW_GAME
        self.process.discard_pending()
        self.process.write(self._game_start, self._startup_deadline())

    def wait_until_ready(self) -> None:
        deadline = self._startup_deadline()
        try:
            if (lines := self.process.read_lines(deadline)) != b"readyok\n":
                next(line for line in self._lines_until(deadline, lines) if parse_reply(line) == READY_OK)
        except EngineSilent:
            raise EngineSilent(f"did not answer isready within {duration(self._startup_ms)}; {self._hint()}") from None

    def best_move(self, request: bytes, seconds: float) -> tuple[str, str | None, float]:
        """Send a `position` and a `go` in one write. Return the move, the last score and the seconds it took."""
        process = self.process
        self._request = request
        process.discard_pending()
        started = monotonic()
        deadline = started + seconds
        process.write(request, deadline)
        lines = b""
        for may_extend in (True, False):
            try:
                lines = process.read_lines(deadline)
                plain = _PLAIN_BESTMOVE(lines)
                if plain and (move := plain[1].decode()) != self._last_move:
                    score = None
                else:
                    move, score = self._find_best_move(lines, deadline)
                self._last_move = move
                return move, score, monotonic() - started
            except EngineSilent:
                if not may_extend or monotonic() - deadline < OVERSLEPT_SECONDS:
                    break
                deadline = monotonic() + seconds
        raise EngineSilent(f"gave no bestmove within {duration(round(seconds * 1000))}; {self._hint(bool(lines))}")

    def _find_best_move(self, lines: bytes, deadline: float) -> tuple[str, str | None]:
        """A repeat of the last move may be a second answer to the last `go`. It stands if `readyok` comes next."""
        scored: list[str] = []
        repeated = None
        try:
            for line in self._lines_until(deadline, first=lines):
                if "score" in line:
                    scored = [*scored[-3:], line]
                if "bestmove" in line and isinstance(reply := parse_reply(line), BestMove):
                    if repeated is not None or reply.move != self._last_move:
                        return reply.move, _last_score(scored)
                    repeated = reply.move
                    self.process.write(encode(IS_READY), deadline)
                elif repeated is not None and parse_reply(line) == READY_OK:
                    break
        except EngineFailure:
            if repeated is None:
                raise
        assert repeated is not None
        return repeated, _last_score(scored)

    def _lines_until(self, deadline: float, first: bytes) -> Iterator[str]:
        yield from _decode(first)
        while monotonic() <= deadline:
            yield from _decode(self.process.read_lines(deadline))
        raise EngineSilent

    def _hint(self, heard: bool = False) -> str:
        if self.process.has_unfinished_line:
            return "its last output does not end in a newline"
        return f"no line that it printed begins with that word; {FLUSH_HINT}" if heard else FLUSH_HINT

    def fault(self, failure: EngineFailure | str, context: str = "") -> Fault:
        """Report on a failure, which also ends the process, or on some other misdeed, which leaves it running."""
        cause, ending = str(failure), None
        if isinstance(failure, EngineGone):
            ending = self.process.end(EXIT_GRACE_SECONDS)
            cause = f"crashed: it {failure if ending == KILLED else 'ended without being asked to'}"
            if self.spec.memory_bytes:
                cause += f"; its memory is capped at {self.spec.memory_bytes / 2**20:g} MB"
        elif isinstance(failure, EngineFailure):
            ending = self.process.end()
        script = encode(UGI, *self._settings) + self._game_start + self._request
        return Fault(
            engine=self.spec.name,
            cause=printable(f"{context}: {cause}" if context else cause),
            exit=ending,
            stderr=self.process.transcript.stderr(),
            dialogue=self.process.transcript.dialogue(),
            reproduce=printable(self._launch.shell_line(_decode(script))),
        )

    def ask_to_quit(self) -> None:
        self.process.close_input(encode(QUIT))

    def _handshake(self, game: Game) -> None:
        self.send(UGI)
        try:
            for reply in self.replies(self._startup_deadline()):
                if reply == UGI_OK:
                    break
                self._note(reply)
        except EngineSilent:
            raise EngineSilent(f"no ugiok within {duration(self._startup_ms)}; {self._hint()}") from None
        self._settings = negotiate(self.spec, self.options, game)
        self._seeds = seed_range(self.spec, self.options)
        self.send(*self._settings, IS_READY)
        self.wait_until_ready()

    def _note(self, reply: Reply) -> None:
        if len(self.options) + len(self.warnings) >= MOST_DECLARATIONS:
            return
        match reply:
            case Id("name", name):
                self.reported_name = printable(name[:200])
            case Option():
                self.options[reply.name.lower()] = reply
            case Info(string=str(text)) if text.startswith("warning: "):
                self.warnings.append(printable(text.removeprefix("warning: ")[:500]))

    def _startup_deadline(self) -> float:
        return monotonic() + self._startup_ms / 1000


def _decode(lines: bytes) -> list[str]:
    return lines.decode(errors="replace").split("\n")[:-1]


def _last_score(lines: Sequence[str]) -> str | None:
    for line in reversed(lines):
        if isinstance(reply := parse_reply(line), Info) and reply.score:
            return str(reply.score)
    return None
