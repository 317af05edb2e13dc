"""The strongest engine: a heuristic search, and the solver as soon as a proof is within reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Option, Search, Solved
from spline_rules import Position
from spline_rules.geometry import SIZES

from .. import kernel
from ..tables.options import ALPHABETA_OPTIONS
from .base import HASH, MEGABYTE, KernelEngine, SearchControl, hash_bytes
from .deepening import Deepening, solve_by_deepening
from .solving import Solution, solve

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.solver import Solver

SOLVER = Option("Solver", "check", True)
MOST_FOR_TRANSPOSITIONS = 256 * MEGABYTE
# With one sensible move there is nothing to decide, but a short search gives it a score.
FORCED_MOVE_DEPTH = 2
SOLVER_NODES_PER_SEARCH_NODE = 2
SOLVER_NODES_PER_MS = 2000
MOST_NODES_TO_EXPECT = 10**8


class Player(KernelEngine):
    name = "alphabeta"
    games = dict.fromkeys(kernel.GAMES, SIZES)
    options = (HASH, SOLVER, *ALPHABETA_OPTIONS)

    def choose(self, position: Position, search: Search) -> str:
        control = self.begin(position, search)
        search.allot((search.clock_ms or 0) / control.kernel.moves_to_plan_for(position) + 0.8 * search.increment_ms)
        deepening = Deepening(self._searcher_for(control), control.root, control)
        if search.limits.depth is not None:
            deepening.run(max(search.limits.depth, 1))
        elif len(deepening.moves) == 1 and not search.limits.infinite:
            deepening.run(FORCED_MOVE_DEPTH)
        elif position.game.has_exact_solver and search.options[SOLVER.name] and _proof_is_in_reach(position, control):
            solution = Solution(self._solver_for(control), control)
            return control.kernel.move_name(_deepen_and_solve(deepening, solution, control))
        else:
            deepening.run()
        return control.kernel.move_name(deepening.moves[0])

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        control = self.begin(position, search)
        if position.game.has_exact_solver:
            return solve(self._solver_for(control), control, distance)
        return solve_by_deepening(self._searcher_for(control), position, control, distance)

    def _searcher_for(self, control: SearchControl) -> AlphaBeta:
        searcher = self.table(control.kernel.alphabeta, _transposition_bytes(control), control)
        searcher.configure(control.search.options)
        return searcher

    def _solver_for(self, control: SearchControl) -> Solver:
        size = hash_bytes(control.search) - _transposition_bytes(control)
        return self.table(control.kernel.solver, size, control)


def _transposition_bytes(control: SearchControl) -> int:
    size = hash_bytes(control.search)
    return min(size // 4, MOST_FOR_TRANSPOSITIONS) if control.kernel.game.has_exact_solver else size


def _proof_is_in_reach(position: Position, control: SearchControl) -> bool:
    search = control.search
    nodes = min(search.limits.nodes or MOST_NODES_TO_EXPECT, search.remaining_ms() * SOLVER_NODES_PER_MS)
    return min(nodes, MOST_NODES_TO_EXPECT) >= control.kernel.nodes_for_an_easy_proof(position)


def _deepen_and_solve(deepening: Deepening, solution: Solution, control: SearchControl) -> int:
    """Run the search and the solver in turns, and return the move. The solver's table keeps its work between turns.

    A proved win is played at once. After a proved loss the search goes on alone, for the move that resists best.
    """
    nodes_before = 0
    while deepening.deepen():
        if deepening.plies_to_end is None:
            turn = SOLVER_NODES_PER_SEARCH_NODE * (control.budget.spent() - nodes_before)
            control.allow(turn, solution.report_progress)
            solution.find_value()
            nodes_before = control.budget.spent()
        if solution.move is not None:
            control.report(solution.plies_to_end(), solution.score(), [solution.move])
            return solution.move
    if solution.is_lost and deepening.plies_to_end is None:
        control.report(solution.plies_to_end(), solution.score(), deepening.moves[:1])
    return deepening.moves[0]
