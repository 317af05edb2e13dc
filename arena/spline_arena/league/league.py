"""Opens a league, and takes its locks."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TextIO

from ..formats.league import LeagueFormat
from ..model.events import Listener, Warned, ignore
from ..model.file_names import DATABASE, HAND_INS
from ..process.disk import lock, unlock
from ..store import RunEditor, RunReader, RunWriter
from ..store.connection import writing
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command
from .entry_folders import EntryFolders

SHORTEST_TURN_SECONDS = 3
"""Starting the engines takes a while, so a turn that ended sooner would get little done."""


class AlreadyHosted(ArenaError):
    """Another arena is the contest's host."""


class Turn:
    """A turn with the cores, so that no build runs beside a timed game. With no `locks`, it never waits or ends.

    Whoever builds, plays or grades holds the first lock. Whoever is next holds the second while it waits, which tells
    the holder that its turn is wanted, and keeps it from taking two turns in a row.
    """

    def __init__(self, locks: Sequence[TextIO], listener: Listener) -> None:
        self._locks = locks
        self._take(listener)

    @property
    def seconds(self) -> float:
        """How long it has lasted."""
        return monotonic() - self._began

    def is_over(self) -> bool:
        """Whether it has had a fair time, and another arena is waiting."""
        if not self._locks or self.seconds < SHORTEST_TURN_SECONDS:
            return False
        if is_free := lock(self._locks[1], wait=False):
            unlock(self._locks[1])
        return not is_free

    def pass_on(self) -> None:
        """If it is over, let the other arena have its turn, and wait for the next."""
        if self.is_over():
            unlock(self._locks[0])
            self._take(ignore)

    def _take(self, listener: Listener) -> None:
        if self._locks:
            cores, next_in_line = self._locks
            lock(next_in_line)
            if not lock(cores, wait=False):
                listener(Warned("another arena is building or playing in this league; waiting for a turn"))
                lock(cores)
            unlock(next_in_line)
        self._began = monotonic()


class League:
    """An open league, whose `run` can be changed while others build and play in it.

    Its locks are always taken in this order, so no two arenas can wait for each other: `hosting`, `entries`, `turn`
    and `playing`. The first and the last never wait. The system drops a lock when its holder dies.
    """

    def __init__(self, run: RunEditor, listener: Listener) -> None:
        self.run = run
        self.folder = run.folder
        self.listener = listener
        self._has_a_turn = False

    @contextmanager
    def hosting(self) -> Iterator[None]:
        """Be its only host. Raises AlreadyHosted."""
        with self._lock_file(f"{HAND_INS}/.host") as held:
            if not lock(held, wait=False):
                raise AlreadyHosted(f"another arena is hosting {self.folder}")
            yield

    def entries(self) -> AbstractContextManager[EntryFolders]:
        """Hold the entries' folders, to add to them."""
        assert not self._has_a_turn, "the entries' folders are locked before the turn"
        return EntryFolders(self.folder).held(self.listener)

    @contextmanager
    def turn(self) -> Iterator[Turn]:
        """Have the cores, to build, play or grade. Arenas take turns in a contest, and under a time limit."""
        settings = self.run.settings
        names = (".turn", ".next") if settings.roster or settings.limit.is_timed else ()
        with ExitStack() as files:
            try:
                self._has_a_turn = True
                yield Turn([files.enter_context(self._lock_file(name)) for name in names], self.listener)
            finally:
                self._has_a_turn = False

    def playing(self) -> RunWriter:
        """The run, as the one arena that stores its games. Raises RunInUse."""
        assert self._has_a_turn, "the turn is taken before the run is locked"
        return RunWriter.reopen(self.folder)

    def _lock_file(self, name: str) -> TextIO:
        with writing(self.folder):
            (self.folder / name).parent.mkdir(mode=0o700, exist_ok=True)
            return (self.folder / name).open("a")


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


def require_a_contest(run: RunReader) -> None:
    if run.settings.roster is None:
        command = shell_command("arena", "league", "init", "NEW", "--set", "roster=class.csv")
        raise BadInput(f"{run.folder} is a league with no roster; to make a contest: {command}")
