"""Paths as text that means the same on every system."""

import os
from pathlib import Path


def relative_path(path: Path | str, start: Path | str = os.curdir) -> str:
    """The way from `start`, with forward slashes. To another drive there is none, so that path stays whole."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return Path(path).absolute().as_posix()


def has_folder(word: str) -> bool:
    """Whether a word is a path, and not a bare name."""
    return "/" in word or os.sep in word
