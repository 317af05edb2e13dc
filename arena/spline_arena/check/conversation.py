"""What a check says to the engine, and how it fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter

from spline_protocol.commands import format_command
from spline_protocol.messages import BestMove, Command, Go, Limits, Ok, Reply, SetPosition, Signal
from spline_protocol.replies import parse_reply
from spline_rules import Game, Position, RulesError

from ..client.client import EngineClient
from ..model.tournament import EngineSpec, Timeouts
from ..model.variation import Variation
from ..process.engine_process import EXIT_GRACE_SECONDS, KILLED, EngineGone, EngineProcess, EngineSilent
from ..process.group import describe_exit
from ..support.text import duration, shorten

QUICK = Limits(movetime=10)
# The wait for an answer that needs no thought, from an engine that is already running.
PROMPT_SECONDS = 2.0
# A slow engine is shown fewer positions, rather than keeping its author waiting.
SECONDS_FOR_A_CHECK = 10.0


@dataclass
class Failed(Exception):
    """A check's finding. `conversation` adds the exchange and the end of stderr."""

    problem: str
    hint: str = ""
    position: Position | None = None
    exchange: tuple[str, ...] = ()
    stderr: str = ""


class Crashed(Failed):
    """The engine ended, or closed a pipe."""


class Unanswered(Failed):
    """The engine was silent for too long."""


class Absent(Exception):
    """The engine does not have an optional feature."""


@dataclass
class Subject:
    """The engine under test, and what the checks have learned of it so far."""

    spec: EngineSpec
    game: Game
    timeout_ms: int
    as_built: dict[Path, tuple[int, ...]] | None = None
    """The stamps of its files before it first ran, if it has a folder of its own."""
    passed: set[str] = field(default_factory=set)
    unflushed: Failed | None = None

    @contextmanager
    def started(self) -> Iterator["Conversation"]:
        """A fresh process, after its handshake, at the start of a game."""
        client = EngineClient(self.spec, self.game, Timeouts(startup_ms=self.timeout_ms))
        with conversation(client.process, self.timeout_ms / 1000) as engine:
            engine.wants_legal_moves = client.wants_legal_moves
            engine.new_game()
            yield engine


class Conversation:
    """A check's side of the dialogue. It fails at the slips that `EngineClient` lets pass."""

    def __init__(self, process: EngineProcess, patience: float) -> None:
        self.process = process
        self.patience = patience
        self.position: Position | None = None
        self.wants_legal_moves = False

    def send(self, *commands: Command | str) -> None:
        self.process.ask("".join(f"{self._line(command)}\n" for command in commands).encode(), self.patience)

    def _line(self, command: Command | str) -> str:
        if isinstance(command, Go) and self.wants_legal_moves and self.position:
            command = replace(command, searchmoves=tuple(self.position.legal_moves()))
        return command if isinstance(command, str) else format_command(command)

    def show(self, sample: Variation) -> None:
        self.position = sample.position
        self.send(SetPosition(sample.moves, sample.fen))

    def replies(self, seconds: float | None = None) -> Iterator[Reply]:
        """What the engine says in so many seconds, or until patience ends."""
        deadline = perf_counter() + (self.patience if seconds is None else min(seconds, self.patience))
        with suppress(EngineSilent):
            while True:
                if reply := parse_reply(self.process.read_line(deadline)):
                    yield reply

    def listen(self, *wanted: Ok | type[Reply], seconds: float | None = None) -> Reply | None:
        """The first reply that is one of these words, or of one of these types; or None if none comes in time."""
        return next((reply for reply in self.replies(seconds) if reply in wanted or type(reply) in wanted), None)

    @contextmanager
    def trying(self, command: str) -> Iterator[None]:
        """Treat an optional command as absent if the engine ends at it."""
        try:
            yield
        except EngineGone:
            raise Absent(f"{command} ends the engine") from None

    def new_game(self) -> None:
        self.send(Signal.NEW_GAME)
        self.settle("sent a bestmove that no go asked for")

    def settle(self, complaint: str) -> None:
        """Wait for `readyok`, and fail with this complaint if a move comes first."""
        self.send(Signal.IS_READY)
        reply = self.listen(Ok.READY, BestMove)
        if reply is None:
            hint = "Answer every isready with readyok, and flush stdout."
            raise Unanswered(f"did not answer isready within {duration(self.patience * 1000)}", hint)
        if reply != Ok.READY:
            raise Failed(complaint, "Print exactly one bestmove for each go, and none at any other time.")

    def legal_move(self, limits: Limits = QUICK) -> str:
        """Ask for a move in the position last shown, and require exactly one, and a legal one."""
        self.send(Go(limits))
        reply = self.listen(BestMove)
        if not isinstance(reply, BestMove):
            hint = "Answer every go with one line, such as 'bestmove 1b2', then flush stdout."
            raise Unanswered(f"gave no bestmove within {duration(self.patience * 1000)}", hint, self.position)
        self.require_legal(reply.move)
        self.settle("sent two bestmove lines for one go")
        return reply.move

    def require_legal(self, move: str) -> None:
        assert self.position is not None
        try:
            self.position.play(move)
        except RulesError as error:
            legal = shorten(" ".join(self.position.legal_moves()), 200)
            problem = (
                f"played {shorten(move, 40)}: {shorten(str(error), 120)}" if move else "sent bestmove with no move"
            )
            hint = f"The legal moves are {legal}. If the engine's rules are right, see how it reads the position line."
            raise Failed(problem, hint, self.position) from None


@contextmanager
def conversation(process: EngineProcess, patience: float) -> Iterator[Conversation]:
    """Ends the process afterwards. Whatever goes wrong becomes Failed, with the end of the exchange and of stderr."""
    engine = Conversation(process, patience)
    try:
        try:
            yield engine
        except EngineGone as gone:
            ending = process.end(EXIT_GRACE_SECONDS)
            problem = str(gone) if ending == KILLED else f"ended without being asked to ({ending})"
            hint = "To see the crash, type the > lines into it."
            if ending == describe_exit(0):
                hint = "Keep reading commands until quit or the end of input."
            raise Crashed(problem, hint, engine.position) from None
        except EngineSilent as silence:
            raise Unanswered(str(silence), "Read standard input line by line for as long as the engine runs.") from None
    except Failed as failure:
        process.end()
        failure.exchange = failure.exchange or _last_exchange(process.transcript.dialogue())
        failure.stderr = failure.stderr or process.transcript.stderr()
        raise
    finally:
        process.end()


def _last_exchange(dialogue: tuple[str, ...]) -> tuple[str, ...]:
    starts = [at for at, line in enumerate(dialogue) if line.startswith("> position")]
    return dialogue[starts[-1] if starts else 0 :]
