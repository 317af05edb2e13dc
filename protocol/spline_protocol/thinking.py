"""One search with no protocol around it, for a test, a notebook or a debugger."""

import warnings
from collections.abc import Callable, Mapping
from random import Random

from spline_rules import IllegalMove, Position

from .engine import Chooser, Engine, chosen_move
from .messages import Info, Limits, OptionValue, Reply
from .search import Search
from .session import BARE_GO, NO_MOVE_IN_TIME, default_values


class _Options(dict[str, OptionValue]):
    def __missing__(self, name: str) -> OptionValue:
        raise KeyError(f"think was given no value for the option {name}; pass options={{{name!r}: ...}}")


def think(
    choose: Chooser | Engine,
    position: Position,
    *,
    movetime: int | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    options: Mapping[str, OptionValue] | None = None,
    seed: int = 0,
    on_info: Callable[[Info], None] | None = None,
) -> str:
    """Run one search in the caller's thread, and return its move. With no limit it has a second.

    `on_info` is called with each report. Raises a RulesError if the game is over, or if the move is illegal.
    """
    if position.outcome:
        raise IllegalMove("the game is already over")

    def send(reply: Reply) -> None:
        if on_info and isinstance(reply, Info):
            on_info(reply)

    values = _Options(Game=position.game.name, Size=position.game.size, Seed=seed)
    if isinstance(choose, Engine):
        values.update(default_values(choose.options))
        choose = choose.choose
    values.update(options or {})
    limits = Limits(movetime=movetime, nodes=nodes, depth=depth)
    search = Search(BARE_GO if limits == Limits() else limits, position, values, Random(seed), lambda: False, send)
    move = chosen_move(choose, position, search)
    if move is None:
        warnings.warn(NO_MOVE_IN_TIME, stacklevel=2)
        return position.legal_moves()[0]
    position.play(move)
    return position.game.spelling(move)
