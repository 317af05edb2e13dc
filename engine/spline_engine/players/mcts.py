"""Monte Carlo tree search. A node of a limit is one playout."""

from __future__ import annotations

from math import log10
from typing import TYPE_CHECKING

from spline_protocol import Score, Search, every_game
from spline_rules import Position

from ..tables.options import MCTS_OPTIONS
from .base import HASH, KernelEngine, SearchControl, has_kernel, hash_bytes
from .on_rules import RulesTree

if TYPE_CHECKING:
    from ..kernel.mcts import Tree

PLAYOUTS_PER_DEPTH = 1000
UNLIMITED_DEPTH = 1000
CHECK_INTERVAL = 64


class Player(KernelEngine):
    name = "mcts"
    games = every_game()
    options = (HASH, *MCTS_OPTIONS)

    def new_game(self) -> None:
        """There is nothing to forget, as each search grows a new tree."""

    def choose(self, position: Position, search: Search) -> str:
        depth, playouts = UNLIMITED_DEPTH, None
        if search.limits.depth is not None:
            playouts = max(search.limits.depth, 1) * PLAYOUTS_PER_DEPTH
            depth = min(max(search.limits.depth, 1), UNLIMITED_DEPTH)
        if not has_kernel(position):
            return _choose_on_rules(position, search, depth, playouts)
        control = self.begin(position, search, CHECK_INTERVAL)
        kernel = control.kernel
        tree = self.table(kernel.tree, hash_bytes(search), control)
        tree.configure(search.options)
        control.allow(playouts, progress=lambda: _report(tree, control))
        tree.grow(control.root, depth, kernel.dice(search.random.getrandbits(64)), control.budget)
        _report(tree, control)
        return kernel.move_name(tree.best_line()[0][0])


def _choose_on_rules(position: Position, search: Search, depth: int, playouts: int | None) -> str:
    tree = RulesTree(position, search, hash_bytes(search), depth)
    tree.grow(playouts)
    moves, shares = zip(*tree.best_line(), strict=True)
    search.report(depth=len(moves), score=_as_score(shares[0]), nodes=tree.playouts, pv=moves)
    return str(moves[0])


def _report(tree: Tree, control: SearchControl) -> None:
    line = tree.best_line()
    if line:
        control.report(len(line), _as_score(line[0][1]), [move for move, _ in line], tree.permille_full())


def _as_score(mean: float) -> Score:
    """The share of the points on the Elo scale."""
    share = min(max(mean, 0.001), 0.999)
    return Score("cp", round(400 * log10(share / (1 - share))))
