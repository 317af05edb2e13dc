"""What an engine author fills in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from spline_rules import Position, game_names, perft
from spline_rules.geometry import SIZES

from .messages import Option, Solved
from .search import Search, SearchOver

Choice = str | Iterator[str]
Chooser = Callable[[Position, Search], Choice]


def every_game() -> dict[str, Sequence[int]]:
    """`games` for an engine that knows only what the rules tell it. Each game refuses the sizes that it lacks."""
    return dict.fromkeys(game_names(), SIZES)


class Engine(ABC):
    """A player. `Game`, `Size` and `Seed` are declared for it, so `options` holds only its own."""

    name: str = "unnamed"
    author: str = "unknown"
    games: Mapping[str, Sequence[int]] = {"spline": SIZES, "spline-plus": (4,)}
    """The games and sizes that it plays. An engine must ask for any others, as it may assume that lines win."""
    options: Sequence[Option] = ()
    notice: str | None = None
    """A warning for whoever runs the engine, sent with the handshake."""

    @abstractmethod
    def choose(self, position: Position, search: Search) -> Choice:
        """Return a move in an unfinished position, or yield better and better moves until told to stop."""

    def new_game(self) -> None:  # noqa: B027
        """Forget everything that could change a move."""

    def press(self, button: str) -> None:  # noqa: B027
        """Do what the option of type `button` with this name stands for."""

    def solve(self, position: Position, search: Search, distance: bool) -> Solved:
        """Answer `go solve`. With `distance`, first report the exact mate score and the best line."""
        return Solved("unknown")

    def perft(self, position: Position, depth: int, search: Search) -> int | None:
        """Answer `go perft`, or return None if stopped."""
        return count_leaves(position, depth, search)


def count_leaves(position: Position, depth: int, search: Search) -> int | None:
    """Perft on the game's own rules, or None if the search is stopped."""
    if depth <= 2:
        return perft(position, depth)
    total = 0
    for move in position.legal_moves():
        leaves = None if search.should_stop() else count_leaves(position.play(move), depth - 1, search)
        if leaves is None:
            return None
        total += leaves
    return total


class FunctionEngine(Engine):
    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser

    def choose(self, position: Position, search: Search) -> Choice:
        return self._chooser(position, search)


def chosen_move(choose: Chooser, position: Position, search: Search) -> str | None:
    """The move that `choose` returns, or the last that it yields in time; None if it was stopped before either.

    Each yield is one more level of depth.
    """
    move: object = None
    with suppress(SearchOver):
        choice = choose(position, search)
        moves, depth = choice if isinstance(choice, Iterator) else iter([choice]), 0
        while not (depth and search.should_stop(nodes=depth, depth=depth)):
            try:
                move, depth = next(moves), depth + 1
            except StopIteration as end:
                move = move if end.value is None else end.value
                break
    if move is None and search.should_stop(nodes=search.nodes):
        return None
    if not isinstance(move, str):
        raise TypeError(f"the engine's function must return or yield a move, such as '1b2', not {move!r}")
    return move
