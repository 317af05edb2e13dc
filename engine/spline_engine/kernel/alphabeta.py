"""Depth-limited principal variation search, for any game."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.options import ALPHABETA_OPTIONS, Settings

from .budget import Budget
from .heuristics import Heuristics
from .native import Flag, Int, IntArray, Void, cfunc, final, inline, ints_in
from .node import DRAWN, LOST, MOVE_CODES, NO_MOVE, ONGOING, Node, history_slot
from .transpositions import AT_LEAST, AT_MOST, EXACTLY, Transpositions

# Scores are in Elo points. A win n plies away scores MATE - n. No evaluation comes near DECIDED.
MATE = 30000
DECIDED = 29000

DEEPEST_THREAT_CHAIN = -6
FIRST_RANK = 10000000
HISTORY_LIMIT = 1024


@inline
def one_ply_earlier(score: Int) -> Int:
    """A child's score as its parent sees it: negated, with any win or loss one ply further off."""
    return -score + (score > DECIDED) - (score < -DECIDED)


@inline
def one_ply_later(score: Int) -> Int:
    return -score - (score > DECIDED) + (score < -DECIDED)


@final
class AlphaBeta:
    _heuristics: Heuristics
    _table: Transpositions
    _budget: Budget
    _selective: Flag
    _trusts_table: Flag
    _safe_lead_per_ply: Int
    _unreduced_moves: Int
    _settings: Settings
    _memory: object
    _history: IntArray
    """For each side and move, how often it has lately refuted a position."""

    def __init__(self, heuristics: Heuristics, size: int) -> None:
        self._heuristics = heuristics
        self._table = Transpositions(size)
        self._memory = memory = allocate(4 * 2 * MOVE_CODES)
        self._history = ints_in(memory)
        self._settings = {}

    def configure(self, options: Settings) -> None:
        """Take up the engine's options, before any search. What was learnt under other values is forgotten."""
        settings = {option.name: options[option.name] for option in ALPHABETA_OPTIONS}
        if settings != self._settings:
            self._settings = settings
            self._safe_lead_per_ply = settings["PruneMargin"]
            self._unreduced_moves = settings["ReduceAfter"]
            self._heuristics.weigh(settings)
            self.clear()

    def clear(self) -> None:
        self._table.clear()

    def begin(self, budget: Budget, selective: Flag, trusts_table: Flag) -> None:
        """Prepare to search from a new root. A selective search looks less far down moves that seem poor.

        A search that does not trust the table takes no win or loss from it and, unless it is selective, no other score.
        """
        self._selective = selective
        self._trusts_table = trusts_table
        self._budget = budget
        for index in range(2 * MOVE_CODES):
            self._history[index] = 0

    def rank(self, node: Node, move: Int) -> int:
        return self._heuristics.rank(node, move)

    def evaluate(self, node: Node) -> int:
        return self._heuristics.evaluate(node)

    def score_move(self, root: Node, move: Int, depth: Int, to_beat: int | None) -> int:
        """The score of a move at the root: exact if it is above `to_beat`, otherwise an upper bound."""
        root.play(move)
        alpha: Int = -MATE if to_beat is None else to_beat
        return self._score_child(root.child, depth - 1, alpha, MATE, 1, to_beat is None, 0)

    def plies_to_end(self, score: Int) -> int | None:
        """How far off the win or loss is that a score stands for, if it stands for one."""
        return MATE - abs(score) if abs(score) > DECIDED else None

    def best_line(self, root: Node, move: Int, length: Int) -> list[int]:
        """The move, then the best replies for as long as the table has them."""
        line = [move]
        node: Node = root.after(move)
        while node.state == ONGOING and len(line) < length:
            move = node.winning_move()
            if move == NO_MOVE and self._table.find(node.key()):
                move = self._table.move
            if move not in node.legal_moves():
                break
            line.append(move)
            node = node.after(move)
        return line

    @cfunc
    def _search(self, node: Node, depth: Int, alpha: Int, beta: Int, side: Int) -> Int:
        if not self._budget.spend():
            return 0
        if node.state != ONGOING:
            return 0 if node.state == DRAWN else -MATE if node.state == LOST else MATE
        if node.winning_move() != NO_MOVE:
            return MATE - 1
        if depth <= 0 and (depth <= DEEPEST_THREAT_CHAIN or not node.threatened_cells()):
            return self._heuristics.evaluate(node)
        if self._selective and 0 < depth <= 3 and -DECIDED < beta < DECIDED and not node.threatened_cells():
            # Close to the leaves, a quiet position that is far ahead is taken to stay ahead.
            cautious = self._heuristics.evaluate(node) - depth * self._safe_lead_per_ply
            if cautious >= beta:
                return cautious
        first_move: Int = NO_MOVE
        if self._table.find(node.key()):
            if self._settles(depth, alpha, beta):
                return self._table.score
            first_move = self._table.move
        return self._search_moves(node, depth, alpha, beta, side, first_move)

    @inline
    def _settles(self, depth: Int, alpha: Int, beta: Int) -> Flag:
        """Whether the record just found makes a search needless."""
        score = self._table.score
        if self._table.depth < depth:
            return False
        if not self._trusts_table and (not self._selective or not -DECIDED < score < DECIDED):
            return False
        if self._table.bound == AT_LEAST:
            return score >= beta
        return self._table.bound == EXACTLY or score <= alpha

    @cfunc
    def _search_moves(self, node: Node, depth: Int, alpha: Int, beta: Int, side: Int, first_move: Int) -> Int:
        count = node.list_candidates()
        # The moves that are no candidates lose in two plies. In some games a move can lose in one.
        best: Int = 2 - MATE if node.sees_every_win else -MATE
        if count == 0:
            return best
        self._rank_moves(node, count, side, first_move)
        # A forced move costs no depth.
        child_depth = depth if count == 1 else depth - 1
        best_move = node.pick_best(0, count)
        for index in range(count):
            move = node.pick_best(index, count) if index else best_move
            node.play(move)
            reduction = self._reduction(node.child, depth, index)
            score = self._score_child(node.child, child_depth, max(alpha, best), beta, 1 - side, index == 0, reduction)
            if self._budget.exhausted:
                return 0
            if score > best:
                best, best_move = score, move
            if best >= beta:
                self._reward(node, index, side, depth)
                break
        bound = AT_LEAST if best >= beta else AT_MOST if best <= alpha else EXACTLY
        self._table.store(node.key(), max(depth, 0), bound, best_move, best)
        return best

    @inline
    def _score_child(self, child: Node, depth: Int, alpha: Int, beta: Int, side: Int, first: Flag, cut: Int) -> Int:
        """Search a move. A later one is expected to fail, so it first gets a null window and `cut` plies less."""
        upper = one_ply_later(alpha)
        if not first:
            score = one_ply_earlier(self._search(child, depth - cut, upper - 1, upper, side))
            if score <= alpha or (score >= beta and not cut):
                return score
        return one_ply_earlier(self._search(child, depth, one_ply_later(beta), upper, side))

    @inline
    def _reduction(self, child: Node, depth: Int, index: Int) -> Int:
        """How much less deep to look, at first, into a move that comes late in the order and threatens nothing."""
        if not self._selective or depth < 3 or index < self._unreduced_moves or child.threatened_cells():
            return 0
        return 1 + (index >= 2 * self._unreduced_moves) + (index >= 4 * self._unreduced_moves and depth >= 6)

    @inline
    def _rank_moves(self, node: Node, count: Int, side: Int, first_move: Int) -> Void:
        moves, ranks, history = node.moves, node.ranks, self._history
        for index in range(count):
            move = moves[index]
            ranks[index] = (
                FIRST_RANK
                if move == first_move
                else self._heuristics.rank(node, move) + history[history_slot(move, side)]
            )

    @inline
    def _reward(self, node: Node, winner: Int, side: Int, depth: Int) -> Void:
        """Raise the move that refuted a position, and lower those that were tried before it."""
        step = min(max(depth, 1), 8) * 16
        for index in range(winner + 1):
            at = history_slot(node.moves[index], side)
            goal = HISTORY_LIMIT if index == winner else 0
            self._history[at] = (self._history[at] * (256 - step) + goal * step) >> 8
