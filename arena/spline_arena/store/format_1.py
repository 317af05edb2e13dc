"""Runs of format 1, which kept the engines in `meta`, the grades in a file of their own, and no matches.

The matches are not missed: a format that finds none plans the same ones again.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..model.engine_record import EngineRecord
from ..model.grades import GameGrade
from ..support.errors import ArenaError
from ..support.text_file import replace_text
from .rows import INSERT_ENGINE, UNREADABLE, checked, engine_row, grade_text, read_grade
from .schema import FORMAT_VERSION, TABLES_SINCE_FORMAT_2

GRADES_FILE = "grades.jsonl"
GRADES_FILE_VERSION = 1


def show_as_current(connection: sqlite3.Connection) -> None:
    """Add what is missing as temporary tables, which leaves the file as it is."""
    _add_tables(connection, "temp")


def migrate(connection: sqlite3.Connection, grades: Iterable[GameGrade]) -> None:
    """Inside the caller's transaction."""
    for name in TABLES_SINCE_FORMAT_2:
        connection.execute(f"DROP TABLE temp.{name}")
    _add_tables(connection, "main")
    connection.executemany("INSERT INTO grades VALUES (?, ?)", ((grade.id, grade_text(grade)) for grade in grades))
    [(settings,)] = connection.execute("SELECT value FROM meta WHERE key = 'tournament'")
    without_engines = json.dumps({**json.loads(settings), "engines": []})
    connection.execute("UPDATE meta SET value = ? WHERE key = 'tournament'", (without_engines,))
    connection.execute("DELETE FROM meta WHERE key = 'programs'")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _add_tables(connection: sqlite3.Connection, schema: str) -> None:
    for name, columns in TABLES_SINCE_FORMAT_2.items():
        connection.execute(f"CREATE TABLE {schema}.{name} ({columns})")
    meta = dict(connection.execute("SELECT key, value FROM meta"))
    programs = json.loads(meta["programs"])
    for spec in json.loads(meta["tournament"])["engines"]:
        spec["looks_in_base"] = spec["dir"] != "."
        record = checked(EngineRecord, {"name": spec["name"], "spec": spec, "program": programs[spec["name"]]})
        connection.execute(INSERT_ENGINE, engine_row(record))


def read_grades_file(folder: Path, run_started: str) -> Iterator[GameGrade]:
    """A heading, then a game a line. A file that is another run's holds no grades of this one."""
    path, number = folder / GRADES_FILE, 1
    try:
        with path.open("rb") as file:
            heading = json.loads(file.readline())
            if (version := heading["format_version"]) > GRADES_FILE_VERSION:
                raise ArenaError(f"{path} has format version {version}; upgrade spline-arena to open it")
            for line in file if heading["run_started"] == run_started else ():
                number += 1
                yield read_grade(line)
    except FileNotFoundError:
        return
    except UNREADABLE:
        raise damaged_grades_file(folder, f"line {number} cannot be read") from None


def write_grades_file(folder: Path, run_started: str, grades: Iterable[GameGrade]) -> None:
    heading = json.dumps({"format_version": GRADES_FILE_VERSION, "run_started": run_started})
    replace_text(folder / GRADES_FILE, (f"{line}\n" for line in chain([heading], map(grade_text, grades))))


def damaged_grades_file(folder: Path, damage: str) -> ArenaError:
    return ArenaError(f"{folder / GRADES_FILE} is damaged: {damage}; delete it, and arena grade will make it again")
