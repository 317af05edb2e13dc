"""The rules of Spline and Spline+."""

from .catalogue import get_game
from .drawing import draw
from .errors import IllegalMove, MalformedMove, RulesError
from .game import Game, Outcome, Position, Side, perft

__all__ = [
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Outcome",
    "Position",
    "RulesError",
    "Side",
    "draw",
    "get_game",
    "perft",
]
