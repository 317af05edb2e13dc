"""What the players ask of an exact solver: does the side to move reach a target score?

Scores are those of `Node.score_of_win_in`. A target of 1 asks for any win, a higher one for a win in time, and a lower
one for holding out long enough. The game must have no draws, and no move that loses outright.
"""

from .budget import Budget
from .native import Int, Void, cclass, inline
from .node import NO_MOVE, Node


@cclass
class Solver:
    _budget: Budget
    _root_ply: Int
    _root_move: Int

    def bound(self, root: Node, target: Int, budget: Budget) -> int | None:
        """A lower bound on the score if it reaches the target, else an upper bound; None if the budget ran out."""
        self._budget, self._root_ply, self._root_move = budget, root.ply, NO_MOVE
        return -root.score_of_win_in(0) if root.is_over() else self._bound_of_ongoing(root, target)

    def root_move(self) -> int | None:
        """The move being tried, or the one that reached the target. None if no move had to be tried."""
        return None if self._root_move == NO_MOVE else self._root_move

    def clear(self) -> None:
        """Forget all that earlier searches have learnt."""
        raise NotImplementedError

    def permille_full(self) -> int:
        raise NotImplementedError

    def _bound_of_ongoing(self, root: Node, target: Int) -> int | None:
        raise NotImplementedError

    @inline
    def _try_at_root(self, node: Node, move: Int) -> Void:
        if node.ply == self._root_ply:
            self._root_move = move
