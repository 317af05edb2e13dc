"""Spargo: captures, suicide, superko and the count."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import Board
from .board_history import BoardHistory
from .contacts import Contacts
from .hashing import Dice, hash_board, scramble
from .native import Cells, Flag, Int, Void, Word, bit, cclass, cfunc, final, inline, lowest, popcount
from .node import DRAWN, LOST, ONGOING, WON, Node

LAST_SPARGO_PLY = 1000


@final
@cclass
class SpargoNode(Node):
    """`own` holds the balls of the side to move. Whether a move is legal is found by making it."""

    board: Board
    contacts: Contacts
    history: BoardHistory
    next: SpargoNode
    """`child`, with its full type."""
    own: Cells
    other: Cells
    playable: Cells
    buried: Cells
    just_taken: Cells
    """The balls that the last move removed."""

    def __init__(self, board: Board, contacts: Contacts, history: BoardHistory, ply: Int) -> None:
        Node.__init__(self, ply, board.cell_count, False)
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

    @cfunc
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

    @cfunc
    @inline
    def _complete(self, cell: Int) -> Void:
        """Finish the move that was last tried."""
        taken = self.next.just_taken
        opened = self.board.opened_by(cell, self.own | self.other | bit(cell))
        self.next.playable = (self.playable ^ bit(cell) | opened | taken) & ~self.board.resting_on(taken)
        self.history.record(self.ply + 1, self.next.own, self.next.other)

    @cfunc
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

    @cfunc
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
        """Of the history, it holds only what tells a ko; so a move from the table may be illegal here."""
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

    @cfunc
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
