"""From stored games to a rating table."""

from .pooling import pool
from .results import Rating, Ratings, Score, Standing
from .table import history, rate

__all__ = ["Rating", "Ratings", "Score", "Standing", "history", "pool", "rate"]
