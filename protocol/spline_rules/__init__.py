"""The rules of games played on the Shibumi pyramid."""

from .catalogue import game_names, get_game
from .drawing import draw
from .encoding import Turn
from .errors import BrokenGame, IllegalMove, MalformedMove, RulesError
from .game import Game, Outcome, Position, Side, perft
from .moves import Colour, Effect, Pick
from .symmetry import Symmetry, symmetries

__all__ = [
    "BrokenGame",
    "Colour",
    "Effect",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Outcome",
    "Pick",
    "Position",
    "RulesError",
    "Side",
    "Symmetry",
    "Turn",
    "draw",
    "game_names",
    "get_game",
    "perft",
    "symmetries",
]
