"""Pylos: its rules, and an evaluation of the balls in reserve and the chances of saving more."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import Board
from .board_history import LAST_PLY, BoardHistory, hash_of_draws, hash_of_repeat
from .hashing import hash_board
from .heuristics import Heuristics, lead
from .native import Cells, Flag, Int, Void, Weight, Word, bit, ccall, cfunc, final, inline, lowest, popcount
from .node import DRAWN, LIFT, LOST, MOVE_CODES, ONGOING, Node

BALLS_A_SIDE = 15
# One more than each cell that is taken back is a digit in this base, in the MOVE_CODES place of a move.
TAKEN = 32
# No more than 15 steps can complete a square, and each has at most 15 balls and 105 pairs to take back.
MOST_PYLOS_MOVES = 2048
RANK_PER_BALL_SAVED = 700
BLOCKING_RANK = 600


@final
class PylosNode(Node):
    """`own` holds the balls of the side to move."""

    board: Board
    history: BoardHistory
    next: PylosNode
    seen_twice: Word
    """A hash of the boards that would draw by coming back."""
    own: Cells
    other: Cells
    playable: Cells

    def __init__(self, board: Board, history: BoardHistory, ply: Int) -> None:
        Node.__init__(self, ply, MOST_PYLOS_MOVES, sees_every_win=False)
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

    @inline
    def free(self, balls: Cells) -> Cells:
        return balls & ~self.board.supporting(self.own | self.other)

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

    @inline
    def _add_step(self, count: Int, step: Int, own: Cells) -> Int:
        if self.board.opened_by(step % LIFT, own):
            return self._add_takings(count, step, own)
        self.moves[count] = step
        return count + 1

    @cfunc
    def _add_takings(self, count: Int, step: Int, own: Cells) -> Int:
        """List a step with each ball or pair to take back. The later cell comes first, as it may free the other."""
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


@final
class PylosHeuristics(Heuristics):
    _turn: Weight
    _reserve: Weight
    _square: Weight
    _threat: Weight
    _double_threat: Weight
    _pair: Weight
    _raise: Weight
    _their_raise: Weight
    _free: Weight
    _centre: Weight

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
