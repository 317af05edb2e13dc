"""The folders in which a league keeps its entries' files.

An entry exists once the store lists it. Until then a mark stands for its folder, so that whatever a killed arena left
behind is cleared away by the next, and nothing else ever is.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import mkdtemp

from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.file_names import ENTRIES
from ..process.disk import lock
from ..programs.files import remove_folder
from ..support.text import file_stem

LONGEST_FOLDER_NAME = 60


class EntryFolders:
    """The league's `entries/`. `records` gives the entries that the store lists."""

    def __init__(self, league: Path, records: Callable[[], Iterable[EngineRecord]]) -> None:
        self.league = Path(os.path.abspath(league))
        self._folder = self.league / ENTRIES
        self._marks = self._folder / ".unfinished"
        self._records = records

    @contextmanager
    def held(self, listener: Listener) -> Iterator[None]:
        """Lock the folders. One arena adds at a time, so that versions are numbered in turn."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / ".lock").open("a") as held:
            if not lock(held, wait=False):
                listener(Warned("another arena is adding to this league; waiting for it"))
                lock(held)
            self._sweep()
            self._marks.mkdir(exist_ok=True)
            try:
                yield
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
        if self._marks.is_dir():
            listed = {Path(record.spec.base).name for record in self._records() if record.spec}
            for mark in self._marks.iterdir():
                if mark.is_file() and mark.name not in listed:
                    remove_folder(self._folder / mark.name)
            remove_folder(self._marks)
