"""One `Kernel` class for each game. The players reach its nodes and searches, compiled or not, only through these."""

from itertools import pairwise
from typing import Any

from spline_engine.tables.layout import Layout
from spline_engine.tables.options import DEFAULTS, Settings
from spline_engine.tables.patterns import Weights, spline_patterns, spline_plus_patterns
from spline_engine.tables.weights import ordering, spline, spline_plus
from spline_rules import Game, Position

from .alphabeta import AlphaBeta
from .board import Board
from .budget import Budget
from .contacts import Contacts
from .draws import LAST_PLY
from .hashing import Dice
from .heuristics import Heuristics
from .mcts import Tree
from .node import LIFT, MOVE_CODES, Node
from .pylos import TAKEN, PylosNode
from .pylos_heuristics import PylosHeuristics
from .solver import Solver
from .spargo import LAST_SPARGO_PLY, SpargoNode
from .spargo_heuristics import SpargoHeuristics
from .spire import SpireNode
from .spire_heuristics import SpireHeuristics
from .spline import SplineNode
from .spline_heuristics import SplineHeuristics
from .spline_plus import PlusNode
from .spline_plus_heuristics import PlusHeuristics
from .trail import Trail


class Kernel:
    """The nodes and searches for one game on one size. Each game has a subclass. Sizes of memory are in bytes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._board = Board(Layout(game.geometry))
        self._nodes = self._node_for_each_ply()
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
        return AlphaBeta(self._unweighed_heuristics(), size)

    def solver(self, size: int, weights: Weights = ordering.WEIGHTS) -> Solver:
        """The exact solver of a game that `has_exact_solver`."""
        raise NotImplementedError

    def heuristics(self, settings: Settings = DEFAULTS) -> Heuristics:
        heuristics = self._unweighed_heuristics()
        heuristics.weigh(settings)
        return heuristics

    def moves_to_plan_for(self, position: Position) -> float:
        """Among how many of its moves alpha-beta should share its clock."""
        return 20

    def _unweighed_heuristics(self) -> Heuristics:
        raise NotImplementedError

    def _node_for_each_ply(self) -> list[Any]:
        raise NotImplementedError


class SplineKernel(Kernel):
    def solver(self, size: int, weights: Weights = ordering.WEIGHTS) -> Solver:
        return Solver(self._board, self.game.geometry, weights, size)

    def _unweighed_heuristics(self) -> Heuristics:
        return SplineHeuristics(self._board, spline_patterns(self.game.geometry), spline.WEIGHTS, ordering.WEIGHTS)

    def moves_to_plan_for(self, position: Position) -> float:
        """Time matters only until the solver takes over, at about 35 empty cells."""
        return 4 + max(len(self.game.geometry.names) - position.ply - 35, 0) / 2

    def _node_for_each_ply(self) -> list[Any]:
        return [SplineNode(self._board, balls) for balls in range(len(self.game.geometry.names) + 1)]


class PlusKernel(Kernel):
    def _unweighed_heuristics(self) -> Heuristics:
        return PlusHeuristics(self._board, spline_plus_patterns(self.game.geometry), spline_plus.WEIGHTS)

    def _node_for_each_ply(self) -> list[Any]:
        return [PlusNode(self._board, ply) for ply in range(LAST_PLY + 1)]


class PylosKernel(Kernel):
    def move_name(self, move: int) -> str:
        taken, step = divmod(move, MOVE_CODES)
        cells = [self.game.geometry.names[digit - 1] for digit in (taken % TAKEN, taken // TAKEN) if digit]
        return "x".join([Kernel.move_name(self, step), *cells])

    def _unweighed_heuristics(self) -> Heuristics:
        return PylosHeuristics(self._board)

    def _node_for_each_ply(self) -> list[Any]:
        trail = Trail(len(self.game.geometry.names), LAST_PLY)
        return [PylosNode(self._board, trail, ply) for ply in range(LAST_PLY + 1)]


class SpireKernel(Kernel):
    def move_name(self, move: int) -> str:
        names = self.game.geometry.names
        red, target = divmod(move, LIFT)
        return f"r{names[red - 1]}+{names[target]}" if red else names[target]

    def moves_to_plan_for(self, position: Position) -> float:
        """A game is short, and its second half is searched to the end in a moment."""
        return 4

    def _unweighed_heuristics(self) -> Heuristics:
        return SpireHeuristics(self._board)

    def _node_for_each_ply(self) -> list[Any]:
        return [SpireNode(self._board) for _ in range(len(self.game.geometry.names) + 1)]


class SpargoKernel(Kernel):
    def moves_to_plan_for(self, position: Position) -> float:
        return self.game.size**2

    def _unweighed_heuristics(self) -> Heuristics:
        return SpargoHeuristics(self._board)

    def _node_for_each_ply(self) -> list[Any]:
        geometry = self.game.geometry
        contacts, trail = Contacts(self._board, geometry), Trail(len(geometry.names), LAST_SPARGO_PLY)
        return [SpargoNode(self._board, contacts, trail, ply) for ply in range(LAST_SPARGO_PLY + 1)]
