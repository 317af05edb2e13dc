"""The bundled engines, as the arena's own tools start them."""

from spline_rules import Game

from ..model.tournament import EngineSpec, Timeouts, builtin_command
from ..process.launch import EngineRefused
from .client import EngineClient

STRONGEST = "alphabeta"
STRONGEST_ON_ANY_RULES = "mcts"
# A large table takes a while to reserve, and a solve that may rightly take hours reports every second.
PATIENT = Timeouts(startup_ms=120_000, move_ms=120_000)


def start_bundled(name: str, game: Game, hash_mb: int | None = None) -> EngineClient:
    options = {} if hash_mb is None else {"Hash": str(hash_mb)}
    return EngineClient(EngineSpec(name, builtin_command(name), options=options), game, PATIENT)


def start_strongest(game: Game) -> EngineClient:
    """The strongest bundled engine that plays this game."""
    try:
        return start_bundled(STRONGEST, game)
    except EngineRefused:
        return start_bundled(STRONGEST_ON_ANY_RULES, game)
