"""The changes that can be made to a run while another arena plays in it."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from ..model.contest import Decision, DecisionKind
from ..model.engine_record import EngineRecord, Program
from ..model.failure import Failure
from ..model.file_names import DATABASE
from ..model.grades import GameGrade
from ..model.summary import Summary
from ..support.text import local_time
from .connection import connect, end_log, execute_when_free, find_database, start_log, writing
from .links import write_secrets
from .migrations import migrate
from .reader import RunReader
from .rows import UNREADABLE, Record, compact_json, insert_record, record_row


class RunEditor(RunReader):
    """A run that can be changed, and is seen as it is now. Opening it converts a file of an older format."""

    _has_log = False

    @classmethod
    def reopen(cls, folder: Path) -> Self:
        database = find_database(folder)
        with ExitStack() as cleanup, writing(database.parent):
            cls._take_hold(database.parent, cleanup)
            run = cls._connect(database, cleanup)
            run._cleanup = cleanup.pop_all()
        return run

    def save(self, kind: type[Record], records: Iterable[Record]) -> None:
        """Store records, each in place of any with its key."""
        with self._changing_facts() as connection:
            connection.executemany(insert_record(kind), map(record_row, records))

    def add_engine(self, record: EngineRecord) -> None:
        """Store an engine, in place of any of its name, which can only be one that was turned away."""
        self.save(EngineRecord, [record])

    def set_failure(self, name: str, failure: Failure | None) -> None:
        self._update_engine(name, "failure", failure)

    def set_program(self, name: str, program: Program) -> None:
        self._update_engine(name, "program", program)

    def decide(self, kind: DecisionKind, subjects: Iterable[str], value: str | None = None) -> None:
        """Store one step's decisions."""
        with self.transaction():
            step = self.number("SELECT max(step) FROM decisions") + 1
            self.save(Decision, [Decision(step, kind, subject, value, local_time()) for subject in subjects])

    def undo(self, kind: DecisionKind, subjects: Collection[str]) -> list[str]:
        """Clear what the last step of this kind about any of the subjects decided of them. Returns those subjects."""
        with self._changing_facts() as connection:
            made = [each for each in self.records(Decision, "kind = ?", kind) if each.subject in subjects]
            last = [(each.step, each.subject) for each in made if each.step == made[-1].step]
            connection.executemany("DELETE FROM decisions WHERE step = ? AND subject = ?", last)
        return [subject for _, subject in last]

    def set_summary(self, summary: Summary) -> None:
        if summary != self.summary():
            self._set("summary", asdict(summary))

    def add_remark(self, text: str) -> None:
        """Store a sentence for the notes of every later table."""
        with self.transaction() as connection:
            connection.execute("INSERT INTO remarks (text) VALUES (?)", (text,))

    def void_games(self, ids: Iterable[int], why: str) -> int:
        """Take games out of every count, and keep their records. Returns how many were not yet void."""
        rows = [(game_id,) for game_id in ids]
        with_reason = [(why, *row) for row in rows]
        with self.transaction() as connection:
            connection.executemany("INSERT INTO voided SELECT *, ? FROM games WHERE id = ?", with_reason)
            connection.executemany("DELETE FROM grades WHERE game = ?", rows)
            return connection.executemany("DELETE FROM games WHERE id = ?", rows).rowcount

    def restore_games(self, ids: Iterable[int]) -> int:
        """Count voided games again. Returns how many were void."""
        rows = [(game_id,) for game_id in ids]
        with self.transaction() as connection:
            columns = ", ".join(row[1] for row in connection.execute("PRAGMA table_info(games)"))
            connection.executemany(f"INSERT INTO games SELECT {columns} FROM voided WHERE id = ?", rows)
            return connection.executemany("DELETE FROM voided WHERE id = ?", rows).rowcount

    def add_grades(self, grades: Iterable[GameGrade]) -> None:
        """Store grades, each in place of any earlier one of its game."""
        rows = ((grade.id, compact_json(asdict(grade))) for grade in grades)
        with self.transaction() as connection:
            connection.executemany("REPLACE INTO grades VALUES (?, ?)", rows)

    def flush(self) -> None:
        """Wait until all that is stored would survive a power cut. Any thread may call it, and no writer waits."""
        with writing(self.folder), open(self.folder / f"{DATABASE}-wal", "r+b") as log:
            os.fsync(log.fileno())

    def edition(self) -> int:
        """A number that changes whenever another arena changes the run."""
        return self.number("PRAGMA data_version")

    def forget_tournament(self) -> None:
        """Have `tournament` read again, as its field or its length may have changed."""
        self.__dict__.pop("tournament", None)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All the changes inside it are stored, or none, and nobody else makes any meanwhile. It may be nested."""
        connection = self._connection
        if connection.in_transaction:
            yield connection
            return
        with writing(self.folder):
            if not self._has_log:
                self._begin_writing()
            execute_when_free(connection, "BEGIN IMMEDIATE")
            with connection:
                yield connection

    @contextmanager
    def _changing_facts(self) -> Iterator[sqlite3.Connection]:
        """A transaction that changes the engines, the settings or a league's facts, so that `state` is out of date."""
        with self.transaction() as connection:
            yield connection
            self._set("facts", os.urandom(8).hex())
        self.forget_tournament()

    @classmethod
    def _take_hold(cls, folder: Path, cleanup: ExitStack) -> None:
        """Takes the lock that this kind of run needs. An editor needs none."""

    @classmethod
    def _connect(cls, database: Path, cleanup: ExitStack) -> Self:
        connection = cleanup.enter_context(closing(connect(database, "rw")))
        execute_when_free(connection, "SELECT count(*) FROM sqlite_master").fetchall()
        return cls(database.parent, connection, cleanup)

    def _begin_writing(self) -> None:
        start_log(self._connection)
        self._cleanup.callback(end_log, self._connection)
        self._has_log = True

    def _migrate(self) -> None:
        with self.transaction() as connection, self.reading("its older format", UNREADABLE):
            if secrets := migrate(connection, self.folder):
                write_secrets(self.folder, secrets)
        if secrets:
            with writing(self.folder):
                execute_when_free(connection, "VACUUM")  # The file's free pages would still hold the links.

    def _update_engine(self, name: str, column: str, record: Any) -> None:
        text = json.dumps(asdict(record)) if record else None
        with self._changing_facts() as connection:
            connection.execute(f"UPDATE engines SET {column} = ? WHERE name = ?", (text, name))

    def _set(self, key: str, value: object) -> None:
        with self.transaction() as connection:
            connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value)))
