"""Plays any legal move."""

from spline_protocol import Search, every_game
from spline_rules import Position

from .base import KernelEngine, has_kernel


class Player(KernelEngine):
    name = "random"
    games = every_game()

    def choose(self, position: Position, search: Search) -> str:
        if not has_kernel(position):
            return search.random.choice(position.legal_moves())
        control = self.begin(position, search)
        return control.kernel.move_name(search.random.choice(control.root.legal_moves()))
