"""Plays any legal move."""

from spline_protocol import Search
from spline_rules import Position

from .base import KernelEngine


class Player(KernelEngine):
    name = "random"

    def choose(self, position: Position, search: Search) -> str:
        kernel = self.kernel_for(position.game)
        return kernel.move_name(search.random.choice(kernel.root(position).legal_moves()))
