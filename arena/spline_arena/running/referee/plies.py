"""The moves of a game, with its clocks. Between fast engines, this loop sets the speed of a run.

It runs as it stands, and arena/plies_build.py also compiles it. There each class becomes a C structure, whose fields
are those that are annotated, and each method becomes a C function. The overview in client/__init__.py says how it
shares an exchange with the client.
"""

from collections.abc import Callable
from time import monotonic

from spline_protocol.commands import format_command
from spline_protocol.messages import Go, Info, Limits
from spline_rules import Outcome, Position, RulesError, Side

from ...client.answers import Answers
from ...client.client import Begun, EngineClient, EngineError
from ...process.engine_process import LIVENESS_CHECK_MS, SHORTEST_STOP_SECONDS
from ...process.transcript import RECEIVED, SENT
from .pipes import Pipes

MOST_PLAIN_ANSWERS = 10_000


class Forfeit(Exception):
    def __init__(self, engine: EngineClient, error: EngineError) -> None:
        self.engine, self.error = engine, error


class Clock:
    """One side's limits. If it is `running`, `go` has a `%d` for White's time and one for Black's."""

    running: bool
    go: bytes
    allowed_seconds: float
    increment_ms: int
    _limits: bytes
    _start_ms: float
    _first_seconds: float
    _margin_ms: float
    _remaining_ms: float

    def __init__(self, engine: EngineClient) -> None:
        limit, timeouts = engine.spec.limit, engine.timeouts
        self.running = limit.clock_ms is not None
        self.increment_ms = limit.increment_ms
        go = Go(Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes))
        self._limits = f"\n{format_command(go)}".encode()
        # A clock that starts empty is lent its increment for the first move.
        self._start_ms = limit.clock_ms or limit.increment_ms
        self._margin_ms = timeouts.margin_ms
        allowed_ms = self._start_ms or limit.movetime_ms
        self._first_seconds = (allowed_ms + timeouts.margin_ms if allowed_ms else timeouts.move_ms) / 1000

    def start(self, white: "Clock", black: "Clock") -> None:
        times = b" p1time %%d p2time %%d p1inc %d p2inc %d" % (white.increment_ms, black.increment_ms)
        self.go = self._limits + (times if self.running else b"") + b"\n"
        self._remaining_ms, self.allowed_seconds = self._start_ms, self._first_seconds

    def shown_ms(self) -> int:
        """Never 0, which some engines read as no clock."""
        return int(self._remaining_ms) or 1

    def spend(self, seconds: float) -> None:
        self._remaining_ms = max(self._remaining_ms - seconds * 1000, 0.0) + self.increment_ms
        self.allowed_seconds = (self._remaining_ms + self._margin_ms) / 1000


class SeatedEngine:
    """An engine at the board. After each `play`, the first three fields describe its move.

    It takes a short cut through the engine's pipes for a prompt answer that is a bare `readyok` or legal move. At
    the first sign of anything else, the client takes over the exchange.
    """

    move: str
    report: Info | None
    seconds: float
    clock: Clock
    engine: EngineClient
    wants_legal_moves: bool
    _answers: Answers
    _pipes: Pipes
    _add_to_transcript: Callable[[tuple[str, bytes]], None]
    _plain_answers: dict[bytes, str]
    _may_take_short_cut: bool
    _game_start: bytes
    _asked_at: float

    def __init__(self, engine: EngineClient) -> None:
        self.engine = engine
        self.clock = Clock(engine)
        self._answers = engine.answers
        self._pipes = Pipes(*engine.process.descriptors)
        self._add_to_transcript = engine.process.transcript.add
        self._plain_answers = {}
        self._may_take_short_cut = False

    def begin_game(self, seed: int) -> None:
        self.wants_legal_moves = self.engine.wants_legal_moves
        self._game_start, self._asked_at = self.engine.game_start(seed), monotonic()
        self._may_take_short_cut = self.engine.is_idle and self._pipes.is_quiet() and self._pipes.send(self._game_start)
        if not self._may_take_short_cut:
            self.engine.ask_if_ready(self._game_start)

    def wait_until_ready(self) -> None:
        if self._may_take_short_cut:
            if (heard := self._pipes.receive(LIVENESS_CHECK_MS)) == b"readyok\n":
                self._note(self._game_start, heard)
                return
            self.engine.ask_if_ready(self._game_start, (self._asked_at, heard))
        self.engine.wait_until_ready()
        self._may_take_short_cut = self.engine.is_idle

    def play(self, position: Position, request: bytes) -> Position:
        pipes, allowed = self._pipes, self.clock.allowed_seconds
        if not (self._may_take_short_cut and allowed * 1000 > LIVENESS_CHECK_MS and pipes.is_quiet()):
            return self._through_the_client(position, request, None)
        asked_at: float = monotonic()
        if not pipes.send(request):
            return self._through_the_client(position, request, None)
        heard = pipes.receive(LIVENESS_CHECK_MS)
        self.seconds = monotonic() - asked_at
        move = self._plain_answers.get(heard)
        if move is None or move == self._answers.last_move or self.seconds > SHORTEST_STOP_SECONDS:
            return self._through_the_client(position, request, (asked_at, heard))
        try:
            after = position.game.play(position, move)
        except RulesError:
            return self._through_the_client(position, request, (asked_at, heard))
        self._note(request, heard)
        self._answers.last_move, self._answers.last_position = move, position
        self.move, self.report = move, None
        return after

    def _note(self, sent: bytes, heard: bytes) -> None:
        self._add_to_transcript((SENT, sent))
        self._add_to_transcript((RECEIVED, heard))

    def _through_the_client(self, position: Position, request: bytes, begun: Begun | None) -> Position:
        try:
            self.move, after, self.report, self.seconds = self.engine.play(
                position, request, self.clock.allowed_seconds, begun
            )
        except EngineError as error:
            raise Forfeit(self.engine, error) from None
        if len(self._plain_answers) < MOST_PLAIN_ANSWERS:
            self._plain_answers[f"bestmove {self.move}\n".encode()] = self.move
        self._may_take_short_cut = self.engine.is_idle
        return after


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
    reports: dict[int, Info],
) -> Outcome:
    """Play on, adding to the moves and the times, and to `reports` by the index of the time. Raises Forfeit."""
    # An opponent with no clock is shown as having the same as the side that has one.
    shown_white = white.clock if white.clock.running else black.clock
    shown_black = black.clock if black.clock.running else white.clock
    white.clock.start(shown_white, shown_black)
    black.clock.start(shown_white, shown_black)
    played: bytes = " ".join(["position startpos moves", *moves]).encode()
    white_to_move = Side.WHITE
    while (outcome := position.outcome) is None:
        player = white if position.turn is white_to_move else black
        clock = player.clock
        go = clock.go % (shown_white.shown_ms(), shown_black.shown_ms()) if clock.running else clock.go
        if player.wants_legal_moves:
            go = b"%s searchmoves %s\n" % (go[:-1], " ".join(position.legal_moves()).encode())
        position = player.play(position, (played if moves else b"position startpos") + go)
        if clock.running:
            clock.spend(player.seconds)
        if player.seconds > 0.001:
            player.engine.process.cpu.microseconds()  # A forfeit reports the CPU time since the last reading.
        if player.report is not None:
            reports[len(times_us)] = player.report
        played += b" " + player.move.encode()
        moves.append(player.move)
        times_us.append(int(player.seconds * 1e6))
    return outcome
