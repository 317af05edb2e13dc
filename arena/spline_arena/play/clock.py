"""One side's limits during a game, as the `go` line to send and the time to allow."""

from functools import lru_cache

from spline_protocol.commands import format_command
from spline_protocol.messages import Go, Limits

from ..tournament import Limit, Timeouts


class Clock:
    """`fixed_go` is set when the `go` line is the same on every move."""

    def __init__(self, limit: Limit, timeouts: Timeouts) -> None:
        self._limit = limit
        self._margin_ms = timeouts.margin_ms
        self._remaining_ms = float(limit.clock_ms or 0)
        self.fixed_go = None if limit.clock_ms else _fixed_go(limit)
        allowed_ms = limit.clock_ms or limit.movetime_ms
        self.allowed_seconds = (allowed_ms + timeouts.margin_ms if allowed_ms else timeouts.move_ms) / 1000

    def go(self, white: "Clock", black: "Clock") -> str:
        """An opponent with no clock is shown as having this side's."""
        first, second = (self if clock.fixed_go else clock for clock in (white, black))
        limits = Limits(
            nodes=self._limit.nodes,
            depth=self._limit.depth,
            # Never 0, which some engines take to mean that there is no clock.
            p1time=max(int(first._remaining_ms), 1),
            p2time=max(int(second._remaining_ms), 1),
            p1inc=first._limit.increment_ms,
            p2inc=second._limit.increment_ms,
        )
        return format_command(Go(limits))

    def spend(self, seconds: float) -> None:
        self._remaining_ms = max(self._remaining_ms - seconds * 1000, 0) + self._limit.increment_ms
        self.allowed_seconds = (self._remaining_ms + self._margin_ms) / 1000


@lru_cache(maxsize=16)
def _fixed_go(limit: Limit) -> str:
    return format_command(Go(Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes)))
