"""The rules of games played on the Shibumi pyramid."""

from typing import TYPE_CHECKING

from .catalogue import game_names, get_game
from .drawing import draw
from .errors import BrokenGame, IllegalMove, MalformedMove, RulesError
from .game import Game, Outcome, Position, Side, perft
from .moves import Colour, Effect, Pick

if TYPE_CHECKING:
    from .encoding import Turn
    from .symmetry import Symmetry, symmetries
else:

    def __getattr__(name):
        """Load what only a learner needs when it is first used, so that other engines start sooner."""
        if name not in ("Turn", "Symmetry", "symmetries"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import encoding, symmetry

        return getattr(encoding if name == "Turn" else symmetry, name)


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
