"""The folders of the runs that are served. A request names one of them; it never supplies a path."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from time import time
from typing import Any, NamedTuple
from urllib.parse import quote

from spline_rules import get_game

from ..formats import FORMATS
from ..model.file_names import DATABASE, finals_in, is_published
from ..presentation.run_list import Listing, describe_elo, describe_engines, listing_of
from ..store.writer import is_playing
from ..support.errors import BadInput
from ..support.text import printable
from .reveal import can_be_revealed

# A commit shows to readers a moment after its write, so a stamp changes once more when the files have settled.
SETTLING_SECONDS = 0.5
QUIET_SECONDS = 5


class FileStamp(NamedTuple):
    files: tuple[tuple[int, int, int], ...]
    settled: bool
    quiet: bool
    playing: bool

    @property
    def change(self) -> object:
        """The part that tells of new data, and not only of the passing of time."""
        return self.files, self.settled


def stamp_of_run(folder: Path) -> FileStamp:
    """A stamp that changes when the run does."""
    files = []
    for name in (DATABASE, f"{DATABASE}-wal"):
        with suppress(OSError):
            status = os.stat(folder / name)
            if status.st_size:
                files.append((status.st_mtime_ns, status.st_size, status.st_ino))
    age = time() - max(files, default=(0,))[0] / 1e9
    return FileStamp(tuple(files), age > SETTLING_SECONDS, age > QUIET_SECONDS, is_playing(folder))


def path_of(name: str) -> str:
    """The address of a run's page, from the front page."""
    return "runs/" + "/finals/".join(quote(part, safe="") for part in name.split("/"))


def as_row(summary: Listing) -> dict[str, Any]:
    """A run's summary as run_row.html shows it."""
    row = {**summary, "path": path_of(summary["name"])}
    if "error" not in row:
        row["started"] = datetime.fromisoformat(row["started"])
        row["kind"] = FORMATS[row["format"]]
        row["field"], row["elo"] = describe_engines(summary), describe_elo(summary)
        row["rules"] = get_game(row["game"], row["size"])
        row["revealable"] = row["finished"] and can_be_revealed(row["kind"])
    return row


def _age(stamped: tuple[FileStamp, Listing]) -> tuple[float, tuple[object, ...]]:
    stamp, summary = stamped
    return datetime.fromisoformat(summary["started"]).timestamp() if "started" in summary else 0, stamp.files


def _runs_in(folder: Path) -> dict[str, Path]:
    try:
        inside = sorted(folder.iterdir())
    except OSError:
        return {}
    return {printable(run.name): run for run in inside if os.path.isfile(run / DATABASE)}


class RunFolders:
    """`root` is one run, or a folder of runs that need not exist yet."""

    def __init__(self, root: Path, *, public: bool) -> None:
        self.root = Path(os.path.abspath(root.parent if root.name == DATABASE else root))
        if self.root.exists() and not self.root.is_dir():
            raise BadInput(f"{root} is a file; give the folder of a run, or a folder of runs")
        self.public = public
        self._summaries: dict[str, tuple[FileStamp, Listing]] = {}

    @property
    def is_one_run(self) -> bool:
        return os.path.isfile(self.root / DATABASE)

    def folders(self) -> dict[str, Path]:
        """The runs and leagues, without their finals."""
        runs = {printable(self.root.name): self.root} if self.is_one_run else _runs_in(self.root)
        return {name: run for name, run in runs.items() if self.shows(run)}

    def finals_of(self, league: str, folder: Path) -> dict[str, Path]:
        """The folders of a league's finals, each by the name LEAGUE/FINAL."""
        return {f"{league}/{printable(final.name)}": final for final in finals_in(folder) if self.shows(final)}

    def shows(self, run: Path) -> bool:
        return os.path.isfile(run / DATABASE) and (not self.public or is_published(run))

    def find(self, name: str) -> Path | None:
        league, slash, _ = name.partition("/")
        folder = self.folders().get(league)
        return self.finals_of(league, folder).get(name) if folder and slash else folder

    def stamp(self) -> dict[str, FileStamp]:
        return {name: stamp_of_run(folder) for name, folder in self._with_finals().items()}

    def summaries(self) -> list[Listing]:
        """The runs, newest first. Of two that began in one second, that is the one that was written to last."""
        self._summaries = {name: self._stamped(name, folder) for name, folder in self._with_finals().items()}
        return [summary for _, summary in sorted(self._summaries.values(), key=_age, reverse=True)]

    def summary(self, name: str, folder: Path) -> Listing:
        return self._stamped(name, folder)[1]

    def _stamped(self, name: str, folder: Path) -> tuple[FileStamp, Listing]:
        stamp, known = stamp_of_run(folder), self._summaries.get(name)
        if not known or known[0] != stamp:
            known = self._summaries[name] = stamp, self._summarise(name, folder, stamp)
        return known

    def _with_finals(self) -> dict[str, Path]:
        leagues = self.folders()
        return leagues | {name: final for each in leagues.items() for name, final in self.finals_of(*each).items()}

    def _summarise(self, name: str, folder: Path, stamp: FileStamp) -> Listing:
        # A final has no result here, so that it can be revealed from the list.
        summary = listing_of(name, folder, with_result="/" not in name and is_published(folder))
        if "error" in summary:
            return {**summary, "error": "it cannot be read"} if self.public else summary
        if self.public:
            from ..report.public import without_paths

            summary["note"] = without_paths(summary["note"] or "") or None
        return {**summary, "playing": stamp.playing and not summary["finished"]}
