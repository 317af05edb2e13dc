"""What the searches know of a game."""

from __future__ import annotations

from .budget import Budget
from .hashing import Dice
from .native import Cells, Flag, Int, Ints256, Void, Word, ccall, cclass, cfunc, inline

# The state of a game, for the side to move. A finished game's state is also its worth in half points.
LOST = 0
DRAWN = 1
WON = 2
ONGOING = 3

# A move is its target cell, plus LIFT times one more than its origin if it has one.
NO_MOVE = -1
LIFT = 128
MOVE_CODES = 4096


@cclass
class Node:
    """A position in a search. There is one node for each ply: `play` overwrites `child`, so nothing is undone."""

    state: Int
    child: Node
    moves: Ints256
    ranks: Ints256
    """Scratch space for a search to order `moves` by."""

    def __init__(self) -> None:
        self.state = ONGOING
        self.moves = [0] * 256
        self.ranks = [0] * 256

    # Each game fills in these.

    @cfunc
    def list_moves(self) -> Int:
        """Put the legal moves of an ongoing game in `moves`, and return their number."""
        raise NotImplementedError

    @cfunc
    def list_candidates(self) -> Int:
        """Like `list_moves`, but free to leave out moves that let the opponent win at once."""
        raise NotImplementedError

    @cfunc
    def play(self, move: Int) -> Void:
        raise NotImplementedError

    @ccall
    def winning_move(self) -> Int:
        """A move that wins at once, or NO_MOVE."""
        raise NotImplementedError

    @ccall
    def threatened_cells(self) -> Cells:
        """The playable cells on which the opponent would complete a line."""
        raise NotImplementedError

    @cfunc
    def key(self) -> Word:
        raise NotImplementedError

    # A game may override these with faster ones.

    @cfunc
    def count_moves(self) -> Int:
        return self.list_moves()

    @cfunc
    def playout(self, dice: Dice) -> Int:
        """Play uniformly random moves to the end, and return the result for the side to move."""
        if self.state != ONGOING:
            return self.state
        self.play(self.moves[dice.roll(self.list_moves())])
        return WON - self.child.playout(dice)

    @cfunc
    def count_leaves(self, depth: Int, budget: Budget) -> Word:
        """Perft, for a depth of at least 1."""
        if self.state != ONGOING:
            return 0
        if depth == 1:
            return self.count_moves()
        leaves: Word = 0
        if budget.spend():
            for index in range(self.list_moves()):
                self.play(self.moves[index])
                leaves += self.child.count_leaves(depth - 1, budget)
        return leaves

    @cfunc
    @inline
    def pick_best(self, index: Int, count: Int) -> Int:
        """Swap the best-ranked move from `index` on into that place, and return it. Most nodes need only the first."""
        best = index
        for other in range(index + 1, count):
            if self.ranks[other] > self.ranks[best]:
                best = other
        self.moves[index], self.moves[best] = self.moves[best], self.moves[index]
        self.ranks[index], self.ranks[best] = self.ranks[best], self.ranks[index]
        return self.moves[index]

    # For the players, which are interpreted.

    def legal_moves(self) -> list[int]:
        return [self.moves[index] for index in range(self.list_moves() if self.state == ONGOING else 0)]

    def candidates(self) -> list[int]:
        return [self.moves[index] for index in range(self.list_candidates())]

    def after(self, move: Int) -> Node:
        """The next position. It is valid until another move is played from this one."""
        self.play(move)
        return self.child

    def is_over(self) -> Flag:
        return self.state != ONGOING

    def is_lost(self) -> Flag:
        return self.state == LOST

    def can_win_now(self) -> Flag:
        """Whether the side to move has won already, or wins with its next move."""
        return self.state == WON or (self.state == ONGOING and self.winning_move() != NO_MOVE)

    def perft(self, depth: Int, budget: Budget) -> int:
        return self.count_leaves(depth, budget) if depth else 1

    def random_wins(self, playouts: Int, dice: Dice) -> int:
        """How many of so many playouts the side to move wins."""
        wins: Int = 0
        for _ in range(playouts):
            wins += self.playout(dice) == WON
        return wins
