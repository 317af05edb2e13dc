"""From stored games to a rating table."""

from .pooling import pool
from .results import Rating, Ratings, Results, Standing
from .table import rate, rate_with_history

__all__ = ["Rating", "Ratings", "Results", "Standing", "pool", "rate", "rate_with_history"]
