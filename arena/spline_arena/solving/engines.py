"""Questions for the bundled engines: what would you play here, and who wins with best play?"""

from collections.abc import Callable
from time import monotonic
from typing import Literal, NamedTuple, Self, TypeVar

from spline_protocol.messages import BestMove, Go, GoSolve, Info, Limits, SearchCommand, SetPosition, Solved
from spline_rules import Game, Position

from ..engines.client import EngineClient
from ..engines.process import EngineFailure
from ..model.events import Listener, Warned, ignore
from ..model.faults import describe_fault
from ..model.tournament import EngineSpec, Timeouts, builtin_command
from ..model.variation import Variation, winning_at_once
from ..support.errors import ArenaError

Value = Literal["win", "loss", "draw", "unknown"]
Answer = TypeVar("Answer", BestMove, Solved)

# A solve may rightly take hours, but reports every second, so the deadline is on silence.
LONGEST_SILENCE_SECONDS = 120
MOST_VALUES_KEPT = 200_000

OPPOSITE: dict[Value, Value] = {"win": "loss", "loss": "win", "draw": "draw", "unknown": "unknown"}


class Verdict(NamedTuple):
    """A value for the side to move. The line starts with a winning move, and is whole if the last ply is known."""

    value: Value
    ends_at_ply: int | None = None
    best_line: tuple[str, ...] = ()


UNKNOWN = Verdict("unknown")


def is_quickly_solved(game: Game) -> bool:
    """Whether every position takes the solver a moment at most."""
    return game.name == "spline" and game.size <= 4


class Searcher:
    """A running bundled engine. `on_info` is called with each of its reports."""

    def __init__(self, name: str, game: Game, hash_mb: int | None = None, listener: Listener = ignore) -> None:
        self._listener = listener
        options = {} if hash_mb is None else {"Hash": str(hash_mb)}
        spec = EngineSpec(name, builtin_command(name), options=options)
        self._client = EngineClient(spec, game, Timeouts(startup_ms=LONGEST_SILENCE_SECONDS * 1000))
        self.on_info: Callable[[Info], None] = lambda _: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._client.__exit__(error_type)

    def forget(self, seed: int) -> None:
        """From here on, play depends on this seed alone."""
        try:
            self._client.begin_game(seed)
            self._client.wait_until_ready()
        except EngineFailure as failure:
            raise self._failed(failure) from None

    def search(self, line: Variation, limits: Limits) -> tuple[str, Info]:
        """The move, and the last report with a score."""
        answer, info = self._ask(line, Go(limits), BestMove)
        return answer.move, info

    def _ask(self, line: Variation, command: SearchCommand, awaited: type[Answer]) -> tuple[Answer, Info]:
        scored = Info()
        try:
            self._client.send(SetPosition(line.moves, line.fen), command)
            while True:
                reply = next(self._client.replies(monotonic() + LONGEST_SILENCE_SECONDS))
                if isinstance(reply, awaited):
                    return reply, scored
                if isinstance(reply, Info):
                    self._heed(reply.string or "")
                    scored = reply if reply.score else scored
                    self.on_info(reply)
        except EngineFailure as failure:
            raise self._failed(failure) from None

    def _heed(self, remark: str) -> None:
        if remark.startswith("error: "):
            raise self._failed(f"reported an {remark}")
        if remark.startswith("warning: "):
            self._listener(Warned(remark.removeprefix("warning: ")))

    def _failed(self, failure: EngineFailure | str) -> ArenaError:
        return ArenaError(f"the bundled engine {describe_fault(self._client.fault(failure))}")


class SolverClient(Searcher):
    """With no `time_ms`, a question takes as long as it needs."""

    def __init__(self, game: Game, hash_mb: int | None = None, listener: Listener = ignore) -> None:
        super().__init__("alphabeta", game, hash_mb, listener)
        self._known: dict[Position, Verdict] = {}
        for warning in self._client.warnings:
            listener(Warned(f"the solver: {warning}"))

    def solve(self, line: Variation, time_ms: int | None = None) -> Verdict:
        if known := _final_verdict(line.position) or self._known.get(line.position):
            return known
        solved, _ = self._ask(line, GoSolve(time_ms), Solved)
        verdict = Verdict(solved.value, best_line=(solved.move,) if solved.move else ())
        if len(self._known) >= MOST_VALUES_KEPT:
            self._known.clear()
        if verdict.value != "unknown":
            self._known[line.position] = verdict
        return verdict

    def solve_to_the_end(self, line: Variation, time_ms: int | None = None) -> Verdict:
        """The verdict with its last ply and its whole line, or else UNKNOWN."""
        if final := _final_verdict(line.position):
            return final
        if move := winning_at_once(line.position):
            return Verdict("win", line.position.ply + 1, (move,))
        solved, info = self._ask(line, GoSolve(time_ms, distance=True), Solved)
        if solved.value == "unknown" or info.score is None or info.score.unit != "mate":
            return UNKNOWN
        own_moves = info.score.value
        return Verdict(solved.value, line.position.ply + 2 * abs(own_moves) - (own_moves > 0), info.pv)

    def value_of_move(self, line: Variation, move: str, time_ms: int | None = None) -> Value:
        """The value for the side that plays it."""
        return OPPOSITE[self.solve(line.then(move), time_ms).value]


def _final_verdict(position: Position) -> Verdict | None:
    if position.outcome is None:
        return None
    winner = position.outcome.winner
    return Verdict("draw" if winner is None else "win" if winner is position.turn else "loss", position.ply)
