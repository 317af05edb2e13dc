"""Spargo: its rules, and an evaluation of the count and of how safe each group is."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import Board
from .board_history import BoardHistory
from .contacts import Contacts
from .hashing import Dice, hash_board, scramble
from .heuristics import Heuristics
from .native import Cells, Flag, Int, Void, Weight, Word, bit, ccall, cfunc, final, inline, lowest, popcount
from .node import DRAWN, LOST, ONGOING, WON, Node

LAST_SPARGO_PLY = 1000
RANK_PER_CONTACT = 100


@final
class SpargoNode(Node):
    """`own` holds the balls of the side to move. Whether a move is legal is found by making it."""

    board: Board
    contacts: Contacts
    history: BoardHistory
    next: SpargoNode
    own: Cells
    other: Cells
    playable: Cells
    buried: Cells
    just_taken: Cells
    """The balls that the last move removed."""

    def __init__(self, board: Board, contacts: Contacts, history: BoardHistory, ply: Int) -> None:
        Node.__init__(self, ply, board.cell_count, sees_every_win=False)
        self.board = board
        self.contacts = contacts
        self.history = history

    def link(self, child: SpargoNode) -> None:
        self.child = self.next = child

    def load(self, position: Position) -> None:
        self.history.load(position)
        self.own, self.other = own_and_other(position)
        self.playable = self.board.playable(self.own | self.other)
        self.buried = self.contacts.buried(self.own | self.other)
        white, black = position.history[len(position.history) - 1] if position.history else (0, 0)
        self.just_taken = (white | black) & ~(position.white | position.black)
        self.state = ONGOING

    @inline
    def _captured_by(self, cell: Int, enemies: Cells, filled: Cells) -> Cells:
        captured: Cells = 0
        breathing = self.contacts.around(self.board.base & ~filled)
        touched = self.contacts.touching(cell, enemies & ~breathing, filled)
        while touched:
            captured |= self.contacts.group(lowest(touched), enemies, filled, breathing)
            touched &= (touched - 1) & ~captured
        return captured

    @cfunc
    def _try(self, cell: Int) -> Flag:
        """Whether a ball on a playable cell is legal. If so, `next` has the board after it, but not yet the state."""
        own = self.own | bit(cell)
        filled = own | self.other
        buried = self.buried | self.contacts.beneath[cell]
        taken = self.contacts.removable(self._captured_by(cell, self.other & ~buried, filled), filled)
        if taken:
            filled ^= taken
            buried = self.contacts.buried(filled)
        breathing = self.contacts.around(self.board.base & ~filled)
        if not breathing & bit(cell) and self.contacts.group(cell, own & ~buried, filled, breathing):
            return False
        if self.history.repeats(self.ply + 1, self.other ^ taken, own):
            return False
        self.next.own = self.other ^ taken
        self.next.other = own
        self.next.buried = buried
        self.next.just_taken = taken
        return True

    @inline
    def _complete(self, cell: Int) -> Void:
        """Finish the move that was last tried."""
        taken = self.next.just_taken
        opened = self.board.opened_by(cell, self.own | self.other | bit(cell))
        self.next.playable = (self.playable ^ bit(cell) | opened | taken) & ~self.board.resting_on(taken)
        self.history.record(self.ply + 1, self.next.own, self.next.other)

    @inline
    def _result_by_count(self) -> Int:
        margin = popcount(self.own) - popcount(self.other)
        return WON if margin > 0 else LOST if margin < 0 else DRAWN

    @cfunc
    def list_moves(self) -> Int:
        count: Int = 0
        cells = self.playable
        while cells:
            self.moves[count] = lowest(cells)
            count += self._try(lowest(cells))
            cells &= cells - 1
        return count

    @cfunc
    def play(self, move: Int) -> Void:
        self._try(move)
        self._complete(move)
        self.next.state = ONGOING if self.next._can_move() else self.next._result_by_count()

    @inline
    def _can_move(self) -> Flag:
        cells = self.playable if self.ply < LAST_SPARGO_PLY else 0
        while cells:
            if self._try(lowest(cells)):
                return True
            cells &= cells - 1
        return False

    @cfunc
    def key(self) -> Word:
        """A hash of the board and of any ko. It omits older boards, so a move from the table may be illegal here."""
        ko = lowest(self.just_taken) + 1 if popcount(self.just_taken) == 1 else 0
        return scramble(hash_board(self.own, self.other) ^ ko)

    @cfunc
    def playout(self, dice: Dice) -> Int:
        if self.state != ONGOING:
            return self.state
        node = self
        while node.ply < LAST_SPARGO_PLY and node._play_at_random(dice):
            node = node.next
        return WON - node._result_by_count() if (node.ply - self.ply) % 2 else node._result_by_count()

    @inline
    def _play_at_random(self, dice: Dice) -> Flag:
        """Draw playable cells until one is legal, which is as fair as drawing from the legal ones."""
        count = self.add_moves(0, 0, self.playable)
        while count:
            index = dice.roll(count)
            if self._try(self.moves[index]):
                self._complete(self.moves[index])
                return True
            count -= 1
            self.moves[index] = self.moves[count]
        return False


@final
class SpargoHeuristics(Heuristics):
    _turn: Weight
    _ball: Weight
    _pinned: Weight
    _atari: Weight
    _capture: Weight
    _two_liberties: Weight
    _liberty: Weight
    _eye: Weight
    _group: Weight
    _height: Weight
    _centre: Weight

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
