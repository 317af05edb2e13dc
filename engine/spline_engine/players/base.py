"""What all the bundled engines share: the kernel, perft and tables of a chosen size."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from spline_protocol import Engine, Option, Search
from spline_rules import Game, Position

from .. import kernel

if TYPE_CHECKING:
    from ..kernel.kernels import Kernel
    from .control import SearchControl

MEGABYTE = 1 << 20
HASH = Option("Hash", "spin", 256, 1, 1 << 18)
PERFT_CHECK_INTERVAL = 64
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


class KernelEngine(Engine):
    author = "the spline-arena project"

    def __init__(self) -> None:
        self.notice = None if kernel.is_compiled() else INTERPRETED
        self._kernel: Kernel | None = None
        self.tables = Tables()

    def kernel_for(self, game: Game) -> Kernel:
        if self._kernel is None or self._kernel.game is not game:
            self._kernel = kernel.load(game)
        return self._kernel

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
            from .on_rules import count_leaves

            for name in position.legal_moves():
                yield name, count_leaves(position.play(name), depth, search)
            return
        kernel = self.kernel_for(position.game)
        root, budget = kernel.root(position), kernel.budget(PERFT_CHECK_INTERVAL)
        budget.allow(None, search.should_stop)
        for move in root.legal_moves():
            leaves = root.after(move).perft(depth, budget)
            yield kernel.move_name(move), None if budget.ran_out() else leaves


class Tables:
    """An engine's tables, each built when it is first needed. Together they take no more than `Hash`."""

    def __init__(self) -> None:
        self._built_for: tuple[Kernel, int] | None = None
        self._tables: dict[Callable[[int], Any], Any] = {}

    def get(self, build: Callable[[int], _Table], size: int, control: SearchControl) -> _Table:
        """The table that `build`, a method of the kernel, makes. A change of board or of `Hash` discards them all."""
        wanted_for = control.kernel, hash_bytes(control.search)
        if self._tables and self._built_for != wanted_for:
            self._tables.clear()
            # A table and the budget of its last search refer to each other.
            gc.collect()
        self._built_for = wanted_for
        if build not in self._tables:
            self._tables[build] = _build_what_fits(build, size, control.search)
        table: _Table = self._tables[build]
        return table

    def clear_each(self) -> None:
        for table in self._tables.values():
            table.clear()


def _build_what_fits(build: Callable[[int], _Table], size: int, search: Search) -> _Table:
    try:
        return build(size)
    except MemoryError:
        if size <= MEGABYTE:
            raise
    search.report(string=f"warning: no room for a table of {size // MEGABYTE} MB; trying half of that")
    return _build_what_fits(build, size // 2, search)
