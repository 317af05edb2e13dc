"""Pylos: placements, raises, the balls that a square takes back, and the two draws."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import Board
from .board_history import BoardHistory
from .draws import LAST_PLY, hash_of_draws, hash_of_repeat
from .hashing import hash_board
from .native import Cells, Flag, Int, Void, Word, bit, cclass, cfunc, final, inline, lowest, popcount
from .node import DRAWN, LIFT, LOST, MOVE_CODES, ONGOING, Node

BALLS_A_SIDE = 15
# One more than each cell that is taken back is a digit in this base, in the MOVE_CODES place of a move.
TAKEN = 32
# No more than 15 steps can complete a square, and each has at most 15 balls and 105 pairs to take back.
MOST_PYLOS_MOVES = 2048


@final
@cclass
class PylosNode(Node):
    """`own` holds the balls of the side to move."""

    board: Board
    history: BoardHistory
    next: PylosNode
    """`child`, with its full type."""
    seen_twice: Word
    """A hash of the boards that would draw by coming back."""
    own: Cells
    other: Cells
    playable: Cells

    def __init__(self, board: Board, history: BoardHistory, ply: Int) -> None:
        Node.__init__(self, ply, MOST_PYLOS_MOVES, False)
        self.board = board
        self.history = history

    def link(self, child: PylosNode) -> None:
        self.child = self.next = child

    def load(self, position: Position) -> None:
        self.history.load(position)
        self.own, self.other = own_and_other(position)
        self.playable = self.board.playable(self.own | self.other)
        self.seen_twice = self.history.hash_of_repeats(self.ply)
        self.state = ONGOING

    @cfunc
    @inline
    def free(self, balls: Cells) -> Cells:
        return balls & ~self.board.supporting(self.own | self.other)

    @cfunc
    @inline
    def _origins(self, free: Cells, target: Int) -> Cells:
        """Which of the free balls could be raised to a cell."""
        return free & self.board.lower[target] & ~self.board.below[target]

    @cfunc
    def can_raise(self, balls: Cells) -> Flag:
        targets = self.playable & ~self.board.base
        free = self.free(balls) if targets else 0
        while targets:
            if self._origins(free, lowest(targets)):
                return True
            targets &= targets - 1
        return False

    @cfunc
    def list_moves(self) -> Int:
        count: Int = 0
        has_reserve: Flag = popcount(self.own) < BALLS_A_SIDE
        targets = self.playable
        free = self.free(self.own) if targets & ~self.board.base else 0
        while targets:
            target = lowest(targets)
            if has_reserve:
                count = self._add_step(count, target, self.own | bit(target))
            origins = self._origins(free, target)
            while origins:
                origin = lowest(origins)
                count = self._add_step(count, LIFT * (origin + 1) + target, self.own ^ bit(origin) | bit(target))
                origins &= origins - 1
            targets &= targets - 1
        return count

    @cfunc
    @inline
    def _add_step(self, count: Int, step: Int, own: Cells) -> Int:
        if self.board.opened_by(step % LIFT, own):
            return self._add_takings(count, step, own)
        self.moves[count] = step
        return count + 1

    @cfunc
    def _add_takings(self, count: Int, step: Int, own: Cells) -> Int:
        """A pair is listed with its later cell first, as only a higher ball can free another."""
        filled = own | self.other
        firsts = own & ~self.board.supporting(filled)
        earlier: Cells = 0
        while firsts:
            first = lowest(firsts)
            move = step + MOVE_CODES * (first + 1)
            self.moves[count] = move
            count += 1
            seconds = earlier
            if self.board.below[first] & own:
                seconds |= self.board.below[first] & own & ~self.board.supporting(filled ^ bit(first))
            while seconds:
                self.moves[count] = move + MOVE_CODES * TAKEN * (lowest(seconds) + 1)
                count += 1
                seconds &= seconds - 1
            earlier |= bit(first)
            firsts &= firsts - 1
        return count

    @cfunc
    def play(self, move: Int) -> Void:
        target, origin, taken = move % LIFT, move % MOVE_CODES // LIFT - 1, move // MOVE_CODES
        own, playable = self.own, self.playable
        if origin >= 0:
            own ^= bit(origin)
            playable = playable & ~self.board.above[origin] | bit(origin)
        own |= bit(target)
        playable = playable ^ bit(target) | self.board.opened_by(target, own | self.other)
        while taken:
            cell = taken % TAKEN - 1
            own ^= bit(cell)
            playable = playable & ~self.board.above[cell] | bit(cell)
            taken //= TAKEN
        self.next.own = self.other
        self.next.other = own
        self.next.playable = playable
        self.next.seen_twice = self.seen_twice
        self.next.state = self.next._judge()

    @cfunc
    @inline
    def _judge(self) -> Int:
        # Once the apex is filled there is no move either.
        if not self.playable or (popcount(self.own) == BALLS_A_SIDE and not self.can_raise(self.own)):
            return LOST
        self.history.record(self.ply, self.own, self.other)
        repeats = self.history.repeats(self.ply, self.own, self.other)
        if repeats:
            self.seen_twice ^= hash_of_repeat(self.own, self.other, self.ply)
        return DRAWN if repeats >= 2 or self.ply >= LAST_PLY else ONGOING

    @cfunc
    def key(self) -> Word:
        return hash_board(self.own, self.other) ^ hash_of_draws(self.seen_twice, self.ply)
