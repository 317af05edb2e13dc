"""The games by name. A game's module is loaded only when the game is asked for, so that engines start quickly."""

from functools import cache
from importlib import import_module

from .errors import RulesError
from .game import Game

BUNDLED = {"spline": "Spline", "spline-plus": "SplinePlus", "pylos": "Pylos", "spire": "Spire", "spargo": "Spargo"}


def game_names() -> list[str]:
    """The bundled games, then those of installed plug-ins."""
    from .plugins import plugin_names

    return list(dict.fromkeys([*BUNDLED, *plugin_names()]))


def get_game(name: str = "spline", size: int = 4) -> Game:
    """The one shared instance of a game, so that equal positions compare equal."""
    return _instance(name, size)


@cache
def game_class(name: str) -> type[Game]:
    if name in BUNDLED:
        bundled: type[Game] = getattr(import_module(f".{name.replace('-', '_')}", __package__), BUNDLED[name])
        return bundled
    from .plugins import load_plugin

    if plugin := load_plugin(name):
        return plugin
    raise RulesError(f"unknown game {name!r}; the games are {', '.join(game_names())}")


@cache
def _instance(name: str, size: int) -> Game:
    kind = game_class(name)
    if name in BUNDLED or size not in kind.sizes:
        return kind(size)
    from .plugins import guarded

    return guarded(kind, size)
