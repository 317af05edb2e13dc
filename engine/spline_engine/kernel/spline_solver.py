"""The exact solver for Spline.

It searches depth-first. Each answer comes with the lines that it relies on, so that it settles other positions too.
"""

from spline_engine.tables.patterns import Weights
from spline_rules.geometry import Geometry

from .board import Board
from .native import Cells, Flag, Int, Lines, Void, bit, cfunc, final, inline, lowest
from .node import NO_MOVE, Node
from .solver import Solver
from .spline import SplineNode
from .spline_ordering import SolverOrder
from .spline_proofs import Proof, ProofTable
from .spline_symmetry import Symmetry

SUCCEEDED = -1


@final
class SplineSolver(Solver):
    _board: Board
    _symmetry: Symmetry
    _table: ProofTable
    _order: SolverOrder
    _proof: Proof
    """Where each step of the search leaves its result."""
    _failures: list[Proof]
    """For each number of balls, why the moves that were tried so far in that position fail."""

    def __init__(self, board: Board, geometry: Geometry, weights: Weights, size: int) -> None:
        self._board = board
        self._symmetry = Symmetry(board, geometry)
        self._table = ProofTable(board, self._symmetry, size)
        self._order = SolverOrder(board, weights)
        self._proof = Proof()
        self._failures = [Proof() for _ in range(board.cell_count)]

    def clear(self) -> None:
        self._table.clear()
        self._order.clear()

    def permille_full(self) -> int:
        return self._table.permille_full()

    def _bound_of_ongoing(self, root: Node, target: Int) -> int | None:
        node: SplineNode = root  # type: ignore[assignment]
        self._root_move = node.winning_move()
        if self._root_move != NO_MOVE:
            return node.score_of_win_in(1)
        self._search(node, self._symmetry.start(node.ply, node.filled), target)
        return None if self._budget.ran_out() else self._proof.score

    @cfunc
    def _search(self, node: SplineNode, shape: Cells, target: Int) -> Void:
        """Decide a position in which the side to move cannot win at once."""
        if not self._budget.spend() or self._is_out_of_range(node, target):
            return
        count = node.list_candidates()
        if count <= 1:
            # To follow a forced move is cheaper than to look it up.
            self._search_moves(node, count, target)
        elif not self._recall(node, shape, target):
            self._search_moves(node, count, target)
            if not self._budget.exhausted:
                self._table.store(shape, self._proof, target)

    @inline
    def _is_out_of_range(self, node: SplineNode, target: Int) -> Flag:
        soonest_loss = -node.score_of_win_in(2)
        soonest_win = node.score_of_win_in(3)
        if target <= soonest_loss:
            self._proof.set(soonest_loss, 0, 0)
        elif target > soonest_win:
            self._proof.set(soonest_win, self._lines_won_at_once(node), 0)
        return not soonest_loss < target <= soonest_win

    @inline
    def _recall(self, node: SplineNode, shape: Cells, target: Int) -> Flag:
        """Look for a proof in the table, except at the root, which needs a move as well."""
        if node.ply == self._root_ply:
            return False
        return self._table.recall(shape, node.mine, node.theirs, target, self._proof)

    @cfunc
    def _search_moves(self, node: SplineNode, count: Int, target: Int) -> Void:
        """Try the moves until one succeeds. If all fail, the proof relies on the lines of every failure."""
        failure: Proof = self._failures[node.ply]
        failure.set(-node.score_of_win_in(2), 0, 0)
        unknown = self._recall_moves(node, count, target, failure) if count > 1 else count
        if unknown == SUCCEEDED:
            return
        if unknown > 1:
            self._order.rank_moves(node, unknown)
        for index in range(unknown):
            self._search_move(node, node.pick_best(index, unknown), target)
            if self._budget.exhausted:
                return
            if self._proof.score >= target:
                if count > 1:
                    self._order.reward(node, index)
                return
            failure.widen(self._proof)
        self._proof.set(failure.score, self._lines_won_at_once(node), self._lines_that_punish(node))
        self._proof.widen(failure)

    @inline
    def _recall_moves(self, node: SplineNode, count: Int, target: Int, failure: Proof) -> Int:
        """Look up every move before searching any. Keeps the unknown ones and counts them, or returns SUCCEEDED."""
        for index in range(count):
            self._table.expect(self._symmetry.shape_after(node.ply, node.moves[index]))
        unknown: Int = 0
        for index in range(count):
            cell = node.moves[index]
            if not self._recall_move(node, cell, target):
                node.moves[unknown] = cell
                unknown += 1
            elif self._proof.score >= target:
                return SUCCEEDED
            else:
                failure.widen(self._proof)
        return unknown

    @inline
    def _recall_move(self, node: SplineNode, cell: Int, target: Int) -> Flag:
        shape = self._symmetry.shape_after(node.ply, cell)
        closed = self._board.lines_through[cell]
        if not self._table.recall(shape, node.theirs & ~closed, node.mine, 1 - target, self._proof):
            return False
        self._try_at_root(node, cell)
        self._proof.back_up(closed)
        return True

    @inline
    def _search_move(self, node: SplineNode, cell: Int, target: Int) -> Void:
        self._try_at_root(node, cell)
        node.play(cell)
        self._search(node.next, self._symmetry.follow(node.ply, cell), 1 - target)
        self._proof.back_up(self._board.lines_through[cell])

    @inline
    def _lines_won_at_once(self, node: SplineNode) -> Lines:
        """The lines that the side to move would complete now, if they were open to it."""
        return self._board.lines_through_any(node.playable) & node.one_short()

    @cfunc
    def _lines_that_punish(self, node: SplineNode) -> Lines:
        """Enough of the opponent's lines to win at once against every move that is not a candidate."""
        lines: Lines = 0
        cells = node.playable if node.their_threats else 0
        while cells:
            cell = lowest(cells)
            wins = (node.playable ^ bit(cell) | node.opened_by(cell)) & node.their_threats
            winning_lines = self._board.lines_through_any(wins) & node.theirs & node.one_short()
            if not winning_lines & lines:
                lines |= winning_lines & ~(winning_lines - 1)
            cells &= cells - 1
        return lines
