"""The runs that are served. A request names one of them; it never supplies a path."""

import os
from contextlib import suppress
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from spline_rules import RulesError

from ..formats import format_of
from ..model.file_names import DATABASE
from ..store import RunReader
from ..store.grades_file import GRADES_FILE
from ..support.errors import ArenaError, BadInput
from ..support.text import printable

# A commit shows to readers a moment after its write, so a stamp changes once more when the files have settled.
SETTLING_SECONDS = 0.5
QUIET_SECONDS = 5
IDLE_SECONDS = 60


class FileStamp(NamedTuple):
    files: tuple[tuple[int, int, int], ...]
    settled: bool
    quiet: bool
    idle: bool

    @property
    def change(self) -> object:
        """The part that tells of new data, and not only of the passing of time."""
        return self.files, self.settled


def stamp_of_run(folder: Path) -> FileStamp:
    """It changes when the run does."""
    files = []
    for name in (DATABASE, f"{DATABASE}-wal", GRADES_FILE):
        with suppress(OSError):
            status = os.stat(folder / name)
            if status.st_size:
                files.append((status.st_mtime_ns, status.st_size, status.st_ino))
    age = time() - max(files, default=(0,))[0] / 1e9
    return FileStamp(tuple(files), age > SETTLING_SECONDS, age > QUIET_SECONDS, age > IDLE_SECONDS)


class RunFolders:
    """`root` is one run, or a folder of runs that need not exist yet."""

    def __init__(self, root: Path, *, public: bool) -> None:
        self.root = Path(os.path.abspath(root.parent if root.name == DATABASE else root))
        if self.root.exists() and not self.root.is_dir():
            raise BadInput(f"{root} is a file; give the folder of a run, or a folder of runs")
        self._public = public
        self._summaries: dict[str, tuple[FileStamp, dict[str, Any]]] = {}

    @property
    def is_one_run(self) -> bool:
        return os.path.isfile(self.root / DATABASE)

    def folders(self) -> dict[str, Path]:
        try:
            candidates = [self.root] if self.is_one_run else list(self.root.iterdir())
        except OSError:
            return {}
        return {printable(folder.name): folder for folder in candidates if os.path.isfile(folder / DATABASE)}

    def stamp(self) -> dict[str, FileStamp]:
        return {name: stamp_of_run(folder) for name, folder in self.folders().items()}

    def summaries(self) -> list[dict[str, Any]]:
        """Those being played come first, then the newest."""
        earlier, summaries = self._summaries, {}
        for name, folder in self.folders().items():
            stamp = stamp_of_run(folder)
            unchanged = name in earlier and earlier[name][0] == stamp
            summaries[name] = earlier[name] if unchanged else (stamp, self._summarise(name, folder, stamp))
        self._summaries = summaries
        listed = [summary for _, summary in summaries.values()]
        return sorted(listed, key=lambda run: (run.get("playing", False), run.get("started", "")), reverse=True)

    def _summarise(self, name: str, folder: Path, stamp: FileStamp) -> dict[str, Any]:
        try:
            with RunReader.open(folder) as run:
                tournament = run.tournament
                return {
                    "name": name,
                    "title": tournament.name,
                    "format": tournament.format,
                    "game": tournament.rules.name,
                    "size": tournament.size,
                    "engines": len(tournament.engines),
                    "games": run.count(),
                    "planned": format_of(run).planned_games(),
                    "finished": run.finished,
                    "playing": not stamp.idle and not run.finished,
                    "started": run.started,
                }
        except (ArenaError, RulesError) as error:
            return {"name": name, "error": "it cannot be read" if self._public else str(error)}
