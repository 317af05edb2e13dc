"""Plays by the solver alone: the fastest win, or else the slowest loss."""

from types import MappingProxyType

from spline_protocol import Search, Solved
from spline_rules import Position

from .base import HASH, KernelEngine, SearchControl, hash_bytes
from .greedy import greedy_moves
from .solving import Solution, solve

LONGEST_GAME = 30
# The time in which an idle machine finds who wins, even on the empty board.
ENOUGH_MS = {"spline": 10, "spire": 1000}


class Player(KernelEngine):
    name = "perfect"
    games = MappingProxyType({"spline": (3, 4), "spire": (4,)})
    options = (HASH,)
    _has_warned = False

    def choose(self, position: Position, search: Search) -> str:
        control = self.begin(position, search)
        horizon = None if search.limits.depth is None else min(max(search.limits.depth, 1), LONGEST_GAME)
        moves = greedy_moves(control.root)
        search.random.shuffle(moves)
        solution = Solution(self.table(control.kernel.solver, hash_bytes(search), control), control)
        control.allow(progress=solution.report_progress)
        solution.find_distance(horizon)
        if not solution.is_decided:
            self._warn_once(_limit_that_held_back(control), search)
        move = solution.first_best_of(moves)
        line = solution.best_line(move) if solution.is_exact else None
        control.report(
            solution.plies_to_end() if solution.is_decided else horizon or 1, solution.score(), line or [move]
        )
        return control.kernel.move_name(move)

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        control = self.begin(position, search)
        return solve(self.table(control.kernel.solver, hash_bytes(search), control), control, distance)

    def _warn_once(self, limit: str | None, search: Search) -> None:
        if limit and not self._has_warned:
            self._has_warned = True
            search.report(
                string=f"warning: {limit} holds perfect back, so it is guessing some moves; "
                f"to lift that, give it its own `limit: {{depth: {LONGEST_GAME}}}`"
            )


def _limit_that_held_back(control: SearchControl) -> str | None:
    """Why a search proved nothing, unless it was told to stop or the machine was busy."""
    limits = control.search.limits
    if not control.budget.ran_out():
        return f"depth {limits.depth}"
    if limits.nodes is not None and control.budget.spent() >= limits.nodes:
        return f"nodes {limits.nodes}"
    if limits.movetime is not None and limits.movetime < ENOUGH_MS[control.kernel.game.name]:
        return f"movetime {limits.movetime}"
    return None
