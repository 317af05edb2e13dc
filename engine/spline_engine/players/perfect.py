"""Plays by the solver alone: the fastest win, or else the slowest loss."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING

from spline_protocol import Search, Solved
from spline_rules import Position

from .base import HASH, Kept, KernelEngine, hash_bytes
from .effort import Effort
from .greedy import greedy_moves
from .solving import Solution, solve

if TYPE_CHECKING:
    from ..kernel.solver import Solver

LONGEST_GAME = 30


class Player(KernelEngine):
    name = "perfect"
    games = MappingProxyType({"spline": (3, 4)})
    options = (HASH,)

    def __init__(self) -> None:
        super().__init__()
        self._solver: Kept[Solver] = Kept(lambda kernel, size: kernel.solver(size))

    def new_game(self) -> None:
        if self._solver.table:
            self._solver.table.clear()

    def choose(self, position: Position, search: Search) -> str:
        solver, effort = self._prepare(position, search)
        root = effort.kernel.root(position)
        horizon = None if search.limits.depth is None else min(max(search.limits.depth, 1), LONGEST_GAME)
        moves = greedy_moves(root)
        search.random.shuffle(moves)
        solution = Solution(solver, root, effort)
        effort.allow(progress=solution.report_progress)
        solution.find_distance(horizon)
        move = solution.first_best_of(moves)
        line = solution.best_line(move) if solution.is_exact else None
        effort.report(
            solution.plies_to_end() if solution.is_decided else horizon or 1, solution.score(), line or [move]
        )
        return effort.kernel.move_name(move)

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        solver, effort = self._prepare(position, search)
        return solve(solver, effort.kernel.root(position), effort, distance)

    def _prepare(self, position: Position, search: Search) -> tuple[Solver, Effort]:
        kernel = self.kernel_for(position.game)
        return self._solver.get(kernel, hash_bytes(search), search), Effort(kernel, search)
