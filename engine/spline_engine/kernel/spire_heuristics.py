"""The evaluation of Spire: the cells that are left to one side alone."""

from spline_engine.tables.options import Settings

from .heuristics import Heuristics, lead
from .native import Int, ccall, cclass, final, popcount, word_bit
from .node import LIFT, Node
from .spire import NEXT_LEVEL, SpireNode, barred_by

RANK_PER_CELL = 100


@final
@cclass
class SpireHeuristics(Heuristics):
    _turn: Int
    _safe: Int
    _exposed: Int
    _their_exposed: Int
    _safe_later: Int
    _exposed_later: Int
    _crowding: Int

    def weigh(self, settings: Settings) -> None:
        self._turn = settings["SpireTurn"]
        self._safe = settings["SpireSafe"]
        self._exposed = settings["SpireExposed"]
        self._their_exposed = settings["SpireTheirExposed"]
        self._safe_later = settings["SpireSafeLater"]
        self._exposed_later = settings["SpireExposedLater"]
        self._crowding = settings["SpireCrowding"]

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        """Take the cells that the opponent could use, and bar few of one's own."""
        spire: SpireNode = node  # type: ignore[assignment]
        ball = word_bit(move % LIFT)
        taken = ball | word_bit(move // LIFT) >> 1
        lost = (taken | barred_by(ball, spire.own_squares)) & spire.own
        return RANK_PER_CELL * (2 * popcount(taken & spire.other) - popcount(lost))

    @ccall
    def evaluate(self, node: Node) -> Int:
        spire: SpireNode = node  # type: ignore[assignment]
        own, other = spire.own & ~spire.other, spire.other & ~spire.own
        now, safe = spire.playable, ~spire.red
        own_tops = spire.own_squares << NEXT_LEVEL & spire.own
        their_tops = spire.other_squares << NEXT_LEVEL & spire.other
        return (
            self._turn
            + self._safe * lead(own, other, now & safe)
            + self._exposed * popcount(own & now & ~safe)
            - self._their_exposed * popcount(other & now & ~safe)
            + self._safe_later * lead(own, other, ~now & safe)
            + self._exposed_later * lead(own, other, ~now & ~safe)
            - self._crowding * (popcount(own_tops) - popcount(their_tops))
        )
