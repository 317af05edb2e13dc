"""`go solve` for a game that the solver does not know. It finds forced wins and losses, but proves no draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Solved

from .control import SearchControl
from .deepening import DEEPEST, Deepening

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.node import Node


def solve_by_deepening(searcher: AlphaBeta, root: Node, control: SearchControl, distance: bool) -> Solved:
    control.allow(progress=lambda: control.search.report(nodes=control.budget.spent()))
    if distance:
        # Reduced searches may have left wins in the table that are not the fastest.
        searcher.clear()
    first = _search_to_the_end(searcher, root, control, distance)
    if first is None:
        return Solved("unknown")
    if distance:
        line, node = first.moves[:1], root.after(first.moves[0])
        while not node.is_over():
            rest = _search_to_the_end(searcher, node, control, distance)
            if rest is None:
                return Solved("unknown")
            line, node = [*line, rest.moves[0]], node.after(rest.moves[0])
        control.report(len(line), first.score(), line)
    return Solved("win", control.kernel.move_name(first.moves[0])) if first.value > 0 else Solved("loss")


def _search_to_the_end(searcher: AlphaBeta, root: Node, control: SearchControl, exact: bool) -> Deepening | None:
    deepening = Deepening(searcher, root, control, selective=not exact)
    while deepening.depth < DEEPEST and deepening.search_next_depth():
        plies = deepening.plies_to_end
        # A search sees wins in one at its leaves, so at this depth no shorter win can have been missed.
        if plies is not None and (not exact or deepening.depth >= plies - 2):
            return deepening
    return None
