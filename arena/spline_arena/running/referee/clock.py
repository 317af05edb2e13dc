"""One side's limits during a game, as the `go` line to send and the time to allow."""

from spline_protocol.commands import format_command
from spline_protocol.messages import Go, Limits

from ...model.tournament import Limit, Timeouts


class Clock:
    """`go` is the whole line unless the clock is `running`, when `times` completes it."""

    def __init__(self, limit: Limit, timeouts: Timeouts) -> None:
        self.running = limit.clock_ms is not None
        self.go = format_command(Go(Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes)))
        self._increment_ms = limit.increment_ms
        self._timeouts = timeouts
        # A clock that starts empty is lent its increment for the first move.
        self._remaining_ms = float(limit.clock_ms or limit.increment_ms)
        allowed_ms = self._remaining_ms or limit.movetime_ms
        self.allowed_seconds = (allowed_ms + self._timeouts.margin_ms if allowed_ms else self._timeouts.move_ms) / 1000

    def times(self, white: "Clock", black: "Clock") -> str:
        """An opponent with no clock is shown as having this side's. Never 0, which some engines read as no clock."""
        first = white if white.running else self
        second = black if black.running else self
        return (
            f" p1time {int(first._remaining_ms) or 1} p2time {int(second._remaining_ms) or 1}"
            f" p1inc {first._increment_ms} p2inc {second._increment_ms}"
        )

    def spend(self, seconds: float) -> None:
        left = self._remaining_ms - seconds * 1000
        self._remaining_ms = (left if left > 0 else 0) + self._increment_ms
        self.allowed_seconds = (self._remaining_ms + self._timeouts.margin_ms) / 1000
