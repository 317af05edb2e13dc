"""Spline's evaluation: open lines and waiting threats, weighed apart for the side that has the parity."""

from spline_engine.tables.patterns import Patterns, Weights

from .board import Board
from .heuristics import HAVING_THE_MOVE, PatternHeuristics
from .native import Cells, Int, Lines, ccall, final, inline, lowest, popcount
from .node import Node
from .spline import SplineNode
from .spline_ordering import Ordering


@final
class SplineHeuristics(PatternHeuristics):
    """The role is whether a side has the parity."""

    _ordering_with_parity: Ordering
    _ordering_without: Ordering

    def __init__(self, board: Board, patterns: Patterns, weights: Weights, ordering: Weights) -> None:
        PatternHeuristics.__init__(self, board, patterns, weights)
        self._ordering_with_parity = Ordering(board, ordering, True)
        self._ordering_without = Ordering(board, ordering, False)

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        spline: SplineNode = node  # type: ignore[assignment]
        if spline.has_parity:
            return self._ordering_with_parity.rank(spline, move)
        return self._ordering_without.rank(spline, move)

    @ccall
    def evaluate(self, node: Node) -> Int:
        spline: SplineNode = node  # type: ignore[assignment]
        role: Int = spline.has_parity
        empty = spline.mine & spline.theirs
        total = (
            self.see(HAVING_THE_MOVE, role, 1)
            + self._worth_of_side(spline, spline.mine ^ empty, spline.my_threats, role, 1)
            + self._worth_of_side(spline, spline.theirs ^ empty, spline.their_threats, 1 - role, -1)
        )
        while empty:
            pattern = self._pattern_of(spline, lowest(empty))
            total += self.see(pattern, role, 1) + self.see(pattern, 1 - role, -1)
            empty &= empty - 1
        return total

    @inline
    def _worth_of_side(self, node: SplineNode, lines: Lines, threats: Cells, role: Int, sign: Int) -> Int:
        total: Int = 0
        while threats:
            total += self.see(self.first_of_cell[lowest(threats)], role, sign)
            threats &= threats - 1
        while lines:
            total += self.see(self._pattern_of(node, lowest(lines)), role, sign)
            lines &= lines - 1
        return total

    @inline
    def _pattern_of(self, node: SplineNode, line: Int) -> Int:
        gaps = self.board.line_cells[line] & ~node.filled
        return self.first_of_line[line] + 8 * popcount(gaps) + popcount(gaps & ~node.playable)
