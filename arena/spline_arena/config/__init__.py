"""From a YAML file to a Tournament and its openings."""

from .lineup import config_of
from .loader import check_config, find_config, load_config
from .model import Config
from .notation import NamedEngine, read_engine
from .resolved import resolved_config

__all__ = [
    "Config",
    "NamedEngine",
    "check_config",
    "config_of",
    "find_config",
    "load_config",
    "read_engine",
    "resolved_config",
]
