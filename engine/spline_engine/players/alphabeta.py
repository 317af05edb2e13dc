"""The champion: a heuristic search, and the solver as soon as a proof is within reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Search, Solved
from spline_rules import Position

from .base import HASH, MEGABYTE, Kept, KernelEngine, hash_bytes
from .deepening import Deepening
from .effort import Effort
from .forced_wins import solve_by_deepening
from .solving import Solution, solve

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.solver import Solver

MOST_FOR_TRANSPOSITIONS = 256 * MEGABYTE
# With one sensible move there is nothing to decide, but a short search gives it a score.
FORCED_MOVE_DEPTH = 2
SOLVER_NODES_PER_SEARCH_NODE = 2
SOLVER_NODES_PER_MS = 2000
MOST_NODES_TO_EXPECT = 10**8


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
        if search.limits.depth is not None:
            deepening.run(max(search.limits.depth, 1))
        elif len(deepening.moves) == 1 and not search.limits.infinite:
            deepening.run(FORCED_MOVE_DEPTH)
        elif _proof_is_within_reach(position, search):
            solution = Solution(self._solver_for(effort), root, effort)
            return effort.kernel.move_name(_deepen_and_solve(deepening, solution, effort))
        else:
            deepening.run()
        return effort.kernel.move_name(deepening.moves[0])

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        effort = Effort(self.kernel_for(position.game), search)
        root = effort.kernel.root(position)
        if position.game.has_draws:
            return solve_by_deepening(self._searcher_for(effort), root, effort, distance)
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


def _proof_is_within_reach(position: Position, search: Search) -> bool:
    """Two more empty cells about double a proof. The easier positions need a tenth of the usual nodes."""
    if position.game.has_draws:
        return False
    nodes = min(search.limits.nodes or MOST_NODES_TO_EXPECT, search.remaining_ms() * SOLVER_NODES_PER_MS)
    return bool(min(nodes, MOST_NODES_TO_EXPECT) >= 2 ** (_empty_cells(position) / 2 - 6))


def _deepen_and_solve(deepening: Deepening, solution: Solution, effort: Effort) -> int:
    """The two take turns, and the solver's table carries its work from one turn to the next.

    A proved win is played at once. After a proved loss the search goes on alone, for the move that resists best.
    """
    nodes_before = 0
    while deepening.deepen():
        if deepening.plies_to_end is None:
            turn = SOLVER_NODES_PER_SEARCH_NODE * (effort.budget.spent() - nodes_before)
            effort.allow(turn, solution.report_progress)
            solution.find_value()
            nodes_before = effort.budget.spent()
        if solution.move is not None:
            effort.report(solution.plies_to_end(), solution.score(), [solution.move])
            return solution.move
    if solution.is_lost and deepening.plies_to_end is None:
        effort.report(solution.plies_to_end(), solution.score(), deepening.moves[:1])
    return deepening.moves[0]
