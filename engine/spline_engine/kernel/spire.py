"""Spire: its rules, and an evaluation of the cells that are left to one side alone.

A position is reduced to what still matters: where each colour may yet go, and the squares that hold a ball of it.
Cells lie on the grid of `tables.layout.grid_place`, where a step to the next file, rank or level is the same shift
everywhere. A square goes by the place of its first corner.
"""

from __future__ import annotations

from spline_engine.tables.layout import on_grid
from spline_rules import Position
from spline_rules.game import own_and_other

from .hashing import scramble
from .heuristics import Heuristics, lead
from .native import Flag, Int, Void, Weight, Word, ccall, cfunc, final, inline, lowest, popcount, word_bit
from .node import LIFT, LOST, ONGOING, Node

MOST_SPIRE_MOVES = 256
NEXT_RANK = 4
NEXT_LEVEL = 16
ALL_CELLS = 0x000100330777FFFF
ALL_SQUARES = 0x0000000100330777
RANK_PER_CELL = 100


@inline
def squares_with_any(cells: Word) -> Word:
    pairs = cells | cells >> 1
    return (pairs | pairs >> NEXT_RANK) & ALL_SQUARES


@inline
def squares_with_two(cells: Word) -> Word:
    """The squares that have at least two of these cells."""
    either, both = cells | cells >> 1, cells & cells >> 1
    return (both | both >> NEXT_RANK | either & either >> NEXT_RANK) & ALL_SQUARES


@inline
def in_or_on(squares: Word) -> Word:
    """The cells of these squares, and those that rest on them."""
    pairs = squares | squares << 1
    return pairs | pairs << NEXT_RANK | squares << NEXT_LEVEL


@inline
def over(cells: Word) -> Word:
    """The cells that rest on any of these."""
    return squares_with_any(cells) << NEXT_LEVEL


@inline
def barred_by(ball: Word, squares: Word) -> Word:
    """Where a new ball bars its colour, given the squares that hold one of that colour already."""
    return in_or_on(squares_with_any(ball) & squares)


@final
class SpireNode(Node):
    """`own`, `other` and `red` are the empty cells on which each colour may yet go; `own` is the side to move's.

    No ball leaves, so a colour that is barred from a cell stays so.
    """

    next: SpireNode
    own: Word
    other: Word
    red: Word
    own_squares: Word
    other_squares: Word
    red_squares: Word
    playable: Word

    def __init__(self, ply: Int) -> None:
        Node.__init__(self, ply, MOST_SPIRE_MOVES, sees_every_win=False)

    def link(self, child: SpireNode) -> None:
        self.child = self.next = child

    def load(self, position: Position) -> None:
        movers, others = own_and_other(position)
        mine: Word = on_grid(position.game.geometry, movers)
        theirs: Word = on_grid(position.game.geometry, others)
        own, other, red = mine & ~theirs, theirs & ~mine, mine & theirs
        self.own_squares = squares_with_any(own)
        self.other_squares = squares_with_any(other)
        self.red_squares = squares_with_any(red)
        self._allow(
            ALL_CELLS & ~(mine | theirs),
            ~in_or_on(squares_with_two(own)),
            ~in_or_on(squares_with_two(other)),
            ~in_or_on(squares_with_two(red)),
        )
        self.state = ONGOING

    @inline
    def _allow(self, empty: Word, own: Word, other: Word, red: Word) -> Void:
        """Give each colour its empty cells. Nothing can be built on a cell from which every colour is barred."""
        dead = empty & ~(own | other | red)
        while dead:
            empty &= ~dead
            dead = over(dead)
        self.own, self.other, self.red = own & empty, other & empty, red & empty
        self.playable = empty & ~over(empty)

    @inline
    def live(self) -> Word:
        """The cells that may yet be filled."""
        return self.own | self.other | self.red

    @inline
    def _targets_after_red(self, cell: Int) -> Word:
        empty = self.live() ^ word_bit(cell)
        return self.own & empty & ~over(empty)

    @cfunc
    def list_moves(self) -> Int:
        count = self.add_moves(0, 0, self.playable & self.own)
        reds = self.playable & self.red
        while reds:
            count = self.add_moves(count, LIFT * (lowest(reds) + 1), self._targets_after_red(lowest(reds)))
            reds &= reds - 1
        return count

    @cfunc
    def count_moves(self) -> Int:
        count = popcount(self.playable & self.own)
        reds = self.playable & self.red
        while reds:
            count += popcount(self._targets_after_red(lowest(reds)))
            reds &= reds - 1
        return count

    @cfunc
    def play(self, move: Int) -> Void:
        ball = word_bit(move & LIFT - 1)
        red_ball = word_bit(move // LIFT) >> 1
        self.next.own_squares = self.other_squares
        self.next.other_squares = self.own_squares | squares_with_any(ball)
        self.next.red_squares = self.red_squares | squares_with_any(red_ball)
        self.next._allow(
            self.live() & ~(ball | red_ball),
            self.other,
            self.own & ~barred_by(ball, self.own_squares),
            self.red & ~barred_by(red_ball, self.red_squares),
        )
        can_move: Flag = self.next.playable & self.next.own != 0 or self.next.count_moves() > 0
        self.next.state = ONGOING if can_move else LOST

    @cfunc
    def key(self) -> Word:
        cells = scramble(scramble(scramble(self.own) ^ self.other) ^ self.red)
        return scramble(scramble(scramble(cells ^ self.own_squares) ^ self.other_squares) ^ self.red_squares)


@final
class SpireHeuristics(Heuristics):
    _turn: Weight
    _safe: Weight
    _exposed: Weight
    _their_exposed: Weight
    _safe_later: Weight
    _exposed_later: Weight
    _crowding: Weight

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
