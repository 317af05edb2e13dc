"""One `Kernel` class for each game. The players reach its nodes and searches, compiled or not, only through these."""

from itertools import pairwise
from typing import Any

from spline_engine.tables.layout import grid_place
from spline_engine.tables.options import DEFAULTS, Settings
from spline_engine.tables.patterns import spline_patterns, spline_plus_patterns
from spline_engine.tables.weights import spire_ordering, spline, spline_ordering, spline_plus
from spline_rules import Game, Position

from .alphabeta import AlphaBeta
from .board import Board
from .board_history import LAST_PLY, BoardHistory
from .budget import Budget
from .contacts import Contacts
from .hashing import Dice
from .heuristics import Heuristics
from .mcts import Tree
from .node import LIFT, MOVE_CODES, Node
from .pylos import TAKEN, PylosHeuristics, PylosNode
from .solver import Solver
from .spargo import LAST_SPARGO_PLY, SpargoHeuristics, SpargoNode
from .spire import SpireHeuristics, SpireNode
from .spire_guide import SpireGuide
from .spire_solver import SpireSolver
from .spline import SplineNode
from .spline_heuristics import SplineHeuristics
from .spline_plus import PlusHeuristics, PlusNode
from .spline_solver import SplineSolver


class Kernel:
    """The nodes and searches for one game on one size. Each game has a subclass. Sizes of memory are in bytes."""

    key_holds_history = True
    """Whether a node's key covers all that earlier boards can change of a win, so that a table's wins are proofs."""
    budget = Budget
    dice = Dice
    tree = Tree

    def __init__(self, game: Game) -> None:
        self.game = game
        self._board = Board(game.geometry)
        self._nodes = self._node_for_each_ply()
        self.last_ply = len(self._nodes) - 1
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

    def alphabeta(self, size: int) -> AlphaBeta:
        return AlphaBeta(self._unweighed_heuristics(), size)

    def solver(self, size: int, weights: Any = None) -> Solver:
        """The solver of a game that `has_exact_solver`. `weights` take the place of those that order its moves."""
        raise NotImplementedError

    def nodes_for_an_easy_proof(self, position: Position) -> float:
        """With fewer nodes than this, alpha-beta does not try the solver."""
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
    def solver(self, size: int, weights: Any = None) -> Solver:
        return SplineSolver(self._board, self.game.geometry, weights or spline_ordering.WEIGHTS, size)

    def nodes_for_an_easy_proof(self, position: Position) -> float:
        """Two more empty cells about double a proof. The easier positions need a tenth of the usual nodes."""
        return float(2 ** (_empty_cells(position) / 2 - 6))

    def _unweighed_heuristics(self) -> Heuristics:
        return SplineHeuristics(
            self._board, spline_patterns(self.game.geometry), spline.WEIGHTS, spline_ordering.WEIGHTS
        )

    def moves_to_plan_for(self, position: Position) -> float:
        """Time matters only until the solver takes over, at about 35 empty cells."""
        return 4 + max(_empty_cells(position) - 35, 0) / 2

    def _node_for_each_ply(self) -> list[Any]:
        return [SplineNode(self._board, ply) for ply in range(len(self.game.geometry.names) + 1)]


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
        return PylosHeuristics(self._board, prefix="Pylos")

    def _node_for_each_ply(self) -> list[Any]:
        history = BoardHistory(len(self.game.geometry.names), LAST_PLY)
        return [PylosNode(self._board, history, ply) for ply in range(LAST_PLY + 1)]


class SpireKernel(Kernel):
    def __init__(self, game: Game) -> None:
        Kernel.__init__(self, game)
        self._names = {grid_place(game.geometry, cell): name for name, cell in game.geometry.index.items()}

    def move_name(self, move: int) -> str:
        red, target = divmod(move, LIFT)
        return f"r{self._names[red - 1]}+{self._names[target]}" if red else self._names[target]

    def solver(self, size: int, weights: Any = None) -> Solver:
        guide = SpireGuide(self.game.geometry, weights or spire_ordering.WEIGHTS)
        return SpireSolver(guide, self.last_ply, size)

    def nodes_for_an_easy_proof(self, position: Position) -> float:
        """One more empty cell about doubles a proof."""
        return float(2 ** (_empty_cells(position) - 14.0))

    def moves_to_plan_for(self, position: Position) -> float:
        """A game is short, and its second half is searched to the end in a moment."""
        return 4

    def _unweighed_heuristics(self) -> Heuristics:
        return SpireHeuristics(self._board, prefix="Spire")

    def _node_for_each_ply(self) -> list[Any]:
        return [SpireNode(ply) for ply in range(len(self.game.geometry.names) + 1)]


class SpargoKernel(Kernel):
    key_holds_history = False

    def moves_to_plan_for(self, position: Position) -> float:
        return self.game.size**2

    def _unweighed_heuristics(self) -> Heuristics:
        return SpargoHeuristics(self._board, prefix="Spargo")

    def _node_for_each_ply(self) -> list[Any]:
        geometry = self.game.geometry
        contacts, history = Contacts(self._board, geometry), BoardHistory(len(geometry.names), LAST_SPARGO_PLY)
        return [SpargoNode(self._board, contacts, history, ply) for ply in range(LAST_SPARGO_PLY + 1)]


def _empty_cells(position: Position) -> int:
    return len(position.game.geometry.names) - (position.white | position.black).bit_count()
