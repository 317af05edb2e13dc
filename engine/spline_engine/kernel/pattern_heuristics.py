"""An evaluation that looks up the worth of each line and cell in a table."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.options import Settings
from spline_engine.tables.patterns import Patterns, Weights

from .board import Board
from .heuristics import Heuristics
from .native import Flag, Int, IntArray, Ints128, Void, cclass, cfunc, final, inline, ints_in
from .node import Node

HAVING_THE_MOVE = 0


@cclass
class PatternHeuristics(Heuristics):
    """It adds up the patterns that it sees, each with a sign and in one of two roles."""

    first_of_cell: Ints128
    first_of_line: Ints128
    _patterns: Patterns
    _weights: Weights
    _memory: object
    _worth: IntArray
    _explaining: Flag
    _seen: list[tuple[int, int, int]]

    def __init__(self, board: Board, patterns: Patterns, weights: Weights) -> None:
        Heuristics.__init__(self, board)
        self.first_of_cell = patterns.first_of_cell
        self.first_of_line = patterns.first_of_line
        self._patterns, self._weights = patterns, weights
        self._explaining = False

    def weigh(self, settings: Settings) -> None:
        worths = self._patterns.worths(self._weights, settings["CentreBonus"], settings["LineWeight"])
        self._memory = memory = allocate(4 * len(worths))
        self._worth = ints_in(memory)
        for at in range(len(worths)):
            self._worth[at] = worths[at]

    def explain(self, node: Node) -> list[tuple[str, int, int]]:
        """The terms of an evaluation, as name, role and sign. The weights are fitted to these."""
        self._seen, self._explaining = [], True
        self.evaluate(node)
        self._explaining = False
        return [(name, role, sign) for pattern, role, sign in self._seen for name in self._patterns.terms[pattern]]

    @final
    @cfunc
    @inline
    def see(self, pattern: Int, role: Int, sign: Int) -> Int:
        if self._explaining:
            self._note(pattern, role, sign)
        return sign * self._worth[2 * pattern + role]

    @cfunc
    def _note(self, pattern: Int, role: Int, sign: Int) -> Void:
        self._seen.append((pattern, role, sign))
