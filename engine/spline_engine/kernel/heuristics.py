"""What alpha-beta guesses about a game: which moves to try first, and what a position is worth."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.patterns import Patterns, Weights

from .board import Board
from .native import Flag, Int, IntArray, Ints128, Void, ccall, cclass, cfunc, inline, ints_in
from .node import Node

HAVING_THE_MOVE = 0


@cclass
class Heuristics:
    """An evaluation adds up the patterns that it sees, each with a sign and in one of two roles, in Elo points."""

    board: Board
    first_of_cell: Ints128
    first_of_line: Ints128
    _terms: dict[int, tuple[str, ...]]
    _memory: object
    _worth: IntArray
    _explaining: Flag
    _seen: list[tuple[int, int, int]]

    def __init__(self, board: Board, patterns: Patterns, weights: Weights) -> None:
        self.board = board
        self.first_of_cell = patterns.first_of_cell
        self.first_of_line = patterns.first_of_line
        self._terms = patterns.terms
        self._explaining = False
        worths = patterns.worths(weights)
        self._memory = memory = allocate(4 * len(worths))
        self._worth = ints_in(memory)
        for at in range(len(worths)):
            self._worth[at] = worths[at]

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        """How promising a move looks; higher is better."""
        raise NotImplementedError

    @ccall
    def evaluate(self, node: Node) -> Int:
        """The worth of a position to the side to move."""
        raise NotImplementedError

    def explain(self, node: Node) -> list[tuple[str, int, int]]:
        """The terms of an evaluation, as name, role and sign. The weights are fitted to these."""
        self._seen, self._explaining = [], True
        self.evaluate(node)
        self._explaining = False
        return [(name, role, sign) for pattern, role, sign in self._seen for name in self._terms[pattern]]

    @cfunc
    @inline
    def see(self, pattern: Int, role: Int, sign: Int) -> Int:
        if self._explaining:
            self._note(pattern, role, sign)
        return sign * self._worth[2 * pattern + role]

    @cfunc
    def _note(self, pattern: Int, role: Int, sign: Int) -> Void:
        self._seen.append((pattern, role, sign))
