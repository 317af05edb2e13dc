"""Part of the step from format 3, which kept each game's scores and searches as JSON in place of `info` lines."""

import sqlite3
import zlib
from itertools import zip_longest

import msgspec

from .rows import UNREADABLE

_GAME = "round, white, black, opening, moves, winner, reason, times_us, fault, worker, ended"
_TABLES = {
    "games": ("id", _GAME),
    "voided": ("id", f"{_GAME}, why"),
    "efforts": ("game", "reports, white_cpu_us, black_cpu_us"),
}
_SCORES = "SELECT scores FROM old_games WHERE id = game UNION ALL SELECT scores FROM old_voided WHERE id = game"


def searches_to_reports(connection: sqlite3.Connection) -> None:
    """Converts the games. A reader's copy gets views, so that only the games which are read are converted."""
    is_a_copy = not connection.execute("PRAGMA database_list").fetchone()[2]
    connection.create_function("as_reports", 3, _as_reports)
    for table, (key, columns) in _TABLES.items():
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        if table == "efforts":
            for games in ("old_games", "old_voided"):
                connection.execute(f"INSERT OR IGNORE INTO old_efforts (game) SELECT id FROM {games} WHERE scores > ''")
        values = columns.replace("reports", f"as_reports(({_SCORES}), searches, {int(not is_a_copy)})")
        rows = f"SELECT {key}, {values} FROM old_{table}"
        if is_a_copy:
            connection.execute(f"CREATE VIEW {table} ({key}, {columns}) AS {rows}")
        else:
            connection.execute(f"CREATE TABLE {table} ({key} INTEGER PRIMARY KEY, {columns})")
            connection.execute(f"INSERT INTO {table} {rows}")
    for table in () if is_a_copy else _TABLES:
        connection.execute(f"DROP TABLE old_{table}")


def _as_reports(scores: str | None, searches: str | None, compression: int) -> bytes | str | None:
    """A damaged value stays as it is, for the reader of its game to report."""
    try:
        moves = zip_longest(msgspec.json.decode(scores or "[]"), msgspec.json.decode(searches or "[]"))
        lines = [_as_line(score, *(search or (None, None, ""))) for score, search in moves]
    except UNREADABLE:
        return f"{scores} {searches}"
    return zlib.compress("\n".join(lines).encode(), compression) if lines else None


def _as_line(score: str | None, depth: int | None, nodes: int | None, pv: str) -> str:
    said = "" if depth is None else f" depth {depth}"
    said += f" score {score}" if score else ""
    said += "" if nodes is None else f" nodes {nodes}"
    said += f" pv {pv}" if pv else ""
    return said and f"info{said}"
