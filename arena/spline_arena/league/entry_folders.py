"""The folders in which a league keeps its entries' files.

An entry exists once the store lists it. Until then a mark stands for its folder, so that whatever a killed arena left
behind is cleared away by the next, and nothing else ever is.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.file_names import ENTRIES, is_a_run
from ..process.disk import lock
from ..programs.files import remove_folder
from ..store import RunReader
from ..support.text import file_stem

LONGEST_FOLDER_NAME = 60


class EntryFolders:
    """A league's `entries/`."""

    def __init__(self, league: Path) -> None:
        self.league = Path(os.path.abspath(league))
        self._folder = self.league / ENTRIES
        self._marks = self._folder / ".unfinished"

    @contextmanager
    def held(self, listener: Listener) -> Iterator[Self]:
        """Lock the folders. One arena adds at a time, so that versions are numbered in turn."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / ".lock").open("a") as held:
            if not lock(held, wait=False):
                listener(Warned("another arena is adding to this league; waiting for it"))
                lock(held)
            self._sweep()
            self._marks.mkdir(exist_ok=True)
            try:
                yield self
            finally:
                self._sweep()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder. Its name cannot be foreseen, so no link can leave a copy and come back by name."""
        folder = Path(mkdtemp(prefix=".", dir=self._marks))
        try:
            yield folder
        finally:
            remove_folder(folder)

    def put(self, copy: Path, name: str) -> Path:
        """Move a copy to where it will stay, as a build may record its own path."""
        stem = file_stem(name, LONGEST_FOLDER_NAME) or "entry"
        candidates = (self._folder / each for each in chain([stem], (f"{stem}.{number}" for number in count(2))))
        place = next(folder for folder in candidates if not os.path.lexists(folder))
        (self._marks / place.name).touch()
        return copy.rename(place)

    def _sweep(self) -> None:
        """Remove the marks, and the folder of each that the store does not list."""
        marked = {mark.name for mark in self._marks.glob("*") if mark.is_file()}
        if marked and is_a_run(self.league):
            with RunReader.open(self.league) as run:
                marked -= {Path(record.spec.base).name for record in run.records(EngineRecord) if record.spec}
        for name in marked:
            remove_folder(self._folder / name)
        remove_folder(self._marks)
