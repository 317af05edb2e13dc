"""From stored games to a rating table."""

from .pooling import pool
from .results import Rating, Ratings, Score, Standing
from .table import rate, rate_with_history

__all__ = ["Rating", "Ratings", "Score", "Standing", "pool", "rate", "rate_with_history"]
