"""The champion: a heuristic search, and the solver as soon as a proof is within reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Search, Solved
from spline_rules import Position

from .base import HASH, MEGABYTE, Kept, KernelEngine, hash_bytes
from .deepening import DEEPEST, Deepening
from .effort import Effort
from .solving import Solution, solve

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.node import Node
    from ..kernel.solver import Solver

MOST_FOR_TRANSPOSITIONS = 256 * MEGABYTE
FIRST_LOOK_DEPTH = 4
FIRST_LOOK_SHARE = 0.25
SOLVER_SHARE = 0.7
SOLVER_NODES_PER_MS = 5000


class Player(KernelEngine):
    name = "alphabeta"
    options = (HASH,)

    def __init__(self) -> None:
        super().__init__()
        self._searcher: Kept[AlphaBeta] = Kept(lambda kernel, size: kernel.alphabeta(size))
        self._solver: Kept[Solver] = Kept(lambda kernel, size: kernel.solver(size))

    def new_game(self) -> None:
        for table in (self._searcher.table, self._solver.table):
            if table:
                table.clear()

    def choose(self, position: Position, search: Search) -> str:
        search.allot((search.clock_ms or 0) / _moves_to_plan_for(position) + 0.8 * search.increment_ms)
        effort = Effort(self.kernel_for(position.game), search)
        root = effort.kernel.root(position)
        deepening = Deepening(self._searcher_for(effort), root, effort)
        last_depth = DEEPEST if search.limits.depth is None else max(search.limits.depth, 1)
        if len(deepening.moves) == 1 and search.limits.depth is None and not search.limits.infinite:
            last_depth = FIRST_LOOK_DEPTH
        elif search.limits.depth is None and _proof_is_within_reach(position, effort):
            return effort.kernel.move_name(self._choose_with_solver(root, deepening, effort))
        effort.allow()
        deepening.deepen(last_depth)
        if effort.budget.ran_out():
            deepening.report()
        return effort.kernel.move_name(deepening.moves[0])

    def _choose_with_solver(self, root: Node, deepening: Deepening, effort: Effort) -> int:
        effort.allow(FIRST_LOOK_SHARE)
        deepening.deepen(FIRST_LOOK_DEPTH)
        if deepening.plies_to_end is not None:
            return deepening.moves[0]
        solution = Solution(self._solver_for(effort), root, effort)
        effort.allow(SOLVER_SHARE, solution.report_progress)
        solution.find_value()
        if solution.move is not None:
            effort.report(solution.plies_to_end(), solution.score(), [solution.move])
            return solution.move
        effort.allow()
        deepening.deepen()
        if solution.is_lost and deepening.plies_to_end is None:
            effort.report(solution.plies_to_end(), solution.score(), deepening.moves[:1])
        elif effort.budget.ran_out():
            deepening.report()
        return deepening.moves[0]

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        effort = Effort(self.kernel_for(position.game), search)
        root = effort.kernel.root(position)
        if position.game.has_draws:
            return _solve_by_deepening(self._searcher_for(effort), root, effort, distance)
        return solve(self._solver_for(effort), root, effort, distance)

    def _searcher_for(self, effort: Effort) -> AlphaBeta:
        return self._searcher.get(effort.kernel, _transposition_bytes(effort), effort.search)

    def _solver_for(self, effort: Effort) -> Solver:
        return self._solver.get(effort.kernel, hash_bytes(effort.search) - _transposition_bytes(effort), effort.search)


def _transposition_bytes(effort: Effort) -> int:
    size = hash_bytes(effort.search)
    return size if effort.kernel.game.has_draws else min(size // 4, MOST_FOR_TRANSPOSITIONS)


def _empty_cells(position: Position) -> int:
    return len(position.game.geometry.names) - (position.white | position.black).bit_count()


def _moves_to_plan_for(position: Position) -> float:
    """Time spent on Spline matters only until the solver takes over, at about 35 empty cells."""
    return 20 if position.game.has_draws else 4 + max(_empty_cells(position) - 35, 0) / 2


def _proof_is_within_reach(position: Position, effort: Effort) -> bool:
    """A proof takes about twice the nodes for every two empty cells; the easier ones take a tenth of that."""
    nodes = min(effort.node_limit or float("inf"), effort.time_limit_ms * SOLVER_NODES_PER_MS)
    return not position.game.has_draws and nodes >= 2 ** (_empty_cells(position) / 2 - 6)


def _solve_by_deepening(searcher: AlphaBeta, root: Node, effort: Effort, distance: bool) -> Solved:
    """`go solve` for a game that the solver does not know. It finds forced wins and losses, but proves no draw."""
    effort.allow(progress=lambda: effort.search.report(nodes=effort.budget.spent()))
    if distance:
        # Reduced searches may have left wins in the table that are not the fastest.
        searcher.clear()
    first = _search_to_the_end(searcher, root, effort, distance)
    if first is None:
        return Solved("unknown")
    if distance:
        line, node = first.moves[:1], root.after(first.moves[0])
        while not node.is_over():
            rest = _search_to_the_end(searcher, node, effort, distance)
            if rest is None:
                return Solved("unknown")
            line, node = [*line, rest.moves[0]], node.after(rest.moves[0])
        effort.report(len(line), first.score(), line)
    return Solved("win", effort.kernel.move_name(first.moves[0])) if first.value > 0 else Solved("loss")


def _search_to_the_end(searcher: AlphaBeta, root: Node, effort: Effort, exact: bool) -> Deepening | None:
    deepening = Deepening(searcher, root, effort, selective=not exact)
    while deepening.depth < DEEPEST and deepening.search_next_depth():
        plies = deepening.plies_to_end
        # A search sees wins in one at its leaves, so at this depth no shorter win can have been missed.
        if plies is not None and (not exact or deepening.depth >= plies - 2):
            return deepening
    return None
