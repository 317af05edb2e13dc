"""From stored games to a rating table."""

from typing import TYPE_CHECKING

from .pair_statistics import HeadToHead
from .pooling import pool
from .results import Rating, Ratings, Results, Standing

if TYPE_CHECKING:
    from .table import rate
else:

    def __getattr__(name):
        """`rate` loads numpy, which a run does not need until its last game is played."""
        if name != "rate":
            raise AttributeError(name)
        from .table import rate

        return rate


__all__ = ["HeadToHead", "Rating", "Ratings", "Results", "Standing", "pool", "rate"]
