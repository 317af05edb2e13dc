"""`go solve` for a game with no exact solver. Alpha-beta search finds forced wins and losses, but proves no draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spline_protocol import Solved
from spline_rules import Position

from .control import SearchControl
from .deepening import DEEPEST, Deepening

if TYPE_CHECKING:
    from ..kernel.alphabeta import AlphaBeta
    from ..kernel.node import Node


def solve_by_deepening(searcher: AlphaBeta, position: Position, control: SearchControl, distance: bool) -> Solved:
    control.allow(progress=lambda: control.search.report(nodes=control.budget.spent()))
    if distance or not control.kernel.key_holds_history:
        # The table may hold wins that are not the fastest, or scores from other histories that would hide a win.
        searcher.clear()
    root, plies_left = control.kernel.root(position), control.kernel.last_ply - position.ply
    first = _search_to_the_end(searcher, root, control, plies_left, distance)
    if first is None:
        return Solved("unknown")
    if distance:
        line, node = first.moves[:1], root.after(first.moves[0])
        while not node.is_over():
            rest = _search_to_the_end(searcher, node, control, plies_left - len(line), distance)
            if rest is None:
                return Solved("unknown")
            line, node = [*line, rest.moves[0]], node.after(rest.moves[0])
        control.report(len(line), first.score(), line)
    else:
        control.search.report(nodes=control.budget.spent())
    return Solved("win", control.kernel.move_name(first.moves[0])) if first.value > 0 else Solved("loss")


def _search_to_the_end(
    searcher: AlphaBeta, root: Node, control: SearchControl, plies_left: int, exact: bool
) -> Deepening | None:
    """A search that has proved a win or a loss, with its exact distance if that is asked for; or None."""
    deepening = Deepening(searcher, root, control, selective=not exact, trusts_table=control.kernel.key_holds_history)
    while deepening.depth < DEEPEST and deepening.search_next_depth():
        plies = deepening.plies_to_end
        # The table may hold a long win from an earlier ply, for which there is no longer time.
        if plies is None or plies > plies_left:
            continue
        if not exact or deepening.depth + root.plies_seen_ahead() >= plies - 1:
            return deepening
    return None
