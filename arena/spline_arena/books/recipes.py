"""What makes an opening hard on each board."""

from dataclasses import dataclass
from typing import NamedTuple

from spline_protocol.messages import Limits
from spline_rules import Game


class Player(NamedTuple):
    engine: str
    limits: Limits


class Trap(NamedTuple):
    """The side to move has a win, and each of these searches throws it away. Put the cheapest first."""

    victims: tuple[Player, ...]


class Duel(NamedTuple):
    """In each (stronger, weaker) pair, the stronger wins from both sides."""

    pairs: tuple[tuple[Player, Player], ...]


@dataclass(frozen=True)
class Recipe:
    """Candidates are random quiet positions. The book's lines pass the `tests` in turn: line 1 the first, and so on."""

    plies: range
    fewest_moves: int
    tests: tuple[Trap | Duel, ...]
    patience: int = 100_000
    """A test that turns down this many candidates in a row has found all that it is going to."""


def _mcts(playouts: int) -> Player:
    return Player("mcts", Limits(nodes=playouts))


def _alphabeta(depth: int) -> Player:
    return Player("alphabeta", Limits(depth=depth))


def _traps(playouts: tuple[int, int, int], depths: tuple[int, int, int]) -> tuple[Trap, ...]:
    """Each style at three strengths, between traps that catch both at their strongest."""
    # More playouts may be luckier and one more ply may see it all, so a trap must work on several searches.
    mcts = [(_mcts(max(count // 10, 10)), *[_mcts(count)] * 3) for count in playouts]
    alphabeta = [tuple(_alphabeta(max(depth - less, 1)) for less in (2, 1, 0)) for depth in depths]
    both = (*alphabeta[0], *mcts[0])
    in_turn = (both, mcts[0], alphabeta[0], both, mcts[1], alphabeta[1], both, mcts[2], alphabeta[2], both)
    return tuple(map(Trap, in_turn))


def _duels(*strengths: tuple[int, int]) -> tuple[Duel, ...]:
    """At each (playouts, depth), both styles against a weaker self."""
    return tuple(
        Duel(((_alphabeta(depth), _alphabeta(depth - 2)), (_mcts(playouts), _mcts(playouts // 5))))
        for playouts, depth in strengths
    )


def _alphabeta_by_nodes(nodes: int) -> Player:
    return Player("alphabeta", Limits(nodes=nodes))


# On 6×6 a search that knows parity wins nearly any early position as White, so the openings start late.
_DUEL_DESPITE_PARITY = Duel(
    (
        (_alphabeta_by_nodes(3000), _alphabeta_by_nodes(300)),
        (_alphabeta_by_nodes(12_000), _alphabeta_by_nodes(1500)),
        (_mcts(2000), _mcts(400)),
    )
)

_RECIPES = {
    ("spline", 3): Recipe(range(1, 6), 4, _traps((200, 50, 20), (3, 2, 1)), patience=500),
    ("spline", 4): Recipe(range(7, 13), 6, _traps((25_000, 2500, 250), (8, 5, 2))),
    ("spline", 5): Recipe(range(24, 30), 6, _traps((25_000, 2500, 250), (8, 5, 2))),
    ("spline", 6): Recipe(range(28, 40), 6, (_DUEL_DESPITE_PARITY,), patience=2000),
    ("spline-plus", 4): Recipe(range(6, 12), 6, _duels((2000, 4), (500, 3)), patience=1000),
}


def recipe_for(game: Game) -> Recipe:
    return _RECIPES[game.name, game.size]
