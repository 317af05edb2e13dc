"""The arena's side of the dialogue with one engine."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from time import monotonic
from typing import Self, TypeVar

from spline_protocol.commands import format_command
from spline_protocol.messages import (
    IS_READY,
    NEW_GAME,
    QUIT,
    READY_OK,
    STOP,
    UGI,
    UGI_OK,
    BestMove,
    Command,
    Go,
    GoSolve,
    Id,
    Info,
    Limits,
    Option,
    Reply,
    SetPosition,
    Solved,
)
from spline_protocol.replies import parse_reply
from spline_rules import Game, Position, RulesError

from ..model.faults import describe_fault
from ..model.records import Fault
from ..model.tournament import EngineSpec, Timeouts
from ..support.errors import ArenaError, BadInput
from ..support.text import duration, printable, shorten
from .launch import EngineRefused, explain_start_failure, resolve
from .negotiation import EngineSettings
from .process import EXIT_GRACE_SECONDS, KILLED, EngineFailure, EngineGone, EngineProcess, EngineSilent
from .thought import InfoLines, Thought
from .transcript import Transcript

FLUSH_HINT = "if it did print, it must flush stdout after each line"
MOST_DECLARATIONS = 1000
# A deadline that is noticed this late means that the machine was paused, so the move gets its time again.
OVERSLEPT_SECONDS = 0.2

_PLAIN_BESTMOVE = re.compile(rb"bestmove ([!-~]+)\n").fullmatch

OnInfo = Callable[[Info], None]
Answer = TypeVar("Answer", BestMove, Solved)


class EngineError(ArenaError):
    """An engine crashed, fell silent or broke the rules. `reason` is what a game lost this way is recorded as."""

    def __init__(self, reason: str, fault: Fault) -> None:
        super().__init__(reason, fault)
        self.reason, self.fault = reason, fault

    def __str__(self) -> str:
        return describe_fault(self.fault)


def encode(*commands: Command) -> bytes:
    return "".join(f"{format_command(command)}\n" for command in commands).encode()


def explain_illegal(move: str, error: RulesError) -> str:
    if not move:
        return "sent bestmove with no move"
    return f"played the illegal move {shorten(move, 40)}: {shorten(str(error), 160)}"


_NEW_GAME = encode(NEW_GAME, IS_READY)


class EngineClient:
    """A started engine that is set up for a game. Raises EngineRefused if it cannot be.

    Later calls raise EngineError. After a crash or a silence the process is ended; after an illegal move it runs on.
    """

    def __init__(
        self, spec: EngineSpec, game: Game, timeouts: Timeouts | None = None, transcript: Transcript | None = None
    ) -> None:
        self.spec = spec
        self.game = game
        self.reported_name = ""
        self.warnings: list[str] = []
        """What the engine has sent as `info string warning:`, each text once."""
        self.options: dict[str, Option] = {}
        self._timeouts = timeouts or Timeouts()
        self._launch = resolve(spec, spec.command)._replace(memory_bytes=spec.memory_bytes)
        self._setup = self._game_start = self._request = b""
        self._last_move: str | None = None
        self._searching = False
        try:
            self.process = EngineProcess(self._launch, transcript)
        except OSError as error:
            raise EngineRefused(f"engine {spec.name} cannot be started: {explain_start_failure(error)}") from None
        try:
            self._handshake()
        except EngineFailure as failure:
            raise EngineRefused(f"engine {describe_fault(self.fault(failure, 'failed its handshake'))}") from None
        except BaseException:
            self.process.end()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.close(politely=error_type is None)

    def close(self, politely: bool = True) -> None:
        if politely:
            self.ask_to_quit()
        self.process.end(EXIT_GRACE_SECONDS if politely else 0)

    def ask_to_quit(self) -> None:
        self.process.close_input(encode(QUIT))

    def configure(self, options: Mapping[str, str]) -> None:
        """Set these options, between games. Those that are not named go back to the entry's, or to their defaults.

        Raises EngineRefused, with nothing changed, if the engine's declarations do not allow one.
        """
        if changes := self._settings.change(options):
            self._setup = encode(*self._settings.in_force.values())
            self._begin(encode(*changes, IS_READY))
            self.wait_until_ready()

    def new_game(self, seed: int) -> None:
        """From here on, a seeded engine's play depends on this seed alone."""
        self.begin_game(seed)
        self.wait_until_ready()

    def begin_game(self, seed: int) -> None:
        """The first half of `new_game`. With `wait_until_ready` apart, two engines can get ready at once."""
        seeding = self._settings.seed(seed)
        self._game_start = encode(seeding) + _NEW_GAME if seeding else _NEW_GAME
        self._request, self._last_move = b"", None
        self._begin(self._game_start)

    def wait_until_ready(self) -> None:
        try:
            self._read_readyok()
        except EngineFailure as failure:
            raise self.error(failure) from None

    def think(
        self,
        moves: Sequence[str],
        limits: Limits,
        seconds: float | None,
        *,
        fen: str | None = None,
        on_info: OnInfo | None = None,
    ) -> Thought:
        """The engine's move after `moves`. Raises BadInput if they are illegal, or end the game.

        With no `seconds` the search may take any time, so long as it is never silent for `timeouts.move`.
        """
        position = self._unfinished_position(moves, fen)
        answer, info, taken = self._ask(SetPosition(tuple(moves), fen), Go(limits), BestMove, seconds, on_info)
        self._after(position, answer.move)
        return Thought(self.game.spelling(answer.move), info.score, info.depth, info.nodes, info.pv, taken)

    def solve(
        self,
        moves: Sequence[str],
        movetime: int | None = None,
        *,
        distance: bool = False,
        fen: str | None = None,
        on_info: OnInfo | None = None,
    ) -> tuple[Solved, Info]:
        """The answer to `go solve`, and the line that gave the score. It must never be silent for `timeouts.move`."""
        position = self._unfinished_position(moves, fen)
        answer, info, _ = self._ask(SetPosition(tuple(moves), fen), GoSolve(movetime, distance), Solved, None, on_info)
        if answer.move:
            self._after(position, answer.move)
        return answer, info

    def play(self, position: Position, request: bytes, seconds: float) -> tuple[str, Position, Info | None, float]:
        """`think` for the referee, who has the position at hand and writes `position` and `go` itself.

        Return the move, the position after it, the line that gave the score, and the seconds taken.
        """
        try:
            move, info, taken = self._best_move(request, seconds)
        except EngineFailure as failure:
            raise self.error(failure) from None
        after = self._after(position, move)
        return self.game.spelling(move), after, info, taken

    def error(self, failure: EngineFailure | str) -> EngineError:
        """The error for a failure, or for a misdeed that the caller has put in words."""
        return EngineError(failure.reason if isinstance(failure, EngineFailure) else "illegal", self.fault(failure))

    def send(self, *commands: Command) -> None:
        self.process.write(encode(*commands), self._startup_deadline())

    def replies(self, deadline: float) -> Iterator[Reply]:
        """Each line that means something, for as long as the caller reads on."""
        while True:
            if reply := parse_reply(self.process.read_line(deadline)):
                yield reply

    def best_move(self, request: bytes, seconds: float) -> tuple[str, str | None, float]:
        move, info, taken = self._best_move(request, seconds)
        return move, str(info.score) if info and info.score else None, taken

    def _unfinished_position(self, moves: Sequence[str], fen: str | None) -> Position:
        try:
            position = (self.game.start() if fen is None else self.game.from_fen(fen)).after(moves)
        except RulesError as error:
            raise BadInput(str(error)) from None
        if position.outcome:
            raise BadInput("the game is already over")
        return position

    def _after(self, position: Position, move: str) -> Position:
        try:
            return self.game.play(position, move)
        except RulesError as error:
            raise self.error(explain_illegal(move, error)) from None

    def _begin(self, lines: bytes) -> None:
        """Open an exchange, with nothing left over from the last."""
        if self.process.ended:
            raise ArenaError(f"engine {self.spec.name} is no longer running")
        try:
            if self._searching:
                self.send(STOP)
                next(reply for reply in self.replies(self._startup_deadline()) if isinstance(reply, BestMove | Solved))
                self._searching = False
            self.process.discard_pending()
            self.process.write(lines, self._startup_deadline())
        except EngineFailure as failure:
            raise self.error(failure) from None

    def _ask(
        self, where: SetPosition, go: Go | GoSolve, awaited: type[Answer], seconds: float | None, on_info: OnInfo | None
    ) -> tuple[Answer, Info, float]:
        self._request = encode(where, go)
        started, said = monotonic(), InfoLines()
        self._begin(self._request)
        # If the caller is interrupted, this stays set, and the next exchange stops the search first.
        self._searching = True
        allowed = self._timeouts.move_ms / 1000 if seconds is None else seconds
        try:
            while True:
                line = self.process.read_line((monotonic() if seconds is None else started) + allowed)
                reply = parse_reply(line)
                if isinstance(reply, awaited):
                    self._searching = False
                    return reply, said.best() or Info(), monotonic() - started
                if isinstance(reply, Info):
                    said.add(line)
                    self._note(reply)
                    if on_info:
                        on_info(reply)
        except EngineSilent:
            word = "bestmove" if awaited is BestMove else "answer to go solve"
            raise self.error(
                EngineSilent(f"gave no {word} within {duration(allowed * 1000)}; {self._hint()}")
            ) from None
        except EngineFailure as failure:
            raise self.error(failure) from None

    def _read_readyok(self) -> None:
        deadline = self._startup_deadline()
        try:
            if (lines := self.process.read_lines(deadline)) != b"readyok\n":
                next(line for line in self._lines_until(deadline, lines) if parse_reply(line) == READY_OK)
        except EngineSilent:
            allowed = duration(self._timeouts.startup_ms)
            raise EngineSilent(f"did not answer isready within {allowed}; {self._hint()}") from None

    def _best_move(self, request: bytes, seconds: float) -> tuple[str, Info | None, float]:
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
                    info = None
                else:
                    move, info = self._find_best_move(lines, deadline)
                self._last_move = move
                return move, info, monotonic() - started
            except EngineSilent:
                if not may_extend or monotonic() - deadline < OVERSLEPT_SECONDS:
                    break
                deadline = monotonic() + seconds
        raise EngineSilent(f"gave no bestmove within {duration(round(seconds * 1000))}; {self._hint(bool(lines))}")

    def _find_best_move(self, lines: bytes, deadline: float) -> tuple[str, Info | None]:
        """A repeat of the last move may be a second answer to the last `go`. It stands if `readyok` comes next."""
        said = InfoLines()
        repeated = None
        try:
            for line in self._lines_until(deadline, first=lines):
                if "info" in line:
                    said.add(line)
                if "bestmove" in line and isinstance(reply := parse_reply(line), BestMove):
                    if repeated is not None or reply.move != self._last_move:
                        return reply.move, said.best()
                    repeated = reply.move
                    self.process.write(encode(IS_READY), deadline)
                elif repeated is not None and parse_reply(line) == READY_OK:
                    break
        except EngineFailure:
            if repeated is None:
                raise
        assert repeated is not None
        return repeated, said.best()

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
        script = encode(UGI) + self._setup + self._game_start + self._request
        return Fault(
            engine=self.spec.name,
            cause=printable(f"{context}: {cause}" if context else cause),
            exit=ending,
            stderr=self.process.transcript.stderr(),
            dialogue=self.process.transcript.dialogue(),
            reproduce=printable(self._launch.shell_line(_decode(script))),
        )

    def _handshake(self) -> None:
        self.send(UGI)
        try:
            for reply in self.replies(self._startup_deadline()):
                if reply == UGI_OK:
                    break
                self._note(reply)
        except EngineSilent:
            raise EngineSilent(f"no ugiok within {duration(self._timeouts.startup_ms)}; {self._hint()}") from None
        self._settings = EngineSettings(self.spec, self.options, self.game)
        self._setup = encode(*self._settings.in_force.values())
        self.process.write(self._setup + encode(IS_READY), self._startup_deadline())
        self._read_readyok()

    def _note(self, reply: Reply) -> None:
        if len(self.options) + len(self.warnings) >= MOST_DECLARATIONS:
            return
        match reply:
            case Id("name", name):
                self.reported_name = printable(name[:200])
            case Option():
                self.options[reply.name.lower()] = reply
            case Info(string=str(text)) if text.startswith("warning: "):
                if (warning := printable(text.removeprefix("warning: ")[:500])) not in self.warnings:
                    self.warnings.append(warning)

    def _startup_deadline(self) -> float:
        return monotonic() + self._timeouts.startup_ms / 1000


def _decode(lines: bytes) -> list[str]:
    return lines.decode(errors="replace").split("\n")[:-1]
