"""What all the bundled engines share: the kernel, perft and tables of a chosen size."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from spline_protocol import Engine, Option, Search
from spline_rules import Game, Position

from .. import kernel

if TYPE_CHECKING:
    from ..kernel.entry import Kernel

MEGABYTE = 1 << 20
HASH = Option("Hash", "spin", 256, 1, 1 << 18)
PERFT_CHECK_INTERVAL = 64
INTERPRETED = "the kernel is not compiled, so searches are about 100 times slower; reinstall with a C compiler"

_Table = TypeVar("_Table")


def hash_bytes(search: Search) -> int:
    return int(search.options["Hash"]) * MEGABYTE


class KernelEngine(Engine):
    author = "the spline-arena project"

    def __init__(self) -> None:
        self.notice = None if kernel.is_compiled() else INTERPRETED
        self._kernel: Kernel | None = None

    def kernel_for(self, game: Game) -> Kernel:
        if self._kernel is None or self._kernel.game is not game:
            self._kernel = kernel.load(game)
        return self._kernel

    def perft(self, position: Position, depth: int, search: Search) -> int | None:
        if position.outcome or depth == 0:
            return int(depth == 0)
        kernel = self.kernel_for(position.game)
        budget = kernel.budget(PERFT_CHECK_INTERVAL)
        budget.allow(None, search.should_stop)
        leaves = kernel.root(position).perft(min(depth, 1000), budget)
        return None if budget.ran_out() else leaves


class Kept(Generic[_Table]):
    """A table that is built when it is first needed, and kept until the game or the size of memory changes."""

    def __init__(self, build: Callable[[Kernel, int], _Table]) -> None:
        self._build = build
        self._built_for: tuple[Kernel, int] | None = None
        self.table: _Table | None = None

    def get(self, kernel: Kernel, size: int, search: Search) -> _Table:
        if self.table is None or self._built_for != (kernel, size):
            self.table = None
            self.table = self._build_what_fits(kernel, size, search)
            self._built_for = kernel, size
        return self.table

    def _build_what_fits(self, kernel: Kernel, size: int, search: Search) -> _Table:
        try:
            return self._build(kernel, size)
        except MemoryError:
            if size <= MEGABYTE:
                raise
            search.report(string=f"warning: no room for a table of {size // MEGABYTE} MB; trying half of that")
            return self._build_what_fits(kernel, size // 2, search)
