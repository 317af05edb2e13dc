"""The names of the files and folders that several layers look for."""

import os
from pathlib import Path

FOLDER_CONFIG = "arena.yaml"
"""It makes a folder an engine."""
RESULTS_FOLDER = Path("results")

# In a run's folder.
DATABASE = "run.sqlite"
REPORT = "report.html"
LOGS = "logs"
ENTRIES = "entries"
HAND_INS = "hand-ins"
MARKING = "marking"

CHECKOUTS = ("spline-arena", "revisions")
"""Within the user's data folder."""


def is_a_run(folder: Path) -> bool:
    return os.path.exists(folder / DATABASE)


def kept_checkout_of(folder: Path) -> Path | None:
    """The folder of the commit that this one is a part of, if it is among the kept revisions."""
    return next((place for place in folder.parents if place.parent.parts[-2:] == CHECKOUTS), None)
