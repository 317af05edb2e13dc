"""Spire: three colours, each with the cells from which it is barred."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import Board
from .hashing import hash_board
from .native import Cells, Flag, Int, Void, Word, bit, cclass, cfunc, final, inline, lowest, popcount
from .node import LIFT, LOST, ONGOING, Node

MOST_SPIRE_MOVES = 256


@final
@cclass
class SpireNode(Node):
    """`own` holds the balls of the side to move. No ball leaves, so a colour that is barred from a cell stays so."""

    board: Board
    next: SpireNode
    """`child`, with its full type."""
    own: Cells
    other: Cells
    red: Cells
    playable: Cells
    barred_own: Cells
    barred_other: Cells
    barred_red: Cells

    def __init__(self, board: Board) -> None:
        Node.__init__(self, MOST_SPIRE_MOVES, False)
        self.board = board

    def link(self, child: SpireNode) -> None:
        self.child = self.next = child

    def load(self, position: Position) -> None:
        self.red = position.white & position.black
        self.own, self.other = [balls & ~(position.white & position.black) for balls in own_and_other(position)]
        self.playable = self.board.playable(self.filled())
        self.barred_own = self._barred_by_all(self.own)
        self.barred_other = self._barred_by_all(self.other)
        self.barred_red = self._barred_by_all(self.red)
        self.state = ONGOING

    @cfunc
    @inline
    def filled(self) -> Cells:
        return self.own | self.other | self.red

    @cfunc
    @inline
    def barred_by(self, cell: Int, alike: Cells) -> Cells:
        """Where a ball on `cell` bars its colour: in and on each square that it shares with one of `alike`."""
        barred: Cells = 0
        tops = self.board.above[cell]
        while tops:
            top = lowest(tops)
            barred |= self.board.below[top] | bit(top) if self.board.below[top] & alike else 0
            tops &= tops - 1
        return barred

    @cfunc
    def _barred_by_all(self, balls: Cells) -> Cells:
        barred: Cells = 0
        while balls:
            cell = lowest(balls)
            balls &= balls - 1
            barred |= self.barred_by(cell, balls)
        return barred

    @cfunc
    @inline
    def _targets_after_red(self, cell: Int) -> Cells:
        return (self.playable ^ bit(cell) | self.board.opened_by(cell, self.filled() | bit(cell))) & ~self.barred_own

    @cfunc
    def list_moves(self) -> Int:
        count = self.add_moves(0, 0, self.playable & ~self.barred_own)
        reds = self.playable & ~self.barred_red
        while reds:
            count = self.add_moves(count, LIFT * (lowest(reds) + 1), self._targets_after_red(lowest(reds)))
            reds &= reds - 1
        return count

    @cfunc
    def count_moves(self) -> Int:
        count = popcount(self.playable & ~self.barred_own)
        reds = self.playable & ~self.barred_red
        while reds:
            count += popcount(self._targets_after_red(lowest(reds)))
            reds &= reds - 1
        return count

    @cfunc
    def play(self, move: Int) -> Void:
        target = move % LIFT
        red, barred_red, playable, filled = self.red, self.barred_red, self.playable, self.filled()
        if move >= LIFT:
            cell = move // LIFT - 1
            barred_red |= self.barred_by(cell, red)
            red |= bit(cell)
            filled |= bit(cell)
            playable = playable ^ bit(cell) | self.board.opened_by(cell, filled)
        self.next.own = self.other
        self.next.other = self.own | bit(target)
        self.next.red = red
        self.next.playable = playable ^ bit(target) | self.board.opened_by(target, filled | bit(target))
        self.next.barred_own = self.barred_other
        self.next.barred_other = self.barred_own | self.barred_by(target, self.own)
        self.next.barred_red = barred_red
        can_move: Flag = self.next.playable & ~self.barred_other != 0 or self.next.count_moves() > 0
        self.next.state = ONGOING if can_move else LOST

    @cfunc
    def key(self) -> Word:
        return hash_board(self.own | self.red, self.other | self.red)
