"""One side's limits during a game, as the `go` line to send and the time to allow."""

from spline_protocol.commands import format_command
from spline_protocol.messages import Go, Limits

from ...model.tournament import Limit, Timeouts


class Clock:
    """If it is `running`, `go` has a `%d` for White's time and one for Black's, which are each clock's `shown_ms`."""

    def __init__(self, limit: Limit, increments_ms: tuple[int, int], timeouts: Timeouts) -> None:
        self.running = limit.clock_ms is not None
        go = format_command(Go(Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes)))
        times = " p1time %d p2time %d p1inc {} p2inc {}".format(*increments_ms) if self.running else ""
        self.go = f"\n{go}{times}\n".encode()
        self._limit = limit
        self._increment_ms = limit.increment_ms
        self._margin_ms = timeouts.margin_ms
        self._untimed_ms = timeouts.move_ms
        self.reset()

    def reset(self) -> None:
        # A clock that starts empty is lent its increment for the first move.
        self.shown_ms = self._remaining_ms = float(self._limit.clock_ms or self._increment_ms)
        allowed_ms = self._remaining_ms or self._limit.movetime_ms
        self.allowed_seconds = (allowed_ms + self._margin_ms if allowed_ms else self._untimed_ms) / 1000

    def spend(self, seconds: float) -> None:
        left = self._remaining_ms - seconds * 1000
        self._remaining_ms = left = (left if left > 0 else 0) + self._increment_ms
        self.shown_ms = left if left > 1 else 1  # Some engines read 0 as no clock.
        self.allowed_seconds = (left + self._margin_ms) / 1000


def clocks(white: Limit, black: Limit, timeouts: Timeouts) -> tuple[Clock, Clock]:
    """An opponent with no clock is shown as having the same as the side that has one."""
    increments = [limit.increment_ms for limit in (white, black) if limit.clock_ms is not None] or [0]
    both = increments[0], increments[-1]
    return Clock(white, both, timeouts), Clock(black, both, timeouts)
