"""The arena's side of the dialogue with one engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Literal, NamedTuple, Self

from spline_protocol.commands import format_command
from spline_protocol.messages import Command, Go, GoSolve, Info, Limits, Score, SetPosition, Solved
from spline_rules import Game, Position, RulesError

from ..model.failure import Failure
from ..model.file_names import is_temporary
from ..model.records import Fault, describe_fault
from ..model.tournament import EngineSpec, Timeouts
from ..process.engine_process import Begun, EngineFailure, EngineProcess, EngineSilent
from ..process.launch import EngineRefused, explain_start_failure, hints_for, resolve
from ..process.machine import load_per_core
from ..process.transcript import Transcript
from ..support.errors import ArenaError, BadInput
from ..support.text import duration
from .answers import AnsweredTwice, Answers, OnInfo
from .diagnosis import diagnose, explain_illegal, explain_silence
from .handshake import greet
from .options import EngineSettings

MAY_BE_A_REPEAT = "that was its last move too, so it may have answered one go twice"


class Thought(NamedTuple):
    """A legal move, as the rules write it. `depth` and `pv` go with the score, and `nodes` is the move's total."""

    move: str
    score: Score | None
    depth: int | None
    nodes: int | None
    pv: tuple[str, ...]
    seconds: float
    bound: Literal["lower", "upper"] | None = None
    """Set if the search gave no exact score."""


class EngineError(ArenaError):
    """An engine crashed, fell silent or broke the rules. `reason` is what a game lost this way is recorded as."""

    def __init__(self, reason: str, fault: Fault) -> None:
        super().__init__(reason, fault)
        self.reason, self.fault = reason, fault

    def __str__(self) -> str:
        return describe_fault(self.fault)


class HandshakeFailed(EngineRefused):
    """An engine started, but failed before it was ready. The `hints` say what in its config may be the cause."""

    def __init__(self, fault: Fault, hints: Sequence[str]) -> None:
        super().__init__(as_failure(fault, hints), fault.engine)
        self.fault, self.hints = fault, hints
        self.args = fault, hints  # They make it again when it is unpickled.

    def __str__(self) -> str:
        return "\nNote: ".join([f"engine {describe_fault(self.fault)}", *self.hints])


def as_failure(fault: Fault, hints: Sequence[str] = ()) -> Failure:
    """A fault by which an engine did not get ready to play."""
    _, _, details = describe_fault(fault, with_command=False).partition("\n")
    return Failure("start", f"it {fault.cause}", details, tuple(hints), fault.reproduce)


def encode(*commands: Command) -> bytes:
    return "".join(f"{format_command(command)}\n" for command in commands).encode()


class EngineClient:
    """A started engine that is set up for a game. Raises EngineRefused if it cannot be.

    Later calls raise EngineError. After a crash or a silence the process is ended; after an illegal move it runs on.
    An engine whose spec says so is paused from each answer to the next question.
    """

    def __init__(
        self, spec: EngineSpec, game: Game, timeouts: Timeouts | None = None, transcript: Transcript | None = None
    ) -> None:
        self.spec = spec
        self.game = game
        self.timeouts = timeouts or Timeouts()
        self._launch = resolve(spec, spec.command)
        self._pauses = spec.pause or spec.sandbox is not None
        self._setup = self._game_start = self._request = b""
        self._searching = False
        try:
            self.process = EngineProcess(self._launch, transcript)
        except OSError as error:
            raise EngineRefused(f"it cannot be started: {explain_start_failure(error)}", spec.name) from None
        self.answers = Answers(self.process)
        self.warnings = self.answers.warnings
        """What it has sent as `info string warning:`, and the answers that it has repeated; each text once."""
        try:
            self.reported_name, self.options = greet(self.process, self.timeouts.startup_ms, self.answers.note_warning)
            self._settings = EngineSettings(spec, self.options, game)
            self._setup = encode(*self._settings.in_force.values())
            self.wants_legal_moves = self._settings.wants_legal_moves
            self._ask(self._setup + b"isready\n", self.timeouts.startup_ms / 1000)
            self.answers.readyoks_owed += 1
            self._read_readyok()
            self._warnings_taken = len(self.warnings)
        except EngineFailure as failure:
            fault = diagnose(self.process, self._launch, failure, b"ugi\n" + self._setup, "failed its handshake")
            fault = replace(fault, reproduce="") if is_temporary(Path(spec.base)) else fault
            raise HandshakeFailed(fault, hints_for(spec, fault.stderr)) from None
        except BaseException:
            self.process.end()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.close(politely=error_type is None)

    def close(self, politely: bool = True) -> None:
        """Ends the engine. Politely, it is first sent `quit`, and has `timeouts.quit` to obey."""
        if politely:
            self.process.close_input(b"quit\n")
        self.process.end(self.timeouts.quit_ms / 1000 if politely else 0)

    def configure(self, options: Mapping[str, str]) -> None:
        """Set these options, between games. Those that are not named go back to the config's, or to their defaults.

        Raises EngineRefused, with nothing changed, if the engine's declarations do not allow one.
        """
        if changes := self._settings.change(options):
            self._setup = encode(*self._settings.in_force.values())
            self.wants_legal_moves = self._settings.wants_legal_moves
            self.ask_if_ready(encode(*changes) + b"isready\n")
            self.wait_until_ready()

    def new_game(self, seed: int) -> None:
        """Begin a game. From here on, a seeded engine's play depends on this seed alone."""
        self.ask_if_ready(self.game_start(seed))
        self.wait_until_ready()

    def game_start(self, seed: int) -> bytes:
        """The lines that begin a game. This and the next two are `new_game` in steps, for two engines at once."""
        self._game_start, self._request = self._settings.seeding(seed) + b"uginewgame\nisready\n", b""
        return self._game_start

    def ask_if_ready(self, lines: bytes, begun: Begun | None = None) -> None:
        try:
            self._ask(lines, self.timeouts.startup_ms / 1000, begun)
        except EngineFailure as failure:
            raise self.error(failure) from None
        self.answers.readyoks_owed += 1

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
        go = Go(limits, tuple(position.legal_moves()) if self.wants_legal_moves else ())
        with self._search(encode(SetPosition(tuple(moves), fen), go), seconds, "bestmove") as deadline:
            move, said, taken = self.answers.best_move(position, deadline, on_info)
        self._after(position, move)
        info = said.best() or Info()
        return Thought(self.game.spelling(move), info.score, info.depth, info.nodes, info.pv, taken, info.bound)

    def solve(
        self,
        moves: Sequence[str],
        movetime: int | None = None,
        *,
        distance: bool = False,
        every_win: bool = False,
        fen: str | None = None,
        on_info: OnInfo | None = None,
    ) -> tuple[Solved, Info]:
        """The answer to `go solve`, and the line that gave the score. It must never be silent for `timeouts.move`."""
        position = self._unfinished_position(moves, fen)
        request = encode(SetPosition(tuple(moves), fen), GoSolve(movetime, distance, every_win))
        with self._search(request, None, "answer to go solve") as deadline:
            answer, info = self.answers.solved(deadline, on_info)
        for move in filter(None, (answer.move, *answer.winning)):
            self._after(position, move)
        return answer, info or Info()

    def winning_moves(
        self, moves: Sequence[str], movetime: int | None = None, *, fen: str | None = None
    ) -> tuple[str, ...] | None:
        """Every move that wins, so none in a lost position; or None if the engine cannot tell in the time."""
        answer, _ = self.solve(moves, movetime, every_win=True, fen=fen)
        if answer.value == "win" and not answer.winning:
            raise ArenaError(f"engine {self.spec.name} named only one winning move: it does not know `go solve all`")
        return None if answer.value == "unknown" else tuple(map(self.game.spelling, answer.winning))

    def play(
        self, position: Position, request: bytes, seconds: float, owed_seconds: float = 0, begun: Begun | None = None
    ) -> tuple[str, Position, str | None, float]:
        """`think` for the referee, who has the position at hand and writes `position` and `go` itself.

        Return the move, the position after it, its report and the seconds taken. The wait is longer by `owed_seconds`.
        """
        self._request = request
        try:
            self._ask(request, seconds + owed_seconds, begun)
            move, said, taken = self.answers.best_move(position, lambda: self.process.deadline, None)
        except EngineFailure as failure:
            raise self.error(self._unanswered(failure, "bestmove", seconds)) from None
        if self._pauses:
            self.process.group.pause()
        after = self._after(position, move)
        return self.game.spelling(move), after, said.report(), taken

    @property
    def is_idle(self) -> bool:
        """Whether it is never paused, owes no answer, and has printed nothing that the client has yet to look at."""
        return not (
            self._pauses or self.process.group.paused or self.answers.readyoks_owed or self.process.has_unread_output
        )

    def take_warnings(self) -> tuple[str, ...]:
        """The warnings that are new since the handshake and the last call, each after the engine's name."""
        if len(self.warnings) == self._warnings_taken:
            return ()
        new, self._warnings_taken = self.warnings[self._warnings_taken :], len(self.warnings)
        return tuple(f"{self.spec.name}: {warning}" for warning in new)

    def error(self, failure: EngineFailure | str, note: str = "") -> EngineError:
        """The error for a failure, which ends the process, or for a misdeed that the caller has put in words."""
        script = b"ugi\n" + self._setup + self._game_start + self._request
        move_ms, cpu_ms = round(self.process.seconds_taken() * 1000), self.process.cpu_ms_taken()
        fault = diagnose(self.process, self._launch, failure, script, note="; ".join(self.answers.repetitions) or note)
        if self._request:
            fault = replace(fault, move_ms=move_ms, move_cpu_ms=cpu_ms, load=round(load_per_core(), 2))
        reason = failure.reason if isinstance(failure, EngineFailure) else "illegal"
        return EngineError("crash" if self.process.group.breach else reason, fault)

    @contextmanager
    def _search(self, request: bytes, seconds: float | None, awaited: str) -> Iterator[Callable[[], float]]:
        """Send a search, and give the deadline for each next line of it."""
        allowed = self.timeouts.move_ms / 1000 if seconds is None else seconds
        try:
            self._ask(request, allowed)
            # If the caller is interrupted, this stays set, and the next question stops the search first.
            self._request, self._searching = request, True
            yield lambda: perf_counter() + allowed if seconds is None else self.process.deadline
            self._searching = False
        except EngineFailure as failure:
            raise self.error(self._unanswered(failure, awaited, allowed)) from None
        if self._pauses:
            self.process.group.pause()

    def _ask(self, lines: bytes, seconds: float, begun: Begun | None = None) -> None:
        """Open an exchange, with nothing left over from the last."""
        if begun:
            self.process.take_over(lines, seconds, begun)
            return
        if self.process.ended:
            raise ArenaError(f"engine {self.spec.name} is no longer running")
        if self._searching:
            self.process.ask(b"stop\n", self.timeouts.startup_ms / 1000)
            self.answers.end_of_search()
            self._searching = False
        self.answers.unasked(self.process.take_pending())
        self.process.ask(lines, seconds)

    def _read_readyok(self) -> None:
        try:
            self.answers.wait_for_readyok()
        except EngineSilent:
            allowed, hint = duration(self.timeouts.startup_ms), explain_silence(self.process)
            raise EngineSilent(f"did not answer isready within {allowed}; {hint}") from None
        if self._pauses:
            self.process.group.pause()

    def _unanswered(self, failure: EngineFailure, awaited: str, seconds: float) -> EngineFailure:
        if not isinstance(failure, EngineSilent):
            return failure
        allowed, hint = duration(round(seconds * 1000)), explain_silence(self.process)
        return EngineSilent(f"gave no {awaited} within {allowed}; {hint}")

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
            after = self.game.play(position, move)
        except RulesError as error:
            raise self._illegal(position, move, error) from None
        self.answers.last_position = position
        return after

    def _illegal(self, position: Position, move: str, error: RulesError) -> EngineError:
        if self.answers.last_position:
            try:
                self.process.group.resume()
                self.answers.require_no_other_move(move)
            except AnsweredTwice as failure:
                return self.error(failure)
            except EngineFailure:
                pass  # The illegal move came first.
            if self._pauses:
                self.process.group.pause()
        note = MAY_BE_A_REPEAT if self.answers.repeated_in is position else ""
        return self.error(explain_illegal(move, error), note)
