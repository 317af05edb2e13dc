"""From stored games to a rating table."""

from .pair_statistics import HeadToHead
from .pooling import pool
from .results import Rating, Ratings, Results, Standing
from .table import rate, rate_with_history

__all__ = ["HeadToHead", "Rating", "Ratings", "Results", "Standing", "pool", "rate", "rate_with_history"]
