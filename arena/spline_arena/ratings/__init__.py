"""From stored games to a rating table."""

from typing import TYPE_CHECKING

from .pair_statistics import HeadToHead
from .pooling import pool
from .results import Rating, Ratings, Results, Standing

if TYPE_CHECKING:
    from .table import history_of, rate
else:

    def __getattr__(name):
        """These two load numpy, which a run does not need until its last game is played."""
        if name not in ("history_of", "rate"):
            raise AttributeError(name)
        from . import table

        return getattr(table, name)


__all__ = ["HeadToHead", "Rating", "Ratings", "Results", "Standing", "history_of", "pool", "rate"]
