"""Who plays whom."""

from .base import Format
from .fixed import Gauntlet, RoundRobin

FORMATS: dict[str, type[Format]] = {"round-robin": RoundRobin, "gauntlet": Gauntlet}

__all__ = ["FORMATS", "Format"]
