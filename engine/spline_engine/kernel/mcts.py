"""Monte Carlo tree search: UCT with uniformly random playouts."""

from spline_engine.tables.memory import allocate
from spline_engine.tables.options import DEFAULTS, Settings

from .budget import Budget
from .hashing import Dice
from .native import Flag, Float, FloatArray, Int, IntArray, Void, cfunc, final, floats_in, inline, ints_in, log, sqrt
from .node import ONGOING, WON, Node

BYTES_PER_BRANCH = 40
MOST_BRANCHES = 2000000000


@final
class Tree:
    """A branch is a move and what is known of it. It is an index into the arrays; siblings lie side by side."""

    _capacity: Int
    _used: Int
    _memory: list[object]
    _move: IntArray
    _first_child: IntArray
    _children: IntArray
    _tried: IntArray
    """How many of the children have had a playout. They come first."""
    _visits: FloatArray
    _mean: FloatArray
    """The share of the points that went to the side that played the move."""
    _doubt: FloatArray
    """1 / √visits, kept so that choosing a child takes no division."""
    _dice: Dice
    _exploration: Float
    _expand_after: Int

    def __init__(self, size: int) -> None:
        self._capacity = min(size // BYTES_PER_BRANCH, MOST_BRANCHES)
        capacity: int = self._capacity
        ints = [allocate(4 * capacity) for _ in range(4)]
        floats = [allocate(8 * capacity) for _ in range(3)]
        self._memory = [ints, floats]
        self._move, self._first_child = ints_in(ints[0]), ints_in(ints[1])
        self._children, self._tried = ints_in(ints[2]), ints_in(ints[3])
        self._visits, self._mean, self._doubt = floats_in(floats[0]), floats_in(floats[1]), floats_in(floats[2])
        self.configure(DEFAULTS)

    def configure(self, options: Settings) -> None:
        self._exploration = options["Exploration"]
        self._expand_after = options["ExpandAfter"]

    def grow(self, root: Node, depth: Int, dice: Dice, budget: Budget) -> None:
        """Grow a new tree, no deeper than `depth`, until the budget ends. One playout is made whatever the budget."""
        self._dice = dice
        self._used = 1
        self._reset(0)
        self._expand(0, root)
        while budget.spend() or not self._tried[0]:
            self._record(0, WON - self._descend(0, root, depth))
        budget.ran_out()

    def best_line(self) -> list[tuple[int, float]]:
        """The most visited moves from the root on, each with its mean."""
        line = []
        branch: Int = 0
        while self._children[branch] and self._tried[branch]:
            first = self._first_child[branch]
            last = first + self._tried[branch]
            branch = first
            for child in range(first + 1, last):
                if self._visits[child] + self._mean[child] / 2 > self._visits[branch] + self._mean[branch] / 2:
                    branch = child
            line.append((self._move[branch], self._mean[branch]))
        return line

    def permille_full(self) -> int:
        return int(1000.0 * self._used / self._capacity)

    @cfunc
    def _descend(self, branch: Int, node: Node, depth: Int) -> Int:
        """Make one playout through an expanded branch, and return the result for the side to move."""
        is_new = self._tried[branch] < self._children[branch]
        child = self._untried_child(branch) if is_new else self._most_urgent_child(branch)
        node.play(self._move[child])
        if is_new or depth == 1 or not (self._children[child] or self._expand_if_due(child, node.child)):
            result = WON - node.child.playout(self._dice)
        else:
            result = WON - self._descend(child, node.child, depth - 1)
        self._record(child, result)
        return result

    @inline
    def _expand_if_due(self, branch: Int, node: Node) -> Flag:
        return self._visits[branch] >= self._expand_after and self._expand(branch, node)

    @cfunc
    def _expand(self, branch: Int, node: Node) -> Flag:
        if node.state != ONGOING or self._used + node.most_moves > self._capacity:
            return False
        count = node.list_moves()
        for index in range(count):
            self._move[self._used + index] = node.moves[index]
        self._first_child[branch] = self._used
        self._children[branch] = count
        self._tried[branch] = 0
        self._used += count
        return True

    @inline
    def _untried_child(self, branch: Int) -> Int:
        child = self._first_child[branch] + self._tried[branch]
        drawn = child + self._dice.roll(self._children[branch] - self._tried[branch])
        self._move[child], self._move[drawn] = self._move[drawn], self._move[child]
        self._tried[branch] += 1
        self._reset(child)
        return child

    @inline
    def _most_urgent_child(self, branch: Int) -> Int:
        """The child with the highest upper confidence bound."""
        exploration = self._exploration * sqrt(log(self._visits[branch] + 1))
        first = self._first_child[branch]
        best = first
        best_bound = 0.0
        for child in range(first, first + self._children[branch]):
            bound = self._mean[child] + exploration * self._doubt[child]
            best = child if bound > best_bound else best
            best_bound = max(best_bound, bound)
        return best

    @inline
    def _reset(self, branch: Int) -> Void:
        self._children[branch] = 0
        self._visits[branch] = 0.0
        self._mean[branch] = 0.0

    @inline
    def _record(self, branch: Int, half_points: Int) -> Void:
        self._visits[branch] += 1
        share = 1 / self._visits[branch]
        self._mean[branch] += (0.5 * half_points - self._mean[branch]) * share
        self._doubt[branch] = sqrt(share)
