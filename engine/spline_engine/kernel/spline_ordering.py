"""Which Spline move to try first. The weights are tuned to make the solver's proofs small."""

from spline_engine.tables.patterns import Weights

from .board import Board
from .native import Flag, Int, Ints128, bit, cclass, cfunc, final, popcount
from .spline import SplineNode

FORK_RANK = 100000


@final
@cclass
class Ordering:
    """For one side: the side with the parity wants a quiet game, and the other needs threats."""

    history: Int
    reply: Int
    _board: Board
    _cell: Ints128
    _extends: Int
    _extends_two_short: Int
    _extends_three_short: Int
    _blocks: Int
    _blocks_two_short: Int
    _blocks_three_short: Int
    _blocks_last_move: Int
    _forces: Int
    _threatens_above: Int
    _opens: Int
    _opens_mine: Int
    _opens_theirs: Int
    _idle: Int

    def __init__(self, board: Board, weights: Weights, has_parity: Flag) -> None:
        weight = {name: pair[has_parity] for name, pair in weights.items()}
        self._board = board
        self._cell = [0] * 128
        for cell in range(board.cell_count - 1):
            supports = weight["supports top" if board.side[cell] == 3 else "supports"]
            self._cell[cell] = weight[f"side {board.side[cell]}"] + supports * popcount(board.above[cell])
        self.history = weight["history"]
        self.reply = weight["reply"]
        self._extends = weight["extends"]
        self._extends_two_short = weight["extends two short"]
        self._extends_three_short = weight["extends three short"]
        self._blocks = weight["blocks"]
        self._blocks_two_short = weight["blocks two short"]
        self._blocks_three_short = weight["blocks three short"]
        self._blocks_last_move = weight["blocks last move"]
        self._forces = weight["forces"]
        self._threatens_above = weight["threatens above"]
        self._opens = weight["opens"]
        self._opens_mine = weight["opens mine"]
        self._opens_theirs = weight["opens theirs"]
        self._idle = weight["idle"]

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
