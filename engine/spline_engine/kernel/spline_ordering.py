"""Which Spline move to try first. The weights are tuned to make the solver's proofs small."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.patterns import Weights

from .board import Board
from .heuristics import set_weights
from .native import Flag, Int, IntArray, Ints128, Void, Weight, bit, cfunc, final, inline, ints_in, popcount
from .spline import SplineNode

FORK_RANK = 100000
ALWAYS_SUCCEEDS = 1024
FADING_BITS = 4


@final
class Ordering:
    """For one side: the side with the parity wants a quiet game, and the other needs threats."""

    history: Int
    reply: Int
    _board: Board
    _cell: Ints128
    _extends: Weight
    _extends_two_short: Weight
    _extends_three_short: Weight
    _blocks: Weight
    _blocks_two_short: Weight
    _blocks_three_short: Weight
    _blocks_last_move: Weight
    _forces: Weight
    _threatens_above: Weight
    _opens: Weight
    _opens_mine: Weight
    _opens_theirs: Weight
    _idle: Weight

    def __init__(self, board: Board, weights: Weights, has_parity: Flag) -> None:
        weight = {name: pair[has_parity] for name, pair in weights.items()}
        of_level = {side: weight.pop(f"side {side}") for side in range(2, 7)}
        supports, supports_top = weight.pop("supports"), weight.pop("supports top")
        self._board = board
        self._cell = [0] * 128
        for cell in range(board.cell_count - 1):
            side = board.side[cell]
            self._cell[cell] = of_level[side] + (supports_top if side == 3 else supports) * popcount(board.above[cell])
        self.history, self.reply = weight.pop("history"), weight.pop("reply")
        set_weights(self, weight)

    @cfunc
    def rank(self, node: SplineNode, cell: Int) -> Int:
        through = self._board.lines_through[cell]
        extended, blocked = through & node.mine, through & node.theirs
        opened = node.opened_by(cell)
        playable = node.playable ^ bit(cell) | opened
        new_threats = node.threats_made_by(cell)
        must_block = (node.my_threats | new_threats) & playable
        if must_block & (must_block - 1):
            return FORK_RANK
        lines_opened = self._board.lines_through_any(opened)
        return (
            self._cell[cell]
            + self._extends * popcount(extended)
            + self._extends_two_short * popcount(extended & node.two_short())
            + self._extends_three_short * popcount(extended & node.three_short())
            + self._blocks * popcount(blocked)
            + self._blocks_two_short * popcount(blocked & node.two_short())
            + self._blocks_three_short * popcount(blocked & node.three_short())
            + self._blocks_last_move * (blocked & self._board.lines_through[node.last_move] != 0)
            + self._idle * (extended | blocked == 0)
            + self._forces * (must_block != 0)
            + self._threatens_above * (new_threats & ~playable & ~node.my_threats != 0)
            + self._opens * popcount(opened)
            + self._opens_mine * popcount(lines_opened & node.mine)
            + self._opens_theirs * popcount(lines_opened & node.theirs)
        )


@final
class SolverOrder:
    """The solver's order: how a move looks, plus how it has fared so far.

    The same answer to the same move leads to positions that are proved already, so replies are remembered too.
    """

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

    @inline
    def reward(self, node: SplineNode, winner: Int) -> Void:
        """Raise the move that succeeded, and lower those that were tried before it."""
        for index in range(winner + 1):
            goal = ALWAYS_SUCCEEDS if index == winner else -ALWAYS_SUCCEEDS
            self._move_toward(self._history_row(node) + node.moves[index], goal)
            self._move_toward(self._reply_row(node) + node.moves[index], goal)

    @inline
    def _move_toward(self, at: Int, goal: Int) -> Void:
        self._successes[at] += (goal - self._successes[at]) >> FADING_BITS

    @inline
    def _history_row(self, node: SplineNode) -> Int:
        return self._cells * node.ply

    @inline
    def _reply_row(self, node: SplineNode) -> Int:
        return self._cells * (self._cells + 2 * node.last_move + node.has_parity)
