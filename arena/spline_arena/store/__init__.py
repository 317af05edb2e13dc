"""A run on disk. All the SQL is here."""

from .editor import RunEditor
from .reader import RunReader
from .writer import RunWriter

__all__ = ["RunEditor", "RunReader", "RunWriter"]
