"""The games by name."""

from functools import cache

from .errors import RulesError
from .game import Game
from .spline import Spline
from .spline_plus import SplinePlus

GAMES: dict[str, type[Game]] = {game.name: game for game in (Spline, SplinePlus)}


def get_game(name: str = "spline", size: int = 4) -> Game:
    """The one shared instance of a game, so that equal positions compare equal."""
    if name not in GAMES:
        raise RulesError(f"unknown game {name!r}; the games are {', '.join(GAMES)}")
    return _instance(name, size)


@cache
def _instance(name: str, size: int) -> Game:
    return GAMES[name](size)
