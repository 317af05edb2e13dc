"""Play and read tournaments, and ask engines for moves. The names in `__all__` are the public API.

Each is imported on first use, so that importing the package costs next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # Type checkers know this name, and importing `typing` for it would take most of the time.
if TYPE_CHECKING:
    from .api.engines import Connection, Solution, connect
    from .api.results import EngineRating, PlayedGame, RatingTable
    from .api.runs import Run, open_run, play, resume
    from .client.client import Thought
    from .support.errors import ArenaError

__all__ = [
    "ArenaError",
    "Connection",
    "EngineRating",
    "PlayedGame",
    "RatingTable",
    "Run",
    "Solution",
    "Thought",
    "connect",
    "open_run",
    "play",
    "resume",
]

_HOMES = {
    ".api.engines": ("Connection", "Solution", "connect"),
    ".api.results": ("EngineRating", "PlayedGame", "RatingTable"),
    ".api.runs": ("Run", "open_run", "play", "resume"),
    ".client.client": ("Thought",),
    ".support.errors": ("ArenaError",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
