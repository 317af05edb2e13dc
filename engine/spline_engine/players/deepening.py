"""Iterative deepening at the root of the alpha-beta search, for a move or for a forced result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Score, Solved
from spline_rules import Position

from .base import SearchControl, mate_score
from .greedy import greedy_moves

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.node import Node

DEEPEST = 48


class Deepening:
    """A search that can be taken up again after its budget has run out. `moves` holds the root's, best first."""

    def __init__(
        self, searcher: AlphaBeta, root: Node, control: SearchControl, selective: bool = True, trusts_table: bool = True
    ) -> None:
        self._searcher = searcher
        self._root = root
        self._control = control
        self.depth = 0
        self.value = searcher.evaluate(root)
        self.moves = greedy_moves(root)
        control.search.random.shuffle(self.moves)
        self.moves.sort(key=lambda move: searcher.rank(root, move), reverse=True)
        searcher.begin(control.budget, selective, trusts_table)

    @property
    def plies_to_end(self) -> int | None:
        return self._searcher.plies_to_end(self.value)

    def run(self, last_depth: int = DEEPEST) -> None:
        while self.deepen(last_depth):
            pass

    def deepen(self, last_depth: int = DEEPEST) -> bool:
        """Search one ply deeper and report. False once the budget is out, the depth reached or the game decided."""
        if self.depth >= min(last_depth, DEEPEST) or self.plies_to_end is not None:
            return False
        self._control.allow()
        finished = self.search_next_depth()
        self.report()
        return finished

    def search_next_depth(self) -> bool:
        best = None
        for move in list(self.moves):
            value = self._searcher.score_move(self._root, move, self.depth + 1, best)
            if self._control.budget.ran_out():
                return False
            if best is None or value > best:
                best = value
                self.moves.remove(move)
                self.moves.insert(0, move)
        self.depth, self.value = self.depth + 1, best or 0
        return True

    def score(self) -> Score:
        plies = self.plies_to_end
        return Score("cp", self.value) if plies is None else mate_score(plies, self.value > 0)

    def report(self) -> None:
        line = self._searcher.best_line(self._root, self.moves[0], self.plies_to_end or self.depth)
        self._control.report(self.depth, self.score(), line)


def solve_by_deepening(searcher: AlphaBeta, position: Position, control: SearchControl, distance: bool) -> Solved:
    """Answer `go solve` in a game with no exact solver. This finds forced wins and losses, but proves no draw."""
    control.allow(progress=lambda: control.search.report(nodes=control.budget.spent()))
    if distance or not control.kernel.key_holds_history:
        # The table may hold wins that are not the fastest, or scores from other histories that would hide a win.
        searcher.clear()
    root, plies_left = control.root, control.kernel.last_ply - position.ply
    first = _search_to_the_end(searcher, root, control, plies_left, distance)
    if first is None:
        return Solved("unknown")
    if distance:
        line, node = first.moves[:1], root.after(first.moves[0])
        while not node.is_over():
            rest = _search_to_the_end(searcher, node, control, plies_left - len(line), distance)
            if rest is None:
                return Solved("unknown")
            line, node = [*line, rest.moves[0]], node.after(rest.moves[0])
        control.report(len(line), first.score(), line)
    else:
        control.search.report(nodes=control.budget.spent())
    return Solved("win", control.kernel.move_name(first.moves[0])) if first.value > 0 else Solved("loss")


def _search_to_the_end(
    searcher: AlphaBeta, root: Node, control: SearchControl, plies_left: int, exact: bool
) -> Deepening | None:
    """A search that has proved a win or a loss, with its exact distance if that is asked for; or None."""
    deepening = Deepening(searcher, root, control, selective=not exact, trusts_table=control.kernel.key_holds_history)
    while deepening.depth < DEEPEST and deepening.search_next_depth():
        plies = deepening.plies_to_end
        # The table may hold a long win from an earlier ply, for which there is no longer time.
        if plies is None or plies > plies_left:
            continue
        if not exact or deepening.depth + root.plies_seen_ahead() >= plies - 1:
            return deepening
    return None
