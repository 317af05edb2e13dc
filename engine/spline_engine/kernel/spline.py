"""Spline, reduced to what still matters: the filled cells, and the lines that each side can still complete."""

from __future__ import annotations

from spline_rules import Position
from spline_rules.game import own_and_other

from .board import TOP_CELLS, Board
from .budget import Budget
from .hashing import Dice, hash_cells, scramble
from .native import Cells, Flag, Int, Lines, Void, Word, bit, ccall, cfunc, final, inline, lowest, popcount
from .node import LOST, NO_MOVE, ONGOING, WON, Node


@final
class SplineNode(Node):
    """`mine` and `my_threats` belong to the side to move. A threat is an empty cell that would complete a line."""

    board: Board
    next: SplineNode
    has_parity: Flag
    """Whether the side to move would be first on the 2×2 level, and so win there, if the levels filled in order."""
    last_move: Int
    filled: Cells
    playable: Cells
    mine: Lines
    theirs: Lines
    my_threats: Cells
    their_threats: Cells
    # The number of empty cells in every line at once, as three binary digits.
    _gaps_1: Lines
    _gaps_2: Lines
    _gaps_4: Lines

    def __init__(self, board: Board, ply: Int) -> None:
        Node.__init__(self, ply, board.cell_count, sees_every_win=True)
        self.board = board
        self.has_parity = (board.cell_count - TOP_CELLS + ply) % 2 == 0

    def link(self, child: SplineNode) -> None:
        self.child = self.next = child

    def load(self, position: Position) -> None:
        own: Cells = own_and_other(position)[0]
        other: Cells = own_and_other(position)[1]
        self.state = ONGOING
        self.last_move = self.board.cell_count - 1
        self.filled = own | other
        self.playable = self.board.playable(self.filled)
        self.mine = self.theirs = self._gaps_1 = self._gaps_2 = self._gaps_4 = 0
        for line in range(self.board.line_count):
            cells = self.board.line_cells[line]
            gaps = popcount(cells & ~self.filled)
            member: Lines = bit(line)
            self.mine |= 0 if cells & other else member
            self.theirs |= 0 if cells & own else member
            self._gaps_1 |= member if gaps & 1 else 0
            self._gaps_2 |= member if gaps & 2 else 0
            self._gaps_4 |= member if gaps & 4 else 0
        self.my_threats = self._gaps_in(self.mine & self.one_short(), self.filled)
        self.their_threats = self._gaps_in(self.theirs & self.one_short(), self.filled)

    @inline
    def one_short(self) -> Lines:
        return self._gaps_1 & ~(self._gaps_2 | self._gaps_4)

    @inline
    def two_short(self) -> Lines:
        return self._gaps_2 & ~(self._gaps_1 | self._gaps_4)

    @inline
    def three_short(self) -> Lines:
        return self._gaps_1 & self._gaps_2

    @inline
    def _gaps_in(self, lines: Lines, filled: Cells) -> Cells:
        cells: Cells = 0
        while lines:
            cells |= self.board.line_cells[lowest(lines)]
            lines &= lines - 1
        return cells & ~filled

    @inline
    def opened_by(self, cell: Int) -> Cells:
        return self.board.opened_by(cell, self.filled | bit(cell))

    @inline
    def threats_made_by(self, cell: Int) -> Cells:
        return self._gaps_in(self.board.lines_through[cell] & self.mine & self.two_short(), self.filled | bit(cell))

    @cfunc
    def play(self, move: Int) -> Void:
        ball = bit(move)
        filled = self.filled | ball
        through = self.board.lines_through[move]
        self.next.state = LOST if ball & self.my_threats else ONGOING
        self.next.last_move = move
        self.next.filled = filled
        self.next.playable = self.playable ^ ball | self.board.opened_by(move, filled)
        self.next.mine = self.theirs & ~through
        self.next.theirs = self.mine
        self.next.my_threats = self.their_threats & ~ball
        self.next.their_threats = self.my_threats | self.threats_made_by(move)
        borrow = through & ~self._gaps_1
        self.next._gaps_1 = self._gaps_1 ^ through
        self.next._gaps_2 = self._gaps_2 ^ borrow
        self.next._gaps_4 = self._gaps_4 ^ (borrow & ~self._gaps_2)

    @cfunc
    def list_moves(self) -> Int:
        return self.add_moves(0, 0, self.playable)

    @cfunc
    def list_candidates(self) -> Int:
        """Exactly the moves after which the opponent cannot win at once."""
        forced = self.their_threats & self.playable
        if forced & (forced - 1):
            return 0
        count: Int = 0
        cells = forced if forced else self.playable
        while cells:
            cell = lowest(cells)
            self.moves[count] = cell
            count += not self.opened_by(cell) & self.their_threats
            cells &= cells - 1
        return count

    @ccall
    def winning_move(self) -> Int:
        wins = self.my_threats & self.playable
        return lowest(wins) if wins else NO_MOVE

    @ccall
    def threatened_cells(self) -> Cells:
        return self.their_threats & self.playable

    @cfunc
    def key(self) -> Word:
        return scramble(scramble(hash_cells(self.filled) ^ self.mine) ^ self.theirs)

    @cfunc
    def count_leaves(self, depth: Int, budget: Budget) -> Word:
        if self.state != ONGOING:
            return 0
        if depth == 1:
            return popcount(self.playable)
        leaves: Word = 0
        cells = self.playable & ~self.my_threats
        if depth == 2:
            while cells:
                leaves += popcount(self.playable ^ bit(lowest(cells)) | self.opened_by(lowest(cells)))
                cells &= cells - 1
        elif budget.spend():
            while cells:
                self.play(lowest(cells))
                leaves += self.next.count_leaves(depth - 1, budget)
                cells &= cells - 1
        return leaves

    @cfunc
    def playout(self, dice: Dice) -> Int:
        if self.state != ONGOING:
            return self.state
        count = self.list_moves()
        filled, mine, theirs = self.filled, self.mine, self.theirs
        gaps_1, gaps_2, gaps_4 = self._gaps_1, self._gaps_2, self._gaps_4
        result: Int = WON
        while True:
            index = dice.roll(count)
            cell = self.moves[index]
            through: Lines = self.board.lines_through[cell]
            if through & mine & ~(gaps_2 | gaps_4):
                return result
            borrow = through & ~gaps_1
            gaps_1, gaps_2, gaps_4 = gaps_1 ^ through, gaps_2 ^ borrow, gaps_4 ^ (borrow & ~gaps_2)
            mine, theirs = theirs & ~through, mine
            filled |= bit(cell)
            count -= 1
            self.moves[index] = self.moves[count]
            count = self.add_moves(count, 0, self.board.opened_by(cell, filled))
            result = WON - result
