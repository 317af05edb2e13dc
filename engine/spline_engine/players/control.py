"""Holds the stages of a search to the limits of one `go`, and reports on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from spline_protocol import Score, Search

if TYPE_CHECKING:
    from ..kernel.kernels import Kernel

# Nodes between two looks at the clock: a few tenths of a millisecond.
CHECK_INTERVAL = 256
PROGRESS_INTERVAL_MS = 1000


def mate_score(plies: int, winning: bool) -> Score:
    own_moves = (plies + 1) // 2
    return Score("mate", own_moves if winning else -own_moves)


class SearchControl:
    """The kernel, the `go` that it is answering, and the budget of nodes that all its searches share."""

    def __init__(self, kernel: Kernel, search: Search, check_interval: int = CHECK_INTERVAL) -> None:
        self.kernel = kernel
        self.search = search
        self.budget = kernel.budget(check_interval)
        self._node_limit = None if search.limits.nodes is None else max(search.limits.nodes, 1)
        self._progress_due_ms = PROGRESS_INTERVAL_MS

    def allow(self, more_nodes: int | None = None, progress: Callable[[], None] | None = None) -> None:
        """Let searches run to the limits of the `go`, or for so many more nodes. `progress` is called once a second."""

        def should_stop() -> bool:
            if progress and (elapsed_ms := self.search.elapsed_ms()) >= self._progress_due_ms:
                self._progress_due_ms = int(elapsed_ms) + PROGRESS_INTERVAL_MS
                progress()
            return self.search.should_stop()

        stage_limit = None if more_nodes is None else self.budget.spent() + more_nodes
        limits = [limit for limit in (self._node_limit, stage_limit) if limit is not None]
        self.budget.allow(min(limits, default=None), should_stop)

    def report(self, depth: int, score: Score, line: Sequence[int], hashfull: int | None = None) -> None:
        names = [self.kernel.move_name(move) for move in line]
        self.search.report(depth=depth, score=score, nodes=self.budget.spent(), pv=names, hashfull=hashfull)
