"""What the searches know of a game."""

from __future__ import annotations

from .budget import Budget
from .hashing import Dice
from .native import Cells, Flag, Int, IntArray, Void, Word, ccall, cclass, cfunc, inline, ints_in, lowest

# The state of a game, for the side to move. A finished game's state is also its worth in half points.
LOST = 0
DRAWN = 1
WON = 2
ONGOING = 3

# A move is its target cell, plus LIFT times one more than any cell that it names first: a ball's origin, or a red ball.
# What else a move says goes in multiples of MOVE_CODES.
NO_MOVE = -1
LIFT = 128
MOVE_CODES = 4096

BEST_SCORE = 100


@inline
def history_slot(move: Int, side: Int) -> Int:
    """The place of a side's move in a table of 2 * MOVE_CODES scores."""
    return 2 * (move & MOVE_CODES - 1) + side


@cclass
class Node:
    """A position in a search. There is one node for each ply: `play` overwrites `child`, so nothing is undone."""

    ply: Int
    state: Int
    child: Node
    """Each game also keeps it as `next`, under its own type."""
    most_moves: Int
    moves: IntArray
    ranks: IntArray
    """Scratch space for a search to order `moves` by."""
    _memory: object
    sees_every_win: Flag
    """Whether `winning_move` never misses one. Only such a game may override `list_candidates`."""

    def __init__(self, ply: Int, most_moves: Int, sees_every_win: Flag) -> None:
        self.ply = ply
        self.state = ONGOING
        self.most_moves = most_moves
        self._memory = moves, ranks = bytearray(4 * most_moves), bytearray(4 * most_moves)
        self.moves, self.ranks = ints_in(moves), ints_in(ranks)
        self.sees_every_win = sees_every_win

    # Each game fills in these.

    @cfunc
    def list_moves(self) -> Int:
        """Put the legal moves of an ongoing game in `moves`, and return their number."""
        raise NotImplementedError

    @cfunc
    def play(self, move: Int) -> Void:
        raise NotImplementedError

    @cfunc
    def key(self) -> Word:
        raise NotImplementedError

    # A game may override these, with what it knows or with faster ones.

    @cfunc
    def list_candidates(self) -> Int:
        """Like `list_moves`, but free to leave out moves that let the opponent win at once."""
        return self.list_moves()

    @ccall
    def winning_move(self) -> Int:
        """A move that can be seen, without trying them all, to win at once; or NO_MOVE."""
        return NO_MOVE

    @ccall
    def threatened_cells(self) -> Cells:
        """The playable cells on which the opponent would complete a line."""
        return 0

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

    @inline
    def score_of_win_in(self, plies: Int) -> Int:
        """The solvers' scores: the sooner the game ends, the better for the winner. The loser gets the negative."""
        return BEST_SCORE - self.ply - plies

    @inline
    def add_moves(self, count: Int, first_code: Int, targets: Cells) -> Int:
        """List a move to each target after the `count` moves so far, and return the new count."""
        while targets:
            self.moves[count] = first_code + lowest(targets)
            count += 1
            targets &= targets - 1
        return count

    @inline
    def pick_best(self, index: Int, count: Int) -> Int:
        """Swap the best-ranked move from `index` on into that place, and return it. Most nodes need only the first."""
        best, best_rank = index, self.ranks[index]
        for other in range(index + 1, count):
            if self.ranks[other] > best_rank:
                best, best_rank = other, self.ranks[other]
        self.moves[index], self.moves[best] = self.moves[best], self.moves[index]
        self.ranks[index], self.ranks[best] = self.ranks[best], self.ranks[index]
        return self.moves[index]

    # For the players, which are interpreted.

    def legal_moves(self) -> list[int]:
        return [self.moves[index] for index in range(self.list_moves() if self.state == ONGOING else 0)]

    def candidates(self) -> list[int]:
        return [self.moves[index] for index in range(self.list_candidates())]

    def after(self, move: Int) -> Node:
        """The next position. It is valid until this one lists or plays moves again."""
        self.play(move)
        return self.child

    def is_over(self) -> Flag:
        return self.state != ONGOING

    def plies_seen_ahead(self) -> int:
        """How much further than its depth a search sees every win."""
        return 1 if self.sees_every_win else 0

    def top_score(self) -> int:
        """The score of a win in no plies. Each ply more scores one less."""
        return self.score_of_win_in(0)

    def is_lost(self) -> Flag:
        return self.state == LOST

    def can_win_now(self) -> Flag:
        """Whether the side to move has won already, or wins with its next move."""
        if self.state != ONGOING:
            return self.state == WON
        if self.sees_every_win:
            return self.winning_move() != NO_MOVE
        for index in range(self.list_moves()):
            self.play(self.moves[index])
            if self.child.state == LOST:
                return True
        return False

    def perft(self, depth: Int, budget: Budget) -> int:
        return self.count_leaves(depth, budget) if depth else 1

    def random_wins(self, playouts: Int, dice: Dice) -> int:
        """How many of so many playouts the side to move wins."""
        wins: Int = 0
        for _ in range(playouts):
            wins += self.playout(dice) == WON
        return wins
