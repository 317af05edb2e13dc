"""Reads a run, finished or live, without changing it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from ..model.records import GameRecord, Match, Opening, Program
from ..model.tournament import Tournament
from ..support.errors import ArenaError, BadInput
from .schema import DATABASE, FORMAT_VERSION, from_row

IDS_PER_QUERY = 4096


class RunReader:
    """Opened by `RunReader.open`, it is a snapshot: every query sees the same games, even while the run goes on."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection = connection
        [(version,)] = self.query("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise ArenaError(f"{folder} has format version {version}; upgrade spline-arena to open it")
        if version < 1:
            raise ArenaError(f"{folder / DATABASE} was not written by spline-arena")

    @staticmethod
    def open(folder: Path) -> "RunReader":
        database = find_database(folder)
        try:
            connection = _snapshot(database, "mode=ro")
        except sqlite3.Error as error:
            # In a read-only folder SQLite cannot make the index of its log; with no log, it needs none.
            if Path(f"{database}-wal").exists() or not isinstance(error, sqlite3.OperationalError):
                raise ArenaError(f"cannot read {database}: {error}") from None
            connection = _snapshot(database, "immutable=1")
        return RunReader(database.parent, connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    @cached_property
    def tournament(self) -> Tournament:
        return TypeAdapter(Tournament).validate_python(self._meta("tournament"))

    @property
    def programs(self) -> dict[str, Program]:
        return {name: Program(**fields) for name, fields in self._meta("programs").items()}

    @property
    def started(self) -> str:
        """The local time, in ISO 8601 with its offset."""
        return str(self._meta("started"))

    @property
    def finished(self) -> bool:
        return bool(self._meta("finished"))

    @property
    def logged(self) -> bool:
        return bool(self._meta("log"))

    def openings(self) -> list[Opening]:
        return [tuple(moves.split()) for (moves,) in self.query("SELECT moves FROM openings ORDER BY number")]

    def count(self) -> int:
        [(count,)] = self.query("SELECT count(*) FROM games")
        return int(count)

    def games(self, where: str = "1", parameters: Sequence[object] = ()) -> Iterator[GameRecord]:
        """The games in schedule order, one at a time. `where` is SQL of ours; users' text goes in `parameters`."""
        return map(from_row, self.query(f"SELECT * FROM games WHERE {where} ORDER BY id", parameters))

    def game(self, game_id: int) -> GameRecord | None:
        return next(self.games("id = ?", (game_id,)), None) if 0 < game_id < 2**63 else None

    def missing_ids(self, match: Match) -> Iterator[int]:
        for start in range(0, match.games, IDS_PER_QUERY):
            ids = match.ids[start : start + IDS_PER_QUERY]
            stored = {row[0] for row in self.query("SELECT id FROM games WHERE id BETWEEN ? AND ?", (ids[0], ids[-1]))}
            yield from (game_id for game_id in ids if game_id not in stored)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
        try:
            # Not `yield from`, which would close the cursor when a half-read result is dropped after the connection.
            for row in self._connection.execute(sql, parameters):  # noqa: UP028
                yield row
        except sqlite3.Error as error:
            raise ArenaError(f"cannot read {self.folder / DATABASE}: {error}") from None

    def _meta(self, key: str) -> Any:
        [(value,)] = self.query("SELECT value FROM meta WHERE key = ?", (key,))
        return json.loads(value)


def find_database(folder: Path) -> Path:
    database = folder if folder.name == DATABASE else folder / DATABASE
    if database.is_file():
        return database
    inside = sorted(folder.glob(f"*/{DATABASE}"), key=lambda path: path.stat().st_mtime)
    hint = f"; the newest run inside it is {inside[-1].parent}" if inside else ""
    raise BadInput(f"{folder} holds no run{hint}" if folder.exists() else f"there is no folder {folder}")


def _snapshot(database: Path, mode: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{database.resolve().as_uri()}?{mode}", uri=True, isolation_level=None)
    connection.execute("BEGIN")
    connection.execute("SELECT count(*) FROM sqlite_schema")
    return connection
