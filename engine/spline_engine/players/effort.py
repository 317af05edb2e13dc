"""Shares the limits of one `go` among the stages of a search, and reports on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from spline_protocol import Score, Search

if TYPE_CHECKING:
    from ..kernel.entry import Kernel

# Nodes between two looks at the clock: a few tenths of a millisecond.
CHECK_INTERVAL = 1024
PROGRESS_INTERVAL_MS = 1000


def mate_score(plies: int, winning: bool) -> Score:
    own_moves = (plies + 1) // 2
    return Score("mate", own_moves if winning else -own_moves)


class Effort:
    def __init__(self, kernel: Kernel, search: Search, check_interval: int = CHECK_INTERVAL) -> None:
        self.kernel = kernel
        self.search = search
        self.budget = kernel.budget(check_interval)
        self.node_limit = None if search.limits.nodes is None else max(search.limits.nodes, 1)
        self.time_limit_ms = search.elapsed_ms() + search.remaining_ms()
        self._progress_due_ms = PROGRESS_INTERVAL_MS

    def allow(self, share: float = 1.0, progress: Callable[[], None] | None = None) -> None:
        """Let searches run until this share of the nodes or time is gone, calling `progress` once a second."""
        deadline_ms = self.time_limit_ms * share

        def should_stop() -> bool:
            elapsed_ms = self.search.elapsed_ms()
            if progress and elapsed_ms >= self._progress_due_ms:
                self._progress_due_ms = int(elapsed_ms) + PROGRESS_INTERVAL_MS
                progress()
            return elapsed_ms >= deadline_ms or self.search.should_stop()

        self.budget.allow(self.node_limit and int(min(self.node_limit, 1 << 62) * share), should_stop)

    def report(self, depth: int, score: Score, line: Sequence[int], hashfull: int | None = None) -> None:
        names = [self.kernel.move_name(move) for move in line]
        self.search.report(depth=depth, score=score, nodes=self.budget.spent(), pv=names, hashfull=hashfull)
