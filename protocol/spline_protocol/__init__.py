"""Write a Spline engine in Python: give `run` one function, or `serve` an `Engine`."""

from .engine import Engine, every_game
from .loop import run, serve
from .messages import Limits, Option, Score, Solved
from .search import Search
from .thinking import think

__all__ = ["Engine", "Limits", "Option", "Score", "Search", "Solved", "every_game", "run", "serve", "think"]
