"""Who plays whom."""

from .base import Format
from .fixed import Gauntlet, RoundRobin
from .knockout import Knockout
from .sprt import Sprt
from .swiss import Swiss

FORMATS: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "gauntlet": Gauntlet,
    "swiss": Swiss,
    "knockout": Knockout,
    "sprt": Sprt,
}

__all__ = ["FORMATS", "Format"]
