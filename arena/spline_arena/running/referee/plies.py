"""The moves of a game, with its clocks. Between fast engines, this loop sets the speed of a run.

It runs as it stands, and arena/plies_build.py also compiles it. There each class becomes a C structure, whose fields
are those that are annotated, and each function becomes a C function. The overview in client/__init__.py says how it
shares an exchange with the client.
"""

from collections.abc import Callable
from time import perf_counter

from spline_protocol.commands import format_command
from spline_protocol.messages import Go, Limits
from spline_rules import Outcome, Position, RulesError, Side

from ...client.answers import Answers
from ...client.client import EngineClient, EngineError
from ...model.searches import LONGEST_KEPT_LINE, InfoLines, says_all
from ...model.tournament import Limit, Timeouts
from ...process.engine_process import SECONDS_TO_FIRST_LOOK, Begun
from ...process.pipes import Pipes, quickest
from ...process.transcript import RECEIVED, SENT

MOST_KNOWN_ENDINGS = 10_000
LONGEST_QUICK_ANSWER = 4096
QUICK_MS = round(SECONDS_TO_FIRST_LOOK * 1000)
# The arena wakes a little after a deadline, and a move that has come by then is on time.
SECONDS_TO_WAKE = 0.005
# Even on an idle machine, an engine waits for a core now and then.
USUAL_SHARE_OF_WAITING = 0.1


class Forfeit(Exception):
    def __init__(self, engine: EngineClient, error: EngineError) -> None:
        self.engine, self.error = engine, error


class LateThroughLoad(Exception):
    """A move came late only because its engine waited for a core. The game does not count."""


class Clock:
    """One side's limits. `go` has all of them but the clocks, which it is told only if its own is `running`.

    A move has `allowed_seconds`. `owed_seconds` is what other programs have taken from the clock in earlier moves.
    """

    running: bool
    go: str
    allowed_seconds: float
    owed_seconds: float
    increment_ms: int
    _start_ms: float
    _first_seconds: float
    _margin_ms: float
    _remaining_ms: float

    def __init__(self, limit: Limit, timeouts: Timeouts) -> None:
        self.running = limit.clock_ms is not None
        self.increment_ms = limit.increment_ms
        self.go = format_command(Go(Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes)))
        # A clock that starts empty is lent its increment for the first move.
        self._start_ms = limit.clock_ms or limit.increment_ms
        self._margin_ms = timeouts.margin_ms
        allowed_ms = self._start_ms or limit.movetime_ms
        self._first_seconds = (allowed_ms + timeouts.margin_ms if allowed_ms else timeouts.move_ms) / 1000

    def start(self) -> None:
        self._remaining_ms, self.allowed_seconds, self.owed_seconds = self._start_ms, self._first_seconds, 0.0

    def shown_ms(self) -> int:
        """Never 0, which some engines read as no clock."""
        return int(self._remaining_ms) or 1

    def spend(self, seconds: float) -> None:
        self._remaining_ms = max(self._remaining_ms - seconds * 1000, 0.0) + self.increment_ms
        self.allowed_seconds = (self._remaining_ms + self._margin_ms) / 1000


class SeatedEngine:
    """An engine at the board. After each `play`, the first three fields describe its move.

    It takes a quick path through the engine's pipes for a prompt and ordinary answer. At the first sign of anything
    else, the client takes over the exchange.
    """

    move: str
    report: str | None
    seconds: float
    clock: Clock
    engine: EngineClient
    wants_legal_moves: bool
    _answers: Answers
    _pipes: Pipes
    _play: Callable[[Position, str], Position]
    _add_to_transcript: Callable[[tuple[str, bytes]], None]
    _move_by_ending: dict[str, str]
    _is_idle: bool
    _request: bytes
    _written: int
    _asked_at: float

    def __init__(self, engine: EngineClient) -> None:
        self.engine = engine
        self.clock = Clock(engine.spec.limit, engine.timeouts)
        self._answers = engine.answers
        self._pipes = quickest(engine.process.pipes)
        self._play = engine.game.play
        self._add_to_transcript = engine.process.transcript.add
        self._move_by_ending = {}

    def begin_game(self, seed: int) -> None:
        self.wants_legal_moves, self._is_idle = self.engine.wants_legal_moves, self.engine.is_idle
        if not self._send(self.engine.game_start(seed)):
            self.engine.ask_if_ready(self._request, self._begun(b""))

    def wait_until_ready(self) -> None:
        if self._written == len(self._request):
            if (heard := self._receive()) in (b"readyok\n", b"readyok\r\n"):
                self._note(heard)
                return
            self.engine.ask_if_ready(self._request, self._begun(heard))
        self.engine.wait_until_ready()
        self._is_idle = self.engine.is_idle

    def play(self, position: Position, request: bytes) -> Position:
        if not self._send(request):
            return self._through_the_client(position, b"")
        heard: bytes = b""
        more: bytes
        while more := self._receive():
            heard += more
            self.seconds = perf_counter() - self._asked_at
            is_prompt = self.seconds < SECONDS_TO_FIRST_LOOK and self.seconds < self.clock.allowed_seconds
            if not is_prompt or len(heard) > LONGEST_QUICK_ANSWER:
                break
            text = heard.decode("utf-8", "replace")
            if (end := text.find("bestmove ")) >= 0:
                return self._take(position, heard, text, end)
        return self._through_the_client(position, heard)

    def _take(self, position: Position, heard: bytes, text: str, end: int) -> Position:
        """Takes an answer whose `bestmove` begins at `end`, if it is ordinary.

        That is some `info` lines, and then a new and legal move that the client has accepted before.
        """
        move = self._move_by_ending.get(text[end:])
        if move is None or move == self._answers.last_move or (end and text[end - 1] != "\n"):
            return self._through_the_client(position, heard)
        report = said = text[: end - 1] if end else None
        if said is not None and not is_a_lone_report(said):
            if "readyok" in said or "warning" in said or "bestmove" in said:
                return self._through_the_client(position, heard)
            report = report_in(said)
        try:
            after = self._play(position, move)
        except RulesError:
            return self._through_the_client(position, heard)
        self._note(heard)
        self._answers.last_move, self._answers.last_position = move, position
        self.move, self.report = move, report
        return after

    def _send(self, request: bytes) -> bool:
        """Whether the request could be written here, and whole."""
        self._request, self._written = request, 0
        if self._is_idle and not self._pipes.has_output(0):
            self._asked_at = perf_counter()
            try:
                self._written = self._pipes.send(request)
            except OSError:
                return False
        return self._written == len(request)

    def _receive(self) -> bytes:
        try:
            return self._pipes.receive(QUICK_MS)
        except EOFError:
            return b""

    def _begun(self, heard: bytes) -> Begun | None:
        return Begun(self._asked_at, self._written, heard) if self._written else None

    def _note(self, heard: bytes) -> None:
        self._add_to_transcript((SENT, self._request))
        self._add_to_transcript((RECEIVED, heard))

    def _through_the_client(self, position: Position, heard: bytes) -> Position:
        """Raises Forfeit or LateThroughLoad."""
        clock = self.clock
        try:
            self.move, after, self.report, self.seconds = self.engine.play(
                position, self._request, clock.allowed_seconds, clock.owed_seconds, self._begun(heard)
            )
        except EngineError as error:
            raise Forfeit(self.engine, error) from None
        if self.seconds > clock.allowed_seconds + SECONDS_TO_WAKE:
            raise LateThroughLoad
        if clock.running and (lost := self.engine.process.seconds_lost()) > USUAL_SHARE_OF_WAITING * self.seconds:
            clock.owed_seconds += min(lost, self.seconds)
        if len(self._move_by_ending) < MOST_KNOWN_ENDINGS:
            self._move_by_ending |= {f"bestmove {self.move}{newline}": self.move for newline in ("\n", "\r\n")}
        self._is_idle = self.engine.is_idle
        return after


def is_a_lone_report(said: str) -> bool:
    """Whether it is one `info` line with no free text. Such a line is kept without being parsed."""
    return said.startswith("info ") and len(said) <= LONGEST_KEPT_LINE and "\n" not in said and "string" not in said


def report_in(said: str) -> str | None:
    """The report for some lines of an engine's."""
    earlier, _, last = said.rpartition("\n")
    if says_all(last, earlier):
        return last
    lines = InfoLines()
    for line in map(str.strip, said.split("\n")):
        if line.startswith("info"):
            lines.add(line)
    return lines.report()


def prepare(white: SeatedEngine, black: SeatedEngine, seeds: tuple[int, int]) -> None:
    """Have both get ready for a game, at once. Raises Forfeit."""
    player: SeatedEngine
    errors: dict[EngineClient, EngineError] = {}
    for player, seed in ((white, seeds[0]), (black, seeds[1])):
        try:
            player.begin_game(seed)
        except EngineError as error:
            errors[player.engine] = error
    # Even after a failure, or the other engine's readyok would be taken for the next game's.
    for player in (white, black):
        try:
            if player.engine not in errors:
                player.wait_until_ready()
        except EngineError as error:
            errors[player.engine] = error
    if errors:
        raise Forfeit(*next(iter(errors.items())))


def play_out(
    position: Position,
    white: SeatedEngine,
    black: SeatedEngine,
    moves: list[str],
    times_us: list[int],
    reports: list[str | None],
) -> Outcome:
    """Play on from the moves, adding to all three lists. Raises Forfeit or LateThroughLoad."""
    # An opponent with no clock is shown as having the same as the side that has one.
    shown_white = white.clock if white.clock.running else black.clock
    shown_black = black.clock if black.clock.running else white.clock
    increments = f" p1inc {shown_white.increment_ms} p2inc {shown_black.increment_ms}"
    white.clock.start()
    black.clock.start()
    played: str = " ".join(["position startpos moves", *moves]) if moves else "position startpos"
    player: SeatedEngine = white if position.turn is Side.WHITE else black
    while (outcome := position.outcome) is None:
        clock: Clock = player.clock
        times = f" p1time {shown_white.shown_ms()} p2time {shown_black.shown_ms()}{increments}" if clock.running else ""
        legal: str = " ".join([" searchmoves", *position.legal_moves()]) if player.wants_legal_moves else ""
        position = player.play(position, f"{played}\n{clock.go}{times}{legal}\n".encode())
        if clock.running:
            clock.spend(player.seconds)
        reports.append(player.report)
        played = f"{played} {player.move}" if moves else f"{played} moves {player.move}"
        moves.append(player.move)
        times_us.append(int(player.seconds * 1e6))
        player = black if player is white else white
    return outcome
