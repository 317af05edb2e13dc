"""A run on disk."""

from .reader import Run
from .writer import RunWriter

__all__ = ["Run", "RunWriter"]
