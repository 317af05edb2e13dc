"""The evaluation of Spargo: the count, and how safe each group is."""

from spline_engine.tables.options import Settings

from .heuristics import Heuristics
from .native import Cells, Int, ccall, cclass, cfunc, final, lowest, popcount
from .node import Node
from .spargo import SpargoNode

RANK_PER_CONTACT = 100


@final
@cclass
class SpargoHeuristics(Heuristics):
    _turn: Int
    _ball: Int
    _pinned: Int
    _atari: Int
    _capture: Int
    _two_liberties: Int
    _liberty: Int
    _eye: Int
    _group: Int
    _height: Int
    _centre: Int

    def weigh(self, settings: Settings) -> None:
        self._turn = settings["SpargoTurn"]
        self._ball = settings["SpargoBall"]
        self._pinned = settings["SpargoPinned"]
        self._atari = settings["SpargoAtari"]
        self._capture = settings["SpargoCapture"]
        self._two_liberties = settings["SpargoTwoLiberties"]
        self._liberty = settings["SpargoLiberty"]
        self._eye = settings["SpargoEye"]
        self._group = settings["SpargoGroup"]
        self._height = settings["SpargoHeight"]
        self._centre = settings["SpargoCentre"]

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        spargo: SpargoNode = node  # type: ignore[assignment]
        near = spargo.contacts.beside[move] | self.board.below[move]
        return RANK_PER_CONTACT * (popcount(near & ~spargo.own) + popcount(near & spargo.other))

    @ccall
    def evaluate(self, node: Node) -> Int:
        spargo: SpargoNode = node  # type: ignore[assignment]
        return (
            self._turn
            + self._worth_of_side(spargo, spargo.own, self._atari)
            - self._worth_of_side(spargo, spargo.other, self._capture)
        )

    @cfunc
    def _worth_of_side(self, node: SpargoNode, balls: Cells, in_atari: Int) -> Int:
        filled = node.own | node.other
        holes = self.board.base & ~filled
        touched = node.contacts.around(balls & self.board.base) & holes
        total = (
            self._ball * popcount(balls)
            + self._pinned * popcount(balls & self.board.supporting(filled & ~balls))
            + self._liberty * popcount(touched)
            + self._eye * popcount(touched & ~node.contacts.around(self.board.base & ~balls))
            + self._height * popcount(balls & ~self.board.base)
            + self._centre * popcount(balls & self.board.inner)
        )
        ungrouped = balls & ~node.buried
        while ungrouped:
            group = node.contacts.group(lowest(ungrouped), ungrouped, filled, 0)
            ungrouped ^= group
            liberties = popcount(node.contacts.around(group & self.board.base) & holes)
            if liberties:
                total -= self._group
            if 1 <= liberties <= 2:
                at_risk = popcount(node.contacts.removable(group, filled))
                total -= at_risk * (in_atari if liberties == 1 else self._two_liberties)
        return total
