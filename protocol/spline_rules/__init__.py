"""The rules of games played on the Shibumi pyramid."""

from .catalogue import game_names, get_game
from .drawing import draw
from .errors import BrokenGame, IllegalMove, MalformedMove, RulesError
from .game import Colour, Effect, Game, Outcome, Pick, Position, Side, perft
from .learning import Symmetry, Turn, symmetries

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
