"""The exact solver for Spire."""

from spline_engine.tables.memory import allocate

from .bounds_table import KEY_WORDS, BoundsTable
from .native import Flag, Int, IntArray, Void, Word, WordArray, cfunc, final, highest, inline, ints_in, words_in
from .node import BEST_SCORE, LOST, MOVE_CODES, Node, history_slot
from .solver import Solver
from .spire import MOST_SPIRE_MOVES, SpireNode
from .spire_guide import NO_KEY, SURE_SUCCESS, SpireGuide

SUCCESS_FADING_BITS = 4


@final
class SpireSolver(Solver):
    """A depth-first search, which looks every move up in its table before it searches any."""

    _guide: SpireGuide
    _table: BoundsTable
    _memory: object
    _path_keys: WordArray
    """The key of the position at each ply."""
    _child_keys: WordArray
    """The key after each move of the position whose moves are being looked up, or NO_KEY."""
    _successes: IntArray
    """For each side and move, a fading score of how it has fared."""

    def __init__(self, guide: SpireGuide, last_ply: int, size: int) -> None:
        self._guide = guide
        self._table = BoundsTable(size)
        path_keys, child_keys = allocate(8 * KEY_WORDS * (last_ply + 1)), allocate(8 * KEY_WORDS * MOST_SPIRE_MOVES)
        successes = allocate(4 * 2 * MOVE_CODES)
        self._memory = path_keys, child_keys, successes
        self._path_keys, self._child_keys = words_in(path_keys), words_in(child_keys)
        self._successes = ints_in(successes)

    def clear(self) -> None:
        self._table.clear()
        for at in range(2 * MOVE_CODES):
            self._successes[at] = 0

    def permille_full(self) -> int:
        return self._table.permille_full()

    def _bound_of_ongoing(self, root: Node, target: Int) -> int | None:
        score = self._search(root, target)  # type: ignore[arg-type]
        return None if self._budget.ran_out() else score

    @cfunc
    def _search(self, node: SpireNode, target: Int) -> Int:
        """A bound on the score of an ongoing position, on the side of the target where the score lies."""
        if not self._budget.spend():
            return 0
        if target <= -node.score_of_win_in(2):
            return -node.score_of_win_in(2)
        if target > node.score_of_win_in(1):
            return node.score_of_win_in(1)
        if not self._guide.is_worth_keeping(node):
            return self._search_moves(node, target)
        at = KEY_WORDS * node.ply
        self._guide.write_key(node, self._path_keys, at)
        # The table holds no moves, so the root is always searched.
        if node.ply != self._root_ply and self._table.recall(self._path_keys, at, node.ply, target):
            return self._table.score
        nodes_before: Word = self._budget.nodes
        score = self._search_moves(node, target)
        if not self._budget.exhausted:
            cost = highest(self._budget.nodes - nodes_before + 1)
            self._table.store(self._path_keys, at, node.ply, score, score >= target, cost)
        return score

    @cfunc
    def _search_moves(self, node: SpireNode, target: Int) -> Int:
        count = node.list_moves()
        can_win_in_time: Flag = target <= node.score_of_win_in(3)
        for index in range(count):
            node.play(node.moves[index])
            if node.next.state == LOST:
                self._try_at_root(node, node.moves[index])
                return node.score_of_win_in(1)
            if can_win_in_time:
                self._prepare_move(node, index)
        if not can_win_in_time:
            return node.score_of_win_in(3)
        best: Int = -BEST_SCORE
        unknown: Int = 0
        for index in range(count):
            at = KEY_WORDS * index
            if self._child_keys[at] != NO_KEY and self._table.recall(self._child_keys, at, node.ply + 1, 1 - target):
                best = max(best, -self._table.score)
                if best >= target:
                    self._try_at_root(node, node.moves[index])
                    return best
            else:
                node.moves[unknown], node.ranks[unknown] = node.moves[index], node.ranks[index]
                unknown += 1
        for index in range(unknown):
            move = node.pick_best(index, unknown)
            self._try_at_root(node, move)
            node.play(move)
            score = -self._search(node.next, 1 - target)
            if self._budget.exhausted:
                return 0
            if score >= target:
                self._reward(node, index)
                return score
            best = max(best, score)
        return best

    @inline
    def _prepare_move(self, node: SpireNode, index: Int) -> Void:
        """Rank the move that was just played, and start to fetch what the table knows of it."""
        successes = self._successes[history_slot(node.moves[index], node.ply & 1)]
        node.ranks[index] = self._guide.rank(node.next, successes)
        self._child_keys[KEY_WORDS * index] = NO_KEY
        if self._guide.is_worth_keeping(node.next):
            self._guide.write_key(node.next, self._child_keys, KEY_WORDS * index)
            self._table.expect(self._child_keys, KEY_WORDS * index)

    @inline
    def _reward(self, node: SpireNode, winner: Int) -> Void:
        """Raise the move that succeeded, and lower those that were tried before it."""
        for index in range(winner + 1):
            at = history_slot(node.moves[index], node.ply & 1)
            goal = SURE_SUCCESS if index == winner else -SURE_SUCCESS
            self._successes[at] += (goal - self._successes[at]) >> SUCCESS_FADING_BITS
