"""The options that change how the searches play. Each range holds what is worth trying, for a tuner to search."""

from collections.abc import Mapping
from typing import Any

from spline_protocol import Option

Settings = Mapping[str, Any]
"""Values by the name of their option."""

WEIGHT_RANGE = 400


def _weights(game: str, **defaults: int) -> tuple[Option, ...]:
    """An evaluation's weights, in Elo points. docs/kernel.md says what each counts."""
    return tuple(Option(game + name, "spin", value, -WEIGHT_RANGE, WEIGHT_RANGE) for name, value in defaults.items())


MCTS_OPTIONS = (
    Option("Exploration", "spin", 1.0, 0.0, 10.0),
    Option("ExpandAfter", "spin", 1, 1, 100),
)
PYLOS_OPTIONS = _weights(
    "Pylos",
    Turn=-50,
    Reserve=240,
    Square=280,
    Threat=140,
    DoubleThreat=140,
    Pair=70,
    Raise=120,
    TheirRaise=80,
    Free=80,
    Centre=60,
)
SPIRE_OPTIONS = _weights(
    "Spire",
    Turn=-90,
    Safe=300,
    Exposed=280,
    TheirExposed=83,
    SafeLater=70,
    ExposedLater=111,
    Crowding=77,
)
SPARGO_OPTIONS = _weights(
    "Spargo",
    Turn=70,
    Ball=80,
    Pinned=-80,
    Atari=110,
    Capture=140,
    TwoLiberties=40,
    Liberty=60,
    Eye=40,
    Group=40,
    Height=-100,
    Centre=40,
)
ALPHABETA_OPTIONS = (
    Option("PruneMargin", "spin", 100, 0, 500),
    Option("ReduceAfter", "spin", 3, 1, 20),
    Option("CentreBonus", "spin", 0, -300, 300),
    Option("LineWeight", "spin", 1.0, -1.0, 3.0),
    *PYLOS_OPTIONS,
    *SPIRE_OPTIONS,
    *SPARGO_OPTIONS,
)
DEFAULTS: Settings = {option.name: option.default for option in (*MCTS_OPTIONS, *ALPHABETA_OPTIONS)}
