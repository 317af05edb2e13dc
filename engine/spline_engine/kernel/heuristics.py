"""What alpha-beta guesses about a game: which moves to try first, and what a position is worth."""

from spline_engine.tables.options import Settings

from .board import Board
from .native import Cells, Int, ccall, cclass, cfunc, inline, popcount
from .node import Node


@cfunc
@inline
def lead(own: Cells, other: Cells, within: Cells) -> Int:
    return popcount(own & within) - popcount(other & within)


@cclass
class Heuristics:
    board: Board

    def __init__(self, board: Board) -> None:
        self.board = board

    def weigh(self, settings: Settings) -> None:
        """Take the evaluation's weights from the engine's options."""
        raise NotImplementedError

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        """How promising a move looks; higher is better."""
        raise NotImplementedError

    @ccall
    def evaluate(self, node: Node) -> Int:
        """The worth of a position to the side to move, in Elo points."""
        raise NotImplementedError
