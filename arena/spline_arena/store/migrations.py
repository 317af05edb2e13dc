"""Brings a run of an older format up to date, one format at a time.

Each step can work in two places. In `temp`, it lays tables and views over the old ones, so that a reader sees the run
as a current one while the file stays as it is. In `main`, it changes the file, which happens at the first write.
"""

import json
import sqlite3
from collections.abc import Callable
from typing import Literal

from ..model.engine_record import EngineRecord
from .rows import ENGINE_COLUMNS, checked, engine_row, insert
from .schema import FORMAT_VERSION, TABLES

Place = Literal["temp", "main"]


def show_as_current(connection: sqlite3.Connection, version: int) -> None:
    for step in range(version, FORMAT_VERSION):
        _STEPS[step](connection, "temp")


def migrate(connection: sqlite3.Connection) -> int:
    """Change the file inside the caller's transaction, and return the format that it had.

    That is read afresh, as another arena may have migrated the run since this one opened it.
    """
    for kind, name in connection.execute("SELECT type, name FROM sqlite_temp_master WHERE type != 'index'").fetchall():
        connection.execute(f"DROP {kind} temp.{name}")
    [(version,)] = connection.execute("PRAGMA user_version")
    for step in range(version, FORMAT_VERSION):
        _STEPS[step](connection, "main")
        connection.execute(f"PRAGMA user_version = {step + 1}")
    return int(version)


def _from_format_1(connection: sqlite3.Connection, place: Place) -> None:
    """Format 1 kept its engines in `meta`. It stored no matches, which a format that finds none plans again."""
    connection.execute(f"CREATE TABLE {place}.entrants ({TABLES['engines']})")
    _add_tables(connection, place, "matches", "efforts", "grades", "remarks")
    meta = dict(connection.execute("SELECT key, value FROM meta"))
    settings, programs = json.loads(meta["tournament"]), json.loads(meta["programs"])
    for spec in settings["engines"]:
        spec["looks_in_base"] = spec["dir"] != "."
        record = checked(EngineRecord, {"name": spec["name"], "spec": spec, "program": programs[spec["name"]]})
        connection.execute(insert(f"entrants ({', '.join(ENGINE_COLUMNS)})", len(ENGINE_COLUMNS)), engine_row(record))
    if place == "main":
        without_engines = json.dumps({**settings, "engines": []})
        connection.execute("UPDATE meta SET value = ? WHERE key = 'tournament'", (without_engines,))
        connection.execute("DELETE FROM meta WHERE key = 'programs'")


def _from_format_2(connection: sqlite3.Connection, place: Place) -> None:
    """Format 2 called its engines entrants, and had no contests, voided games or times of day."""
    if place == "main":
        connection.execute("ALTER TABLE entrants RENAME TO engines")
        # A reader that opened the run before this still looks for the old name.
        connection.execute("CREATE VIEW entrants AS SELECT * FROM engines")
        connection.execute("ALTER TABLE games ADD COLUMN ended INTEGER")
    else:
        connection.execute("CREATE TEMP VIEW engines AS SELECT * FROM entrants")
        connection.execute("CREATE TEMP VIEW games AS SELECT *, NULL AS ended FROM main.games")
    _add_tables(connection, place, "voided", "roster", "hand_ins", "marks")


def _add_tables(connection: sqlite3.Connection, place: Place, *names: str) -> None:
    """A later format that changes one of these tables must give this step the columns that it had."""
    for name in names:
        connection.execute(f"CREATE TABLE {place}.{name} ({TABLES[name]})")


_STEPS: dict[int, Callable[[sqlite3.Connection, Place], None]] = {1: _from_format_1, 2: _from_format_2}
