"""The one writer of a run."""

import fcntl
import json
import os
import shlex
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from ..model.records import GameRecord, Opening, Program
from ..model.tournament import Tournament
from ..support.errors import ArenaError, BadInput
from .reader import RunReader, find_database
from .schema import DATABASE, FORMAT_VERSION, INSERT_GAME, TABLES, to_row

LOGS = "logs"


class RunWriter(RunReader):
    def __init__(self, folder: Path, lock: int) -> None:
        self._lock = lock
        with _writing(folder):
            connection = sqlite3.connect(folder / DATABASE)
            super().__init__(folder, connection)
            connection.execute("PRAGMA journal_mode = WAL")
            # A commit survives any death of the process without waiting for the disk. A power cut may undo the last
            # few, which `resume` then plays again.
            connection.execute("PRAGMA synchronous = NORMAL")

    @staticmethod
    def create(
        folder: Path,
        tournament: Tournament,
        openings: Sequence[Opening],
        programs: Mapping[str, Program] | None = None,
        log: bool = False,
        documents: Mapping[str, str] | None = None,
    ) -> "RunWriter":
        """Make a run. `documents` are text files to put beside the database, by name."""
        meta = {
            "tournament": asdict(tournament),
            "programs": _as_json(programs or dict.fromkeys(tournament.names, Program())),
            "started": datetime.now().astimezone().isoformat(timespec="seconds"),
            "finished": False,
            "log": log,
        }
        with _writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            lock = _lock(folder)
            require_no_run(folder)
            for name, text in (documents or {}).items():
                (folder / name).write_text(text, encoding="utf-8")
            _create_database(folder, meta, openings)
        return RunWriter(folder, lock)

    @staticmethod
    def reopen(folder: Path) -> "RunWriter":
        folder = find_database(folder).parent
        with _writing(folder):
            return RunWriter(folder, _lock(folder))

    def __exit__(self, *_: object) -> None:
        # Out of WAL mode a run is one file, which can be read from anywhere. A reader may keep it in.
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()
        os.close(self._lock)

    def add(self, games: Sequence[GameRecord]) -> None:
        """Store games in one transaction. A game that is already there is left as it is."""
        with _writing(self.folder):
            for game in games:
                if game.transcript is not None:
                    (self.folder / LOGS).mkdir(exist_ok=True)
                    (self.folder / LOGS / f"game-{game.id:06}.log").write_text(game.transcript, encoding="utf-8")
            with self._connection:
                self._connection.executemany(INSERT_GAME, map(to_row, games))

    def set_programs(self, programs: Mapping[str, Program]) -> None:
        self._set("programs", _as_json(programs))

    def mark_finished(self) -> None:
        self._set("finished", True)

    def _set(self, key: str, value: object) -> None:
        with _writing(self.folder), self._connection:
            self._connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value)))


def require_no_run(folder: Path) -> None:
    if (folder / DATABASE).exists():
        raise BadInput(f"{folder} already holds a run; to go on with it: arena resume {shlex.quote(str(folder))}")


def _create_database(folder: Path, meta: Mapping[str, object], openings: Sequence[Opening]) -> None:
    """The database appears whole or not at all."""
    draft = folder / f"{DATABASE}.draft"
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA user_version = {FORMAT_VERSION}; BEGIN; {TABLES}")
        connection.executemany("INSERT INTO meta VALUES (?, ?)", ((k, json.dumps(v)) for k, v in meta.items()))
        connection.executemany("INSERT INTO openings VALUES (?, ?)", enumerate(map(" ".join, openings)))
        connection.commit()
        connection.execute("PRAGMA journal_mode = WAL")
    draft.rename(folder / DATABASE)


def _lock(folder: Path) -> int:
    """The system drops the lock when its holder dies, so it is never stale."""
    descriptor = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise ArenaError(f"another arena is running in {folder}; ratings and report can read it meanwhile") from None
    return descriptor


def _as_json(programs: Mapping[str, Program]) -> dict[str, object]:
    return {name: asdict(program) for name, program in programs.items()}


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ArenaError(f"cannot write to {folder}: {cause}; check that it has free space and is writable") from None
