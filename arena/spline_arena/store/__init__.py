"""A run on disk."""

from .reader import RunReader
from .writer import RunWriter

__all__ = ["RunReader", "RunWriter"]
