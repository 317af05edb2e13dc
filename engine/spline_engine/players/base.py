"""What all the bundled engines share: the kernel, their tables, the limits of a search, and perft."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from spline_protocol import Engine, Option, Score, Search
from spline_protocol.engine import count_leaves
from spline_rules import Position

from .. import kernel

if TYPE_CHECKING:
    from ..kernel.kernels import Kernel

MEGABYTE = 1 << 20
HASH = Option("Hash", "spin", 256, 1, 1 << 18)
# Nodes between two looks at the clock: a few tenths of a millisecond.
CHECK_INTERVAL = 256
PERFT_CHECK_INTERVAL = 64
PROGRESS_INTERVAL_MS = 1000
DEEPEST_PERFT = 1000
INTERPRETED = (
    "the kernel is not compiled, so searches are about 100 times slower; reinstall with a C compiler "
    "(on Windows, with MinGW's gcc on the path, or from the wheel)"
)

_Table = TypeVar("_Table")


def hash_bytes(search: Search) -> int:
    return int(search.options["Hash"]) * MEGABYTE


def has_kernel(position: Position) -> bool:
    return position.game.name in kernel.GAMES


def mate_score(plies: int, winning: bool) -> Score:
    own_moves = (plies + 1) // 2
    return Score("mate", own_moves if winning else -own_moves)


class SearchControl:
    """One `go`: its kernel and root, and the budget of nodes that all the stages of its search share."""

    def __init__(self, kernel: Kernel, position: Position, search: Search, check_interval: int) -> None:
        self.kernel = kernel
        self.root = kernel.root(position)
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


class KernelEngine(Engine):
    author = "the spline-arena project"

    def __init__(self) -> None:
        self.notice = None if kernel.is_compiled() else INTERPRETED
        self._kernel: Kernel | None = None
        self._hash: object = None
        self._tables: dict[Callable[[int], Any], Any] = {}

    def new_game(self) -> None:
        for table in self._tables.values():
            table.clear()

    def begin(self, position: Position, search: Search, check_interval: int = CHECK_INTERVAL) -> SearchControl:
        """Start a search on the kernel for the position's game. A change of board or of `Hash` discards the tables."""
        if self._kernel is None or self._kernel.game is not position.game or self._hash != search.options.get("Hash"):
            self._kernel, self._hash = kernel.load(position.game), search.options.get("Hash")
            if self._tables:
                self._tables.clear()
                # A table and the budget of its last search refer to each other.
                gc.collect()
        return SearchControl(self._kernel, position, search, check_interval)

    def table(self, build: Callable[[int], _Table], size: int, control: SearchControl) -> _Table:
        """The table that `build`, which is the kernel's, makes when it is first needed."""
        if build not in self._tables:
            self._tables[build] = _build_what_fits(build, size, control.search)
        table: _Table = self._tables[build]
        return table

    def perft(self, position: Position, depth: int, search: Search) -> int | None:
        """Count the leaves, and report each move's share of them as `info string MOVE: COUNT`."""
        if position.outcome or depth == 0:
            return int(depth == 0)
        total = 0
        for move, leaves in self._leaves_by_move(position, min(depth, DEEPEST_PERFT) - 1, search):
            if leaves is None:
                return None
            search.report(string=f"{move}: {leaves}")
            total += leaves
        return total

    def _leaves_by_move(self, position: Position, depth: int, search: Search) -> Iterator[tuple[str, int | None]]:
        if not has_kernel(position):
            for name in position.legal_moves():
                yield name, count_leaves(position.play(name), depth, search)
            return
        control = self.begin(position, search, PERFT_CHECK_INTERVAL)
        control.allow()
        for move in control.root.legal_moves():
            leaves = control.root.after(move).perft(depth, control.budget)
            yield control.kernel.move_name(move), None if control.budget.ran_out() else leaves


def _build_what_fits(build: Callable[[int], _Table], size: int, search: Search) -> _Table:
    try:
        return build(size)
    except MemoryError:
        if size <= MEGABYTE:
            raise
    search.report(string=f"warning: no room for a table of {size // MEGABYTE} MB; trying half of that")
    return _build_what_fits(build, size // 2, search)
