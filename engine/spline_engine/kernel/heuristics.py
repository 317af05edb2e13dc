"""What alpha-beta guesses about a game: which moves to try first, and what a position is worth."""

import re
from collections.abc import Mapping

from spline_engine.tables.memory import allocate
from spline_engine.tables.options import Settings
from spline_engine.tables.patterns import Patterns, Weights

from .board import Board
from .native import Cells, Flag, Int, IntArray, Ints128, Void, ccall, cclass, cfunc, inline, ints_in, popcount
from .node import Node

HAVING_THE_MOVE = 0


def set_weights(owner: object, weights: Mapping[str, int], prefix: str = "") -> None:
    """Set an object's `Weight`s. After the prefix, both "their safe" and "TheirSafe" set `_their_safe`."""
    for name, weight in weights.items():
        if name.startswith(prefix):
            words = re.findall("[A-Z]?[a-z]+", name.removeprefix(prefix))
            setattr(owner, "_" + "_".join(words).lower(), weight)


@inline
def lead(own: Cells, other: Cells, within: Cells) -> Int:
    """How many more of the cells `within` are one's own than the other side's."""
    return popcount(own & within) - popcount(other & within)


@cclass
class Heuristics:
    board: Board
    _prefix: str

    def __init__(self, board: Board, prefix: str = "") -> None:
        self.board, self._prefix = board, prefix

    def weigh(self, settings: Settings) -> None:
        """Take the evaluation's weights from the engine's options whose names begin with the prefix."""
        set_weights(self, settings, self._prefix)

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        """How promising a move looks; higher is better."""
        raise NotImplementedError

    @ccall
    def evaluate(self, node: Node) -> Int:
        """The worth of a position to the side to move, in Elo points."""
        raise NotImplementedError


@cclass
class PatternHeuristics(Heuristics):
    """Adds up the patterns of lines and cells that it sees, each with a sign and in one of two roles."""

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

    @inline
    def see(self, pattern: Int, role: Int, sign: Int) -> Int:
        if self._explaining:
            self._note(pattern, role, sign)
        return sign * self._worth[2 * pattern + role]

    @cfunc
    def _note(self, pattern: Int, role: Int, sign: Int) -> Void:
        self._seen.append((pattern, role, sign))
