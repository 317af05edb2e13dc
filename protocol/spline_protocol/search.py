"""What an engine holds while it thinks about one move."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from time import perf_counter

from spline_rules import Position, Side

from .messages import Info, Limits, OptionValue, Reply, Score

# Kept back from every time limit, for the pipe and for leaving the search.
OVERHEAD_MS = 2
MOVES_TO_PLAN_FOR = 12


class SearchOver(BaseException):
    """Unwinds an author's search. It is no Exception, so that their own `except Exception` lets it pass."""


class Search:
    """The limits, options and seeded random numbers of one search, with the means to stop it and to report on it."""

    def __init__(
        self,
        limits: Limits,
        position: Position,
        options: Mapping[str, OptionValue],
        random: Random,
        stop_requested: Callable[[], bool],
        send: Callable[[Reply], None],
    ) -> None:
        self.limits = limits
        self.options = options
        self.random = random
        self.nodes = 0
        white = position.turn is Side.WHITE
        self.clock_ms = limits.p1time if white else limits.p2time
        self.increment_ms = (limits.p1inc if white else limits.p2inc) or 0
        self._stop_requested = stop_requested
        self._send = send
        self._started = perf_counter()
        self._deadline = math.inf
        self.allot((self.clock_ms or 0) / MOVES_TO_PLAN_FOR + self.increment_ms * 0.8)

    def allot(self, milliseconds: float) -> None:
        """Choose how much of a running clock this move may take. It never gets more than half, nor passes movetime."""
        # A game with an increment and no starting time opens with an empty clock, and the increment to spend.
        budget = math.inf if self.clock_ms is None else min(milliseconds, (self.clock_ms or self.increment_ms) / 2)
        if self.limits.movetime is not None:
            budget = min(budget, self.limits.movetime)
        if not self.limits.infinite:
            self._deadline = self._started + max(budget - OVERHEAD_MS, budget / 2) / 1000

    def elapsed_ms(self) -> float:
        return (perf_counter() - self._started) * 1000

    def remaining_ms(self) -> float:
        """The time left for this move; infinite where there is no time limit."""
        return max(0.0, (self._deadline - perf_counter()) * 1000)

    def should_stop(self, nodes: int = 0, depth: int = 0) -> bool:
        """Whether to answer now: on `stop`, when time is up, or when the nodes or depth done so far reach a limit."""
        limits = self.limits
        return (
            self._stop_requested()
            or perf_counter() >= self._deadline
            or (limits.nodes is not None and nodes >= max(limits.nodes, 1))
            or (limits.depth is not None and depth >= max(limits.depth, 1))
        )

    def visit(self) -> None:
        """Count a node, or leave the search from any depth if it must stop. The last move yielded is then played."""
        if self.should_stop(nodes=self.nodes):
            raise SearchOver
        self.nodes += 1

    def report(
        self,
        *,
        depth: int | None = None,
        score: Score | float | None = None,
        nodes: int | None = None,
        pv: Sequence[str] = (),
        hashfull: int | None = None,
        currmove: str | None = None,
        string: str | None = None,
    ) -> None:
        """Send an `info` line. The time and the speed are added, unless it holds only a `string`."""
        if string is not None and not pv and all(field is None for field in (depth, score, nodes, hashfull, currmove)):
            self._send(Info(string=string))
            return
        if not isinstance(score, Score | None):
            score = Score("cp", score)  # type: ignore[arg-type]
        pv = pv.split() if isinstance(pv, str) else pv
        elapsed = self.elapsed_ms()
        nps = None if nodes is None else int(nodes * 1000 / max(elapsed, 0.001))
        self._send(Info(depth, score, nodes, nps, hashfull, int(elapsed), currmove, tuple(pv), string))
