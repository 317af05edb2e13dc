"""The names of the files and folders that several layers look for, and how each kind of folder is recognised."""

import os
from contextlib import suppress
from pathlib import Path

FOLDER_CONFIG = "arena.yaml"
"""It makes a folder an engine."""
RESULTS_FOLDER = Path("results")
SHARED_FILES = ".arena-files"
"""The pool of equal files, in `results/` and among a league's entries."""

# In a run's folder.
DATABASE = "run.sqlite"
REPORT = "report.html"
LOGS = "logs"
COPIES = "copies"
COPIES_MARK = ".arena-copies"
"""It tells a run's `copies/` from any other folder of that name."""
ENTRIES = "entries"
HAND_INS = "hand-ins"
MARKING = "marking"
UNPUBLISHED = "unpublished"
"""A file in a final's folder, so that it stays hidden wherever it is played or moved."""

CHECKOUTS = ("spline-arena", "revisions")
"""Within the user's data folder."""


def is_a_run(folder: Path) -> bool:
    return os.path.exists(folder / DATABASE)


def finals_in(league: Path) -> list[Path]:
    """The runs inside a league's folder, but for its marking."""
    with suppress(OSError):
        with os.scandir(league) as inside:
            folders = [league / each.name for each in inside if each.is_dir() and each.name != MARKING]
        return sorted(filter(is_a_run, folders))
    return []


def is_published(run: Path) -> bool:
    return not os.path.lexists(run / UNPUBLISHED)


def is_a_copy(folder: Path) -> bool:
    """Whether it is a run's copy of an engine."""
    return os.path.exists(folder.parent / COPIES_MARK)


def is_temporary(folder: Path) -> bool:
    """Whether it is a copy of an engine that no stored run holds, and that goes if the engine fails to start."""
    return is_a_copy(folder) and not is_a_run(folder.parent.parent)


def is_an_entry(folder: Path) -> bool:
    """Whether it is a league's copy of an engine."""
    return folder.parent.name == ENTRIES and os.path.exists(folder.parent / ".lock")


def kept_checkout_of(folder: Path) -> Path | None:
    """The folder of the commit that this one is a part of, if it is among the kept revisions."""
    return next((place for place in folder.parents if place.parent.parts[-2:] == CHECKOUTS), None)
