"""Narrows down the exact score of a position, with one question to the solver at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Score, Solved

from .base import SearchControl, mate_score
from .greedy import greedy_moves

if TYPE_CHECKING:
    from ..kernel.solver import Solver


class Solution:
    """What is proved so far: the score lies from `lower` to `upper`, and `move` gets at least `lower`."""

    def __init__(self, solver: Solver, control: SearchControl) -> None:
        self._solver = solver
        self._root = control.root
        self._control = control
        self._top_score = control.root.top_score()
        self.lower = -(self._top_score - 2)
        self.upper = self._top_score - 1
        self.move: int | None = None

    @property
    def is_won(self) -> bool:
        return self.lower > 0

    @property
    def is_lost(self) -> bool:
        return self.upper < 0

    @property
    def is_decided(self) -> bool:
        return self.is_won or self.is_lost

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    def find_value(self) -> bool:
        """Decide who wins. Like the other searches, returns False if the budget ran out."""
        return self.is_decided or self._ask(1)

    def find_distance(self, horizon: int | None = None) -> bool:
        """Find the exact score, or stop once neither side can win within `horizon` plies."""
        if horizon is None:
            in_time = self.find_value()
        else:
            latest_win = max(self._top_score - horizon, 1)
            in_time = self._ask(latest_win) and (self.is_won or self._ask(1 - latest_win))
        while in_time and self.is_decided and not self.is_exact:
            in_time = self._ask((self.lower + self.upper + 1) // 2)
        return in_time

    def best_line(self, first_move: int | None = None) -> list[int] | None:
        """Once the score is exact, the moves to the end of the game under best play."""
        line: list[int] = []
        node, score, move = self._root, self.lower, first_move
        while not node.is_over():
            if move is None and self._solver.bound(node, score, self._control.budget) is None:
                return None
            move = self._solver.root_move() if move is None else move
            line.append(greedy_moves(node)[0] if move is None else move)
            node, score, move = node.after(line[-1]), -score, None
        return line

    def first_best_of(self, moves: list[int]) -> int:
        """The first of the moves that is proved to be as good as the best known."""
        # Before any proof, the solver's move in hand is the most promising one that is not yet refuted.
        known = next(move for move in (self.move, self._solver.root_move(), moves[0]) if move in moves)
        return next(move for move in moves if move == known or self._gets_lower_bound(move))

    def plies_to_end(self) -> int:
        """In a decided game, the most plies that the winner needs."""
        return self._top_score - (self.lower if self.is_won else -self.upper)

    def score(self) -> Score:
        return mate_score(self.plies_to_end(), self.is_won) if self.is_decided else Score("cp", 0)

    def report_progress(self) -> None:
        move = self._solver.root_move()
        self._control.search.report(
            nodes=self._control.budget.spent(),
            hashfull=self._solver.permille_full(),
            currmove=None if move is None else self._control.kernel.move_name(move),
        )

    def _gets_lower_bound(self, move: int) -> bool:
        if self._control.budget.ran_out():
            return False
        bound = self._solver.bound(self._root.after(move), 1 - self.lower, self._control.budget)
        return bound is not None and -bound >= self.lower

    def _ask(self, target: int) -> bool:
        bound = self._solver.bound(self._root, target, self._control.budget)
        if bound is None:
            return False
        if bound >= target:
            self.lower, self.move = bound, self._solver.root_move()
        else:
            self.upper = bound
        return True


def solve(solver: Solver, control: SearchControl, distance: bool) -> Solved:
    """Answer `go solve`."""
    solution = Solution(solver, control)
    control.allow(progress=solution.report_progress)
    if distance:
        line = solution.best_line() if solution.find_distance() else None
        if line is None:
            return Solved("unknown")
        control.report(len(line), solution.score(), line, solver.permille_full())
        solution.move = line[0]
    else:
        solution.find_value()
        solution.report_progress()
    if solution.is_won and solution.move is not None:
        return Solved("win", control.kernel.move_name(solution.move))
    return Solved("loss" if solution.is_lost else "unknown")
