"""The evaluation of Pylos: the balls in reserve, and the chances of saving more."""

from spline_engine.tables.options import Settings

from .heuristics import Heuristics, lead
from .native import Cells, Flag, Int, bit, ccall, cclass, final, popcount
from .node import LIFT, MOVE_CODES, Node
from .pylos import TAKEN, PylosNode

RANK_PER_BALL_SAVED = 700
BLOCKING_RANK = 600


@final
@cclass
class PylosHeuristics(Heuristics):
    _turn: Int
    _reserve: Int
    _square: Int
    _threat: Int
    _double_threat: Int
    _pair: Int
    _raise: Int
    _their_raise: Int
    _free: Int
    _centre: Int

    def weigh(self, settings: Settings) -> None:
        self._turn = settings["PylosTurn"]
        self._reserve = settings["PylosReserve"]
        self._square = settings["PylosSquare"]
        self._threat = settings["PylosThreat"]
        self._double_threat = settings["PylosDoubleThreat"]
        self._pair = settings["PylosPair"]
        self._raise = settings["PylosRaise"]
        self._their_raise = settings["PylosTheirRaise"]
        self._free = settings["PylosFree"]
        self._centre = settings["PylosCentre"]

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        pylos: PylosNode = node  # type: ignore[assignment]
        target = move % LIFT
        saved: Int = move % MOVE_CODES >= LIFT
        saved += move >= MOVE_CODES
        saved += move >= MOVE_CODES * TAKEN
        blocks: Flag = self.board.opened_by(target, pylos.other | bit(target)) != 0
        return RANK_PER_BALL_SAVED * saved + BLOCKING_RANK * blocks

    @ccall
    def evaluate(self, node: Node) -> Int:
        pylos: PylosNode = node  # type: ignore[assignment]
        own, other, free = pylos.own, pylos.other, pylos.free(pylos.own | pylos.other)
        own_squares: Cells = 0
        their_squares: Cells = 0
        pairs: Int = 0
        for top in range(popcount(self.board.base), self.board.cell_count):
            square = self.board.below[top]
            if not square & ~(own | pylos.playable):
                pairs += popcount(square & own) == 2
                own_squares |= square if popcount(square & own) == 3 else 0
            if not square & ~(other | pylos.playable):
                pairs -= popcount(square & other) == 2
                their_squares |= square if popcount(square & other) == 3 else 0
        threats = popcount(their_squares & pylos.playable)
        return (
            self._turn
            + self._reserve * (popcount(other) - popcount(own))
            + self._square * (own_squares != 0)
            - self._threat * (threats > 0)
            - self._double_threat * (threats > 1)
            + self._pair * pairs
            + self._raise * pylos.can_raise(own)
            - self._their_raise * pylos.can_raise(other)
            + self._free * lead(own, other, free)
            + self._centre * lead(own, other, self.board.inner)
        )
