"""The options that change how the searches play. Each range holds what is worth trying, for a tuner to search."""

from collections.abc import Mapping
from typing import Any

from spline_protocol import Option

Settings = Mapping[str, Any]
"""Values by the name of their option."""

MCTS_OPTIONS = (
    Option("Exploration", "spin", 1.0, 0.0, 10.0),
    Option("ExpandAfter", "spin", 1, 1, 100),
)
ALPHABETA_OPTIONS = (
    Option("PruneMargin", "spin", 100, 0, 500),
    Option("ReduceAfter", "spin", 3, 1, 20),
    Option("CentreBonus", "spin", 0, -300, 300),
    Option("LineWeight", "spin", 1.0, -1.0, 3.0),
)
DEFAULTS: Settings = {option.name: option.default for option in (*MCTS_OPTIONS, *ALPHABETA_OPTIONS)}
