"""The exact solver for Spline: does the side to move reach a target score?

A target of 1 asks for any win, a higher one for a win in time, and a lower one for holding out long enough.
"""

from spline_rules.geometry import Geometry

from .board import Board
from .budget import Budget
from .memory import allocate
from .native import Cells, Flag, Int, IntArray, Lines, Void, bit, cclass, cfunc, final, inline, ints_in, lowest
from .node import NO_MOVE, ONGOING
from .proofs import Proof, ProofTable
from .spline import SplineNode
from .symmetry import Symmetry

SUCCESS_SCALE = 1024


@final
@cclass
class Solver:
    """Each step leaves its result in `_proof`."""

    _board: Board
    _symmetry: Symmetry
    _table: ProofTable
    _budget: Budget
    _proof: Proof
    _memory: list[object]
    _history: IntArray
    """By number of balls and cell: how often the move has lately succeeded."""
    _replies: IntArray
    """The same, by side, the move before and cell."""
    _root_balls: Int
    _root_move: Int

    def __init__(self, board: Board, geometry: Geometry, size: int) -> None:
        self._board = board
        self._symmetry = Symmetry(board, geometry)
        self._table = ProofTable(board, self._symmetry, size)
        self._proof = Proof()
        self._forget_successes()

    def clear(self) -> None:
        self._table.clear()
        self._forget_successes()

    def _forget_successes(self) -> None:
        history, replies = allocate(4 * 128 * 128), allocate(4 * 2 * 128 * 128)
        self._memory = [history, replies]
        self._history, self._replies = ints_in(history), ints_in(replies)

    def bound(self, root: SplineNode, target: Int, budget: Budget) -> int | None:
        """A lower bound on the score if it reaches the target, else an upper bound; None if the budget ran out."""
        self._root_balls = root.balls
        self._root_move = root.winning_move()
        if root.state != ONGOING:
            return -root.score_of_win_in(0)
        if self._root_move != NO_MOVE:
            return root.score_of_win_in(1)
        self._budget = budget
        self._search(root, self._symmetry.start(root.balls, root.filled), target)
        return None if budget.ran_out() else self._proof.score

    def root_move(self) -> int | None:
        """The move being tried, or the one that reached the target. None if no move had to be tried."""
        return None if self._root_move == NO_MOVE else self._root_move

    def permille_full(self) -> int:
        return self._table.permille_full()

    @cfunc
    def _search(self, node: SplineNode, shape: Cells, target: Int) -> Void:
        """Decide a position in which the side to move cannot win at once."""
        if not self._budget.spend() or self._is_out_of_range(node, target):
            return
        count = node.list_candidates()
        if count <= 1:
            # Following a forced move is cheaper than looking it up.
            self._search_moves(node, count, target)
        elif node.balls == self._root_balls or not self._table.recall(
            shape, node.mine, node.theirs, target, self._proof
        ):
            self._search_moves(node, count, target)
            if not self._budget.exhausted:
                self._table.store(shape, self._proof, target)

    @cfunc
    @inline
    def _is_out_of_range(self, node: SplineNode, target: Int) -> Flag:
        soonest_loss = -node.score_of_win_in(2)
        soonest_win = node.score_of_win_in(3)
        if target <= soonest_loss:
            self._proof.set(soonest_loss, 0, 0)
        elif target > soonest_win:
            self._proof.set(soonest_win, self._lines_won_at_once(node), 0)
        return not soonest_loss < target <= soonest_win

    @cfunc
    def _search_moves(self, node: SplineNode, count: Int, target: Int) -> Void:
        """One move that succeeds is a proof. If all fail, the proof relies on whatever any of their refutations do."""
        score: Int = -node.score_of_win_in(2)
        mine: Lines = 0
        theirs: Lines = 0
        unknown: Int = count
        if count > 1:
            for index in range(count):
                self._table.expect(self._symmetry.shape_after(node.balls, node.moves[index]))
            unknown = 0
            for index in range(count):
                cell = node.moves[index]
                if not self._recall_move(node, cell, target):
                    node.moves[unknown] = cell
                    unknown += 1
                elif self._proof.score >= target:
                    return
                else:
                    score, mine, theirs = (
                        max(score, self._proof.score),
                        mine | self._proof.mine,
                        theirs | self._proof.theirs,
                    )
            self._rank_moves(node, unknown)
        for index in range(unknown):
            self._search_move(node, node.pick_best(index, unknown), target)
            if self._budget.exhausted:
                return
            if self._proof.score >= target:
                if count > 1:
                    self._reward(node, index)
                return
            score, mine, theirs = max(score, self._proof.score), mine | self._proof.mine, theirs | self._proof.theirs
        self._proof.set(score, mine | self._lines_won_at_once(node), theirs | self._lines_that_punish(node))

    @cfunc
    @inline
    def _recall_move(self, node: SplineNode, cell: Int, target: Int) -> Flag:
        shape = self._symmetry.shape_after(node.balls, cell)
        left_to_them = node.theirs & ~self._board.lines_through[cell]
        if not self._table.recall(shape, left_to_them, node.mine, 1 - target, self._proof):
            return False
        if node.balls == self._root_balls:
            self._root_move = cell
        self._back_up(cell)
        return True

    @cfunc
    @inline
    def _search_move(self, node: SplineNode, cell: Int, target: Int) -> Void:
        if node.balls == self._root_balls:
            self._root_move = cell
        node.play(cell)
        self._symmetry.follow(node.balls, cell)
        self._search(node.next, self._symmetry.shape_after(node.balls, cell), 1 - target)
        self._back_up(cell)

    @cfunc
    @inline
    def _back_up(self, cell: Int) -> Void:
        """Turn a proof for the position after a move into one for the move, which closes some lines by itself."""
        self._proof.set(-self._proof.score, self._proof.theirs, self._proof.mine & ~self._board.lines_through[cell])

    @cfunc
    @inline
    def _lines_won_at_once(self, node: SplineNode) -> Lines:
        """The lines that the side to move would complete now, if they were open to it."""
        return self._board.lines_through_any(node.playable) & node.one_short()

    @cfunc
    def _lines_that_punish(self, node: SplineNode) -> Lines:
        """Enough of the opponent's lines to win at once against every move that is not a candidate."""
        if not node.their_threats:
            return 0
        lines: Lines = 0
        cells = node.playable
        while cells:
            cell = lowest(cells)
            cells &= cells - 1
            wins = (node.playable & ~bit(cell) | node.opened_by(cell)) & node.their_threats
            winning_lines = self._board.lines_through_any(wins) & node.theirs & node.one_short()
            if not winning_lines & lines:
                lines |= winning_lines & ~(winning_lines - 1)
        return lines

    @cfunc
    @inline
    def _rank_moves(self, node: SplineNode, count: Int) -> Void:
        for index in range(count):
            cell = node.moves[index]
            node.ranks[index] = (
                SUCCESS_SCALE * node.rank(cell)
                + node.weights.history * self._history[128 * node.balls + cell]
                + node.weights.reply * self._replies[128 * (2 * node.last_move + node.balls % 2) + cell]
            )

    @cfunc
    @inline
    def _reward(self, node: SplineNode, winner: Int) -> Void:
        """Raise the move that succeeded, and lower those that were tried before it."""
        for index in range(winner + 1):
            cell = node.moves[index]
            step = SUCCESS_SCALE // 16 if index == winner else -SUCCESS_SCALE // 16
            at = 128 * node.balls + cell
            self._history[at] += step - (self._history[at] >> 4)
            at = 128 * (2 * node.last_move + node.balls % 2) + cell
            self._replies[at] += step - (self._replies[at] >> 4)
