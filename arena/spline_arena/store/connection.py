"""Opens a run's database so that readers and writers never wait long for each other.

A run at rest is one file with no write-ahead log, which can be copied and read from anywhere. There a reader's
transaction would keep a writer out, so readers hold none. While it is written to, it has a log, and each reader sees
one snapshot.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from ..model.file_names import DATABASE
from ..support.errors import ArenaError, BadInput

OLDEST_SQLITE = (3, 24)
# SQLite's own wait cannot be interrupted, so a long one is made of many short ones.
SHORT_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
_NO_ROOM_FOR_THE_INDEX = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


def find_database(folder: Path) -> Path:
    database = folder if folder.name == DATABASE else folder / DATABASE
    if database.is_file():
        return database
    inside = sorted(folder.glob(f"*/{DATABASE}"), key=lambda path: path.stat().st_mtime)
    hint = f"; the newest run inside it is {inside[-1].parent}" if inside else ""
    raise BadInput(f"{folder} holds no run{hint}" if folder.exists() else f"there is no folder {folder}")


def connect(database: Path, mode: str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise ArenaError(f"spline-arena needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}")
    address = f"{database.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, timeout=SHORT_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)


def connect_to_read(database: Path, cleanup: ExitStack) -> sqlite3.Connection:
    try:
        try:
            return _begin_reading(database, cleanup)
        except sqlite3.OperationalError as error:
            if _code(error) not in _NO_ROOM_FOR_THE_INDEX:
                raise
        # In a read-only folder or on a full disk, SQLite cannot make the index of its log. Beside a copy it can.
        scratch = cleanup.enter_context(TemporaryDirectory())
        copy = shutil.copyfile(database, Path(scratch, DATABASE))
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{database}-wal", f"{copy}-wal")
        return _begin_reading(copy, cleanup)
    except (OSError, sqlite3.Error) as error:
        raise ArenaError(f"cannot read {database}: {_cause(error)}") from None


def temporary_copy(original: sqlite3.Connection, folder: Path, cleanup: ExitStack) -> sqlite3.Connection:
    """Copies a database and closes it. SQLite keeps the copy in memory, or if it is large in a file with no name."""
    copy = cleanup.enter_context(closing(sqlite3.connect("", isolation_level=None, check_same_thread=False)))
    try:
        original.backup(copy)
    except sqlite3.Error as error:
        raise ArenaError(f"cannot read {folder / DATABASE} through a temporary copy: {_cause(error)}") from None
    original.close()
    return copy


def execute_when_free(connection: sqlite3.Connection, sql: str) -> sqlite3.Cursor:
    deadline = monotonic() + LONGEST_WAIT_SECONDS
    while True:
        try:
            return connection.execute(sql)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or monotonic() > deadline:
                raise
        sleep(0.01)


def start_log(connection: sqlite3.Connection) -> None:
    execute_when_free(connection, "PRAGMA journal_mode = WAL").fetchall()
    # A commit survives any death of the process without waiting for the disk. A power cut may undo the last few,
    # which `resume` then plays again.
    connection.execute("PRAGMA synchronous = NORMAL")


def end_log(connection: sqlite3.Connection) -> None:
    """Fold the log into the main file. If another has the run open, the log stays, and the file gets what it can."""
    with suppress(sqlite3.Error):
        connection.execute("PRAGMA busy_timeout = 0")
        connection.execute("PRAGMA wal_checkpoint").fetchall()
        connection.execute("PRAGMA journal_mode = DELETE").fetchall()


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        advice = {
            sqlite3.SQLITE_BUSY: f"close the program that is holding {DATABASE}",
            sqlite3.SQLITE_CORRUPT: f"{DATABASE} is damaged",
            sqlite3.SQLITE_NOTADB: f"{DATABASE} is damaged",
        }.get(_code(error), "check that it has free space and is writable")
        raise ArenaError(f"cannot write to {folder}: {_cause(error)}; {advice}") from None


def _begin_reading(database: Path, cleanup: ExitStack) -> sqlite3.Connection:
    connection = cleanup.enter_context(closing(connect(database, "ro")))
    connection.execute("BEGIN")
    execute_when_free(connection, "SELECT count(*) FROM sqlite_master").fetchall()
    if connection.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
        connection.execute("COMMIT")
        connection.execute(f"PRAGMA busy_timeout = {LONGEST_WAIT_SECONDS * 1000}")
    return connection


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cause(error: Exception) -> object:
    if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_SHMSIZE:
        return "the disk is full"
    return error.strerror if isinstance(error, OSError) else error
