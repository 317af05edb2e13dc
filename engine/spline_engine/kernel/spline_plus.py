"""Spline+: its rules, and an evaluation of what stands in each line and of which balls are free to move."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import TOP_CELLS, Board
from .board_history import LAST_PLY, hash_of_draws, hash_of_repeat
from .hashing import hash_cells, scramble
from .heuristics import HAVING_THE_MOVE, PatternHeuristics
from .native import Cells, Int, Lines, Void, Word, bit, ccall, cfunc, final, inline, lowest, popcount
from .node import DRAWN, LIFT, LOST, NO_MOVE, ONGOING, WON, Node

MOST_PLUS_MOVES = 256
PLACEMENT_RANK = 100
PINNING_LOAD = 2


@final
class PlusNode(Node):
    """`own` holds the balls of the side to move."""

    board: Board
    next: PlusNode
    previous: PlusNode
    lifts_in_a_row: Int
    """How far back this board could have stood before: a placed ball never leaves."""
    seen_twice: Word
    """A hash of the boards that would draw by coming back; zero if there are none."""
    own: Cells
    other: Cells
    playable: Cells

    def __init__(self, board: Board, ply: Int) -> None:
        Node.__init__(self, ply, MOST_PLUS_MOVES, sees_every_win=True)
        self.board = board

    def link(self, child: PlusNode) -> None:
        self.child = self.next = child
        child.previous = self

    def load(self, position: Position) -> None:
        if position.history:
            *history, (white, black) = position.history
            earlier = Position(position.game, white, black, position.turn.other, self.ply - 1, None, tuple(history))
            self.previous.load(earlier)
        self.own, self.other = own_and_other(position)
        self.lifts_in_a_row = len(position.history)
        self.seen_twice = self.previous.seen_twice if position.history else 0
        self.state = self._judge(0)
        self.playable = self.board.playable(self.own | self.other)

    @inline
    def _lift_targets(self, origin: Int) -> Cells:
        """Where a ball can go: not onto its own gap, nor onto a ball that drops. Nowhere if it is pinned."""
        filled = self.own | self.other
        barred = self.board.above[origin]
        resting = barred & filled
        if resting & (resting - 1):
            return 0
        while resting:
            barred |= self.board.above[lowest(resting)]
            resting = self.board.above[lowest(resting)] & filled
        return self.playable & ~barred

    @cfunc
    def list_moves(self) -> Int:
        count = self.add_moves(0, 0, self.playable)
        balls = self.own
        while balls:
            origin = lowest(balls)
            count = self.add_moves(count, LIFT * (origin + 1), self._lift_targets(origin))
            balls &= balls - 1
        return count

    @cfunc
    def list_candidates(self) -> Int:
        threatened = self.threatened_cells()
        if not threatened or self.seen_twice or self.ply + 1 >= LAST_PLY:
            return self.list_moves()
        count = self.add_moves(0, 0, threatened)
        balls = self.own
        while balls:
            origin = lowest(balls)
            targets = self._lift_targets(origin)
            # A lift can also answer a threat by taking away its platform, or by a drop.
            if not self.board.above[origin] & (threatened | self.own | self.other):
                targets &= threatened
            count = self.add_moves(count, LIFT * (origin + 1), targets)
            balls &= balls - 1
        return count

    @cfunc
    def play(self, move: Int) -> Void:
        target = move % LIFT
        own, other, playable = self.own, self.other, self.playable
        changed = self.board.lines_through[target]
        if move >= LIFT:
            gap = move // LIFT - 1
            own ^= bit(gap)
            resting = self.board.above[gap] & (own | other)
            while resting:
                if resting & own:
                    own ^= resting | bit(gap)
                else:
                    other ^= resting | bit(gap)
                changed |= self.board.lines_through[gap]
                gap = lowest(resting)
                resting = self.board.above[gap] & (own | other)
            playable = playable & ~self.board.above[gap] | bit(gap)
        own |= bit(target)
        self.next.own = other
        self.next.other = own
        self.next.playable = playable ^ bit(target) | self.board.opened_by(target, own | other)
        self.next.lifts_in_a_row = self.lifts_in_a_row + 1 if move >= LIFT else 0
        self.next.seen_twice = self.seen_twice if move >= LIFT else 0
        self.next.state = self.next._judge(changed)

    @inline
    def _judge(self, changed: Lines) -> Int:
        own_length: Int = 0
        other_length: Int = 0
        while changed:
            line = lowest(changed)
            if not self.board.line_cells[line] & ~self.own:
                own_length = max(own_length, self.board.line_length[line])
            if not self.board.line_cells[line] & ~self.other:
                other_length = max(other_length, self.board.line_length[line])
            changed &= changed - 1
        if own_length or other_length:
            return WON if own_length > other_length else LOST
        repeats = self._count_repeats() if self.lifts_in_a_row >= 4 else 0
        if repeats:
            self.seen_twice ^= hash_of_repeat(self.own, self.other, self.ply)
        return DRAWN if repeats >= 2 or self.ply >= LAST_PLY else ONGOING

    @cfunc
    def _count_repeats(self) -> Int:
        count: Int = 0
        earlier = self
        for _ in range(self.lifts_in_a_row // 2):
            earlier = earlier.previous.previous
            count += earlier.own == self.own and earlier.other == self.other
        return count

    @inline
    def _threats(self, balls: Cells) -> Cells:
        """The cells, empty or not, that are all that a line lacks."""
        cells: Cells = 0
        for line in range(self.board.line_count):
            lacking = self.board.line_cells[line] & ~balls
            cells |= 0 if lacking & (lacking - 1) else lacking
        return cells

    @ccall
    def threatened_cells(self) -> Cells:
        return self._threats(self.other) & self.playable

    @ccall
    def winning_move(self) -> Int:
        threats = self._threats(self.own)
        if threats & self.playable:
            return lowest(threats & self.playable)
        # A lift does no more than a placement, unless one of the mover's balls drops into a place of the opponent's.
        balls = self.own if self.own >> (self.board.cell_count - TOP_CELLS) else 0
        while balls:
            origin = lowest(balls)
            targets = self._lift_targets(origin) if self.board.above[origin] & self.other else 0
            while targets:
                move = LIFT * (origin + 1) + lowest(targets)
                self.play(move)
                if self.next.state == LOST:
                    return move
                targets &= targets - 1
            balls &= balls - 1
        return NO_MOVE

    @cfunc
    def key(self) -> Word:
        return scramble(hash_cells(self.own) ^ self.other) ^ hash_of_draws(self.seen_twice, self.ply)


@final
class PlusHeuristics(PatternHeuristics):
    """The role is whether a side is to move."""

    @ccall
    def rank(self, node: Node, move: Int) -> Int:
        return 0 if move >= LIFT else PLACEMENT_RANK

    @ccall
    def evaluate(self, node: Node) -> Int:
        plus: PlusNode = node  # type: ignore[assignment]
        filled = plus.own | plus.other
        total = self.see(HAVING_THE_MOVE, 1, 1)
        total += self._worth_of_balls(plus.own, filled, 1, 1) + self._worth_of_balls(plus.other, filled, 0, -1)
        for line in range(self.board.line_count):
            cells = self.board.line_cells[line]
            own, other = popcount(cells & plus.own), popcount(cells & plus.other)
            pattern = self.first_of_line[line] + popcount(cells & plus.playable)
            total += self.see(pattern + 25 * own + 5 * other, 1, 1) + self.see(pattern + 25 * other + 5 * own, 0, -1)
        return total

    @inline
    def _worth_of_balls(self, balls: Cells, filled: Cells, role: Int, sign: Int) -> Int:
        total: Int = 0
        while balls:
            cell = lowest(balls)
            load = min(popcount(self.board.above[cell] & filled), PINNING_LOAD)
            total += self.see(self.first_of_cell[cell] + load, role, sign)
            balls &= balls - 1
        return total
