"""Wins if it can, and otherwise plays a random move that leaves the opponent no win."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Search, every_game
from spline_rules import Position

from .base import KernelEngine, has_kernel
from .on_rules import greedy_move

if TYPE_CHECKING:
    from ..kernel.node import Node


class Player(KernelEngine):
    name = "greedy"
    games = every_game()

    def choose(self, position: Position, search: Search) -> str:
        if not has_kernel(position):
            return greedy_move(position, search)
        control = self.begin(position, search)
        return control.kernel.move_name(search.random.choice(greedy_moves(control.root)))


def greedy_moves(node: Node) -> list[int]:
    """The moves that win; or else the safe ones; or else those that at least block a line, or do not lose outright."""
    moves = node.legal_moves()
    return (
        [move for move in moves if node.after(move).is_lost()]
        or [move for move in moves if not node.after(move).can_win_now()]
        or [move for move in moves if node.threatened_cells() >> move & 1]
        or [move for move in moves if not node.after(move).is_over()]
        or moves
    )
