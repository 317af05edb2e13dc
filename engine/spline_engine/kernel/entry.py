"""The way into the kernel, the same whether it is compiled or interpreted."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from spline_rules import Game, Position

from .alphabeta import MATE, AlphaBeta
from .board import Board
from .budget import Budget
from .hashing import Dice
from .mcts import Tree
from .native import COMPILED
from .node import LIFT, Node
from .solver import Solver
from .spline import SplineNode, has_parity
from .spline_plus import LAST_PLY, PlusNode
from .spline_weights import SplineWeights


class Kernel:
    """The nodes and searches for one game on one size. Sizes of memory are in bytes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.compiled = bool(COMPILED)
        self.mate = MATE
        self._board = Board(game.geometry)
        self._nodes = _NODES_BY_PLY[game.name](self._board)
        for node, child in pairwise(self._nodes):
            node.link(child)

    def root(self, position: Position) -> Node:
        """The node for an unfinished position. It takes the place of any earlier root."""
        self._nodes[position.ply].load(position)
        root: Node = self._nodes[position.ply]
        return root

    def move_name(self, move: int) -> str:
        names = self.game.geometry.names
        origin, target = divmod(move, LIFT)
        return f"{names[origin - 1]}-{names[target]}" if origin else names[target]

    def budget(self, interval: int) -> Budget:
        return Budget(interval)

    def dice(self, seed: int) -> Dice:
        return Dice(seed)

    def tree(self, size: int) -> Tree:
        return Tree(size)

    def alphabeta(self, size: int) -> AlphaBeta:
        return AlphaBeta(size)

    def solver(self, size: int) -> Solver:
        return Solver(self._board, self.game.geometry, size)


def _spline_nodes(board: Board) -> list[SplineNode]:
    weights = SplineWeights(board, False), SplineWeights(board, True)
    return [SplineNode(board, weights[has_parity(board, balls)], balls) for balls in range(board.cell_count + 1)]


def _plus_nodes(board: Board) -> list[PlusNode]:
    return [PlusNode(board, ply) for ply in range(LAST_PLY + 1)]


_NODES_BY_PLY: dict[str, Callable[[Board], Sequence[Any]]] = {"spline": _spline_nodes, "spline-plus": _plus_nodes}
