"""From a YAML file to a Tournament and its openings."""

from .loader import check_config, find_config, load_config
from .match_config import config_of
from .notation import NamedEngine, read_engine
from .resolved import resolved_config
from .sections import TOURNAMENT_KEYS

__all__ = [
    "TOURNAMENT_KEYS",
    "NamedEngine",
    "check_config",
    "config_of",
    "find_config",
    "load_config",
    "read_engine",
    "resolved_config",
]
