"""From a YAML file to a Tournament and its openings."""

from .loader import find_config, load_config
from .resolved import resolved_config

__all__ = ["find_config", "load_config", "resolved_config"]
