"""The evaluation of Spire: the cells that are left to one side alone."""

from spline_engine.tables.options import Settings

from .heuristics import Heuristics, lead
from .native import Int, bit, ccall, cclass, final, popcount
from .node import LIFT, Node
from .spire import SpireNode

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
        target = move % LIFT
        taken = bit(target) | (bit(move // LIFT - 1) if move >= LIFT else 0)
        lost = (taken | spire.barred_by(target, spire.own)) & ~spire.barred_own & ~spire.filled()
        return RANK_PER_CELL * (2 * popcount(taken & ~spire.barred_other) - popcount(lost))

    @ccall
    def evaluate(self, node: Node) -> Int:
        spire: SpireNode = node  # type: ignore[assignment]
        empty = ~spire.filled()
        # Nothing can be built on a cell from which every colour is barred.
        dead = empty & spire.barred_own & spire.barred_other & spire.barred_red
        while dead:
            empty &= ~dead
            dead = self.board.resting_on(dead)
        own = empty & spire.barred_other & ~spire.barred_own
        other = empty & spire.barred_own & ~spire.barred_other
        now, safe = spire.playable, spire.barred_red
        own_tops = self.board.resting_on(spire.own) & ~spire.barred_own
        their_tops = self.board.resting_on(spire.other) & ~spire.barred_other
        return (
            self._turn
            + self._safe * lead(own, other, now & safe)
            + self._exposed * popcount(own & now & ~safe)
            - self._their_exposed * popcount(other & now & ~safe)
            + self._safe_later * lead(own, other, ~now & safe)
            + self._exposed_later * lead(own, other, ~now & ~safe)
            - self._crowding * lead(own_tops, their_tops, empty)
        )
