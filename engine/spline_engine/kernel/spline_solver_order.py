"""The move order of Spline's solver: how a move looks, plus how it has fared so far."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.patterns import Weights

from .board import Board
from .native import Int, IntArray, Void, cclass, cfunc, final, inline, ints_in
from .spline import SplineNode
from .spline_ordering import Ordering

ALWAYS_SUCCEEDS = 1024
FADING_BITS = 4


@final
@cclass
class SolverOrder:
    """The same answer to the same move leads to positions that are proved already, so replies are remembered too."""

    _with_parity: Ordering
    _without_parity: Ordering
    _cells: Int
    _memory: object
    _successes: IntArray
    """Rows of one fading score per cell: a row for each number of balls, then one for each side and last move."""

    def __init__(self, board: Board, weights: Weights) -> None:
        self._with_parity = Ordering(board, weights, True)
        self._without_parity = Ordering(board, weights, False)
        self._cells = board.cell_count
        self._memory = memory = allocate(4 * 3 * self._cells * self._cells)
        self._successes = ints_in(memory)

    def clear(self) -> None:
        for at in range(3 * self._cells * self._cells):
            self._successes[at] = 0

    @cfunc
    @inline
    def rank_moves(self, node: SplineNode, count: Int) -> Void:
        ordering = self._with_parity if node.has_parity else self._without_parity
        for index in range(count):
            cell = node.moves[index]
            node.ranks[index] = (
                ALWAYS_SUCCEEDS * ordering.rank(node, cell)
                + ordering.history * self._successes[self._history_row(node) + cell]
                + ordering.reply * self._successes[self._reply_row(node) + cell]
            )

    @cfunc
    @inline
    def reward(self, node: SplineNode, winner: Int) -> Void:
        """Raise the move that succeeded, and lower those that were tried before it."""
        for index in range(winner + 1):
            goal = ALWAYS_SUCCEEDS if index == winner else -ALWAYS_SUCCEEDS
            self._move_toward(self._history_row(node) + node.moves[index], goal)
            self._move_toward(self._reply_row(node) + node.moves[index], goal)

    @cfunc
    @inline
    def _move_toward(self, at: Int, goal: Int) -> Void:
        self._successes[at] += (goal - self._successes[at]) >> FADING_BITS

    @cfunc
    @inline
    def _history_row(self, node: SplineNode) -> Int:
        return self._cells * node.ply

    @cfunc
    @inline
    def _reply_row(self, node: SplineNode) -> Int:
        return self._cells * (self._cells + 2 * node.last_move + node.has_parity)
