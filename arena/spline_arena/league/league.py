"""Opens a league, and takes its locks."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..formats.league import LeagueFormat
from ..model.events import Listener, ignore
from ..model.file_names import DATABASE, HAND_INS
from ..process.disk import lock
from ..process.group import one_guardian
from ..store import RunEditor, RunReader, RunWriter
from ..store.connection import writing
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command
from .entry_folders import EntryFolders
from .turns import CoresTurn


class League:
    """An open league, whose `run` can be changed while others build and play in it.

    Its locks are always taken in this order, so no two arenas can wait for each other: `hosting`, `entries`, `turn`
    and `playing`. The first and the last never wait.
    """

    def __init__(self, run: RunEditor, listener: Listener) -> None:
        self.run = run
        self.folder = run.folder
        self.listener = listener
        self._folders: EntryFolders | None = None
        self._has_a_turn = False

    @contextmanager
    def hosting(self) -> Iterator[None]:
        """Be its only host."""
        with writing(self.folder):
            (self.folder / HAND_INS).mkdir(mode=0o700, exist_ok=True)
            (lock_file := self.folder / HAND_INS / ".host").touch()
        with lock_file.open("a") as held, one_guardian():
            if not lock(held, wait=False):
                raise ArenaError(f"another arena is hosting {self.folder}")
            yield

    @contextmanager
    def entries(self) -> Iterator[EntryFolders]:
        """Hold the entries' folders, to add to them. It may be nested."""
        if self._folders:
            yield self._folders
            return
        assert not self._has_a_turn, "the entries' folders are locked before the turn"
        folders = EntryFolders(self.folder, self.run.engine_records)
        with one_guardian(), folders.held(self.listener):
            try:
                self._folders = folders
                yield folders
            finally:
                self._folders = None

    @contextmanager
    def turn(self) -> Iterator[CoresTurn]:
        """Have the cores, to build, play or grade. With no time limit and no host, no work can spoil another's."""
        shared = self.run.settings.limit.is_timed or (self.folder / HAND_INS).exists()
        with one_guardian(), CoresTurn(self.folder, self.listener, shared) as turn:
            try:
                self._has_a_turn = True
                yield turn
            finally:
                self._has_a_turn = False

    def playing(self) -> RunWriter:
        """The run, as the one arena that stores its games. Raises RunInUse."""
        assert self._has_a_turn, "the turn is taken before the run is locked"
        return RunWriter.reopen(self.folder)


@contextmanager
def open_league(folder: Path, listener: Listener = ignore) -> Iterator[League]:
    # An editor would convert an ordinary run of an older format before it was refused.
    with read_league(folder):
        pass
    with RunEditor.reopen(folder) as run:
        if run.settings.roster is not None:
            make_private(run.folder)
        yield League(run, listener)


def make_private(folder: Path) -> None:
    """Make a folder its owner's alone, if all users can enter it. One that is shared with only a group stays so."""
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # A sticky folder, such as /tmp, is everybody's.
        if (mode := folder.stat().st_mode) & stat.S_IRWXO and not mode & stat.S_ISVTX:
            folder.chmod(0o700)


@contextmanager
def read_league(folder: Path) -> Iterator[RunReader]:
    if not (folder / DATABASE).exists() and folder.name != DATABASE:
        raise BadInput(f"{folder} holds no league; to make one: arena league init {shell_command(folder)}")
    with RunReader.open(folder) as run:
        if run.settings.format != LeagueFormat.name:
            raise BadInput(f"{folder} holds an ordinary run, not a league")
        yield run


def is_a_league(folder: Path) -> bool:
    with RunReader.open(folder) as run:
        return run.settings.format == LeagueFormat.name
