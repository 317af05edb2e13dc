"""The champion: a heuristic search, and the solver as soon as a proof is within reach."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING

from spline_protocol import Search, Solved
from spline_rules import Position
from spline_rules.geometry import SIZES

from .. import kernel
from ..tables.options import ALPHABETA_OPTIONS
from .base import HASH, MEGABYTE, KernelEngine, hash_bytes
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
    games = MappingProxyType(dict.fromkeys(kernel.GAMES, SIZES))
    options = (HASH, *ALPHABETA_OPTIONS)

    def new_game(self) -> None:
        self.tables.clear_each()

    def choose(self, position: Position, search: Search) -> str:
        effort = Effort(self.kernel_for(position.game), search)
        search.allot((search.clock_ms or 0) / effort.kernel.moves_to_plan_for(position) + 0.8 * search.increment_ms)
        root = effort.kernel.root(position)
        deepening = Deepening(self._searcher_for(effort), root, effort)
        if search.limits.depth is not None:
            deepening.run(max(search.limits.depth, 1))
        elif len(deepening.moves) == 1 and not search.limits.infinite:
            deepening.run(FORCED_MOVE_DEPTH)
        elif effort.kernel.has_solver and _proof_is_within_reach(position, search):
            solution = Solution(self._solver_for(effort), root, effort)
            return effort.kernel.move_name(_deepen_and_solve(deepening, solution, effort))
        else:
            deepening.run()
        return effort.kernel.move_name(deepening.moves[0])

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        effort = Effort(self.kernel_for(position.game), search)
        root = effort.kernel.root(position)
        if effort.kernel.has_solver:
            return solve(self._solver_for(effort), root, effort, distance)
        if position.game.solvable == "no":
            return Solved("unknown")
        return solve_by_deepening(self._searcher_for(effort), root, effort, distance)

    def _searcher_for(self, effort: Effort) -> AlphaBeta:
        searcher = self.tables.get(effort.kernel.alphabeta, _transposition_bytes(effort), effort)
        searcher.configure(effort.search.options)
        return searcher

    def _solver_for(self, effort: Effort) -> Solver:
        return self.tables.get(effort.kernel.solver, hash_bytes(effort.search) - _transposition_bytes(effort), effort)


def _transposition_bytes(effort: Effort) -> int:
    size = hash_bytes(effort.search)
    return min(size // 4, MOST_FOR_TRANSPOSITIONS) if effort.kernel.has_solver else size


def _proof_is_within_reach(position: Position, search: Search) -> bool:
    """Two more empty cells about double a proof. The easier positions need a tenth of the usual nodes."""
    empty_cells = len(position.game.geometry.names) - position.ply
    nodes = min(search.limits.nodes or MOST_NODES_TO_EXPECT, search.remaining_ms() * SOLVER_NODES_PER_MS)
    return bool(min(nodes, MOST_NODES_TO_EXPECT) >= 2 ** (empty_cells / 2 - 6))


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
