"""The evaluation of Spline+: what stands in each line, and which balls are free to move."""

from .native import Cells, Int, ccall, cclass, cfunc, final, inline, lowest, popcount
from .node import LIFT, Node
from .pattern_heuristics import HAVING_THE_MOVE, PatternHeuristics
from .spline_plus import PlusNode

PLACEMENT_RANK = 100
PINNING_LOAD = 2


@final
@cclass
class PlusHeuristics(PatternHeuristics):
    """The role is whether a side is to move."""

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        return 0 if move >= LIFT else PLACEMENT_RANK

    @ccall
    def evaluate(self, node: Node) -> Int:
        plus: PlusNode = node  # type: ignore[assignment]
        filled = plus.own | plus.other
        total = self.see(HAVING_THE_MOVE, 1, 1)
        total += self._worth_of_balls(plus.own, filled, 1, 1) + self._worth_of_balls(plus.other, filled, 0, -1)
        for line in range(self.board.line_count):
            cells = self.board.line_cells[line]
            own, other = popcount(cells & plus.own), popcount(cells & plus.other)
            pattern = self.first_of_line[line] + popcount(cells & plus.playable)
            total += self.see(pattern + 25 * own + 5 * other, 1, 1) + self.see(pattern + 25 * other + 5 * own, 0, -1)
        return total

    @cfunc
    @inline
    def _worth_of_balls(self, balls: Cells, filled: Cells, role: Int, sign: Int) -> Int:
        total: Int = 0
        while balls:
            cell = lowest(balls)
            load = min(popcount(self.board.above[cell] & filled), PINNING_LOAD)
            total += self.see(self.first_of_cell[cell] + load, role, sign)
            balls &= balls - 1
        return total
