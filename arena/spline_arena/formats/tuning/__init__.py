"""Better option values by self-play: a run whose one engine plays each pair of games with other values."""

from .schedule import Tuning

__all__ = ["Tuning"]
