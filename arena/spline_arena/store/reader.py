"""Reads a run, finished or live, without changing it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast
from weakref import WeakSet

from spline_rules import RulesError
from spline_rules.catalogue import game_class

from ..model.contest import Decision, Facts, HandIn, Person
from ..model.engine_record import EngineRecord, Program
from ..model.file_names import DATABASE
from ..model.grades import GameGrade
from ..model.league_state import LeagueState, derive
from ..model.records import GameRecord, Match, Opening
from ..model.summary import Summary
from ..model.tournament import Tournament
from ..support.errors import ArenaError, BadInput
from ..support.text import plural, shell_command, suggestion
from .connection import connect_to_read, find_database, temporary_copy
from .damage import check_grade, check_opening, check_record, describe_damage
from .links import read_secrets
from .migrations import migrate
from .rows import COLUMNS_OF, TABLE_OF, UNREADABLE, Record, Row, checked, read_game, read_match, read_record
from .schema import FORMAT_VERSION

IDS_PER_QUERY = 4096
ROWS_PER_PAGE = 500
LAST_ID = 2**63 - 1

_GAMES = "SELECT * FROM games LEFT JOIN efforts ON game = id"
_PLAYED_IDS = " UNION ALL ".join(f"SELECT id FROM {table} WHERE id BETWEEN ? AND ?" for table in ("games", "voided"))


class RunReader:
    """An open run. Every query sees the same games, even while it plays; open it again to see more.

    Checking every value on the way in would make large runs slow to read. So when an error that damage could explain
    leaves the `with` block, the whole run is checked, and any damage is reported in its place.
    """

    def __init__(self, folder: Path, connection: sqlite3.Connection, cleanup: ExitStack) -> None:
        self.folder = folder
        self._connection = connection
        self._cleanup = cleanup
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._old_secrets: dict[str, int] = {}
        self._derived: tuple[object, LeagueState] | None = None
        version = self.number("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise ArenaError(f"{folder} has format version {version}; upgrade spline-arena to open it")
        if version < 1:
            raise ArenaError(f"{folder / DATABASE} was not written by spline-arena")
        if version < FORMAT_VERSION:
            self._migrate()

    @staticmethod
    def open(folder: Path) -> "RunReader":
        database = find_database(folder)
        with ExitStack() as cleanup:
            run = RunReader(database.parent, connect_to_read(database, cleanup), cleanup)
            run._cleanup = cleanup.pop_all()
        return run

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        with self._cleanup:
            # A half-read result that an error holds on to would keep the file locked, even once it is closed.
            for cursor in list(self._cursors):
                cursor.close()
            if isinstance(error, (*UNREADABLE, ArithmeticError)):
                self._require_no_damage()

    @property
    def settings(self) -> Tournament:
        """The tournament without its engines, which are slow to read when they are many."""
        with self.reading("its settings"):
            return replace(checked(Tournament, self._meta("tournament")), engines=())

    @cached_property
    def tournament(self) -> Tournament:
        """The tournament, with every engine that was ever admitted, in the order of their arrival."""
        return replace(self.settings, engines=tuple(record.spec for record in self.engine_records() if record.spec))

    @property
    def programs(self) -> dict[str, Program]:
        return {record.name: record.program for record in self.engine_records()}

    @property
    def started(self) -> str:
        """The local time, in ISO 8601 with its offset."""
        with self.reading("the time of its start"):
            return datetime.fromisoformat(self._meta("started")).isoformat()

    @property
    def finished(self) -> bool:
        return bool(self._meta("finished"))

    @property
    def logged(self) -> bool:
        return bool(self._meta("log"))

    def engine_records(self) -> list[EngineRecord]:
        """All the engines in the order of their arrival, each with its status."""
        return list(self.state().entries.values())

    def state(self) -> LeagueState:
        """What follows from the facts. It is worked out again only once one of them has changed."""
        edition = self.column("SELECT value FROM meta WHERE key = 'facts'")
        if not self._derived or self._derived[0] != edition:
            self._derived = edition, self._derive(self.facts())
        return self._derived[1]

    def state_of(self, alias: str) -> LeagueState:
        """The part of the state that is about one entrant, which is far quicker to work out."""
        people = self.records(Person, "alias = ?", alias)
        own = " OR ".join(f"instr(people, ' {person.number} ')" for person in people) or "0"
        hand_ins = self.records(HandIn, own)
        entries = self.records(EngineRecord, f"name IN (SELECT entry FROM hand_ins WHERE {own})")
        return self._derive(Facts(hand_ins, entries, people, self.records(Decision)))

    def facts(self) -> Facts:
        """The stored facts. Another arena may add some meanwhile, so hand-ins are read before what they refer to."""
        return Facts(self.records(HandIn), self.records(EngineRecord), self.records(Person), self.records(Decision))

    def records(self, kind: type[Record], condition: str = "1", *values: object) -> list[Record]:
        """The stored records of a kind, in the order of their storing."""
        sql = f"SELECT {', '.join(COLUMNS_OF[kind])} FROM {TABLE_OF[kind]} WHERE {condition} ORDER BY rowid"
        with self.reading(f"its list of {TABLE_OF[kind].replace('_', '-')}"):
            return [read_record(cast(type, kind), row) for row in self.query(sql, values)]

    def secrets(self) -> dict[str, int]:
        """The number of the person whose private link ends in each secret."""
        return self._old_secrets or read_secrets(self.folder)

    def summary(self) -> Summary | None:
        """The stored summary, unless the run's games have changed since."""
        stored = self.column("SELECT value FROM meta WHERE key = 'summary'")
        with self.reading("its summary"):
            summary = checked(Summary, json.loads(stored[0])) if stored else None
        return summary if summary and summary.games == self.count() else None

    def remarks(self) -> list[str]:
        return list(map(str, self.column("SELECT text FROM remarks ORDER BY number")))

    def openings(self) -> list[Opening]:
        with self.reading("its list of openings"):
            return [tuple(moves.split()) for moves in self.column("SELECT moves FROM openings ORDER BY number")]

    def count_openings(self) -> int:
        return self.number("SELECT count(*) FROM openings")

    def count(self) -> int:
        return self.number("SELECT count(*) FROM games")

    def last_id(self) -> int:
        """The highest id of a stored game, or 0."""
        return self.number("SELECT max(id) FROM games")

    def games(self, after: int = 0) -> Iterator[GameRecord]:
        """The games in schedule order, from the first whose id is above `after`."""
        return map(self._game, self._pages(f"{_GAMES} WHERE id > ? ORDER BY id", after))

    def game(self, game_id: int) -> GameRecord | None:
        return next(self.games_with([game_id]), None) if 0 < game_id <= LAST_ID else None

    def games_with(self, ids: Iterable[int]) -> Iterator[GameRecord]:
        """The games that have these ids, in the order given. An id with no game is skipped."""
        rest = iter(ids)
        while page := list(islice(rest, ROWS_PER_PAGE)):
            rows = {row[0]: row for row in self.query(f"{_GAMES} WHERE id IN ({', '.join('?' * len(page))})", page)}
            yield from (self._game(rows[game_id]) for game_id in page if game_id in rows)

    def count_voided(self) -> int:
        return self.number("SELECT count(*) FROM voided")

    def voided_games(self) -> list[GameRecord]:
        """The voided games, which are in no other query."""
        rows = self.query("SELECT * FROM voided LEFT JOIN efforts ON game = id ORDER BY id")
        return [self._game(row)._replace(voided=str(row[12])) for row in rows]

    def require_engine(self, name: str) -> None:
        if name not in (names := self.tournament.names):
            raise BadInput(f"this run has no engine {name!r}; {suggestion(name, names)}")

    def require_game(self, game_id: int) -> GameRecord:
        """One game, voided or not, with every value checked. Raises BadInput if there is none."""
        game = self.game(game_id) or next((game for game in self.voided_games() if game.id == game_id), None)
        if game is None:
            listing = f"to list its {plural(self.count(), 'game')}: {shell_command('arena', 'games', self.folder)}"
            raise BadInput(f"{self.folder} has no game {game_id}; {listing}")
        self._require_sound(game)
        return game

    def matches(self) -> Iterator[Match]:
        """Every match that has been planned, played or not."""
        with self.reading("its schedule"):
            yield from map(read_match, self._pages("SELECT * FROM matches WHERE first_id > ? ORDER BY first_id"))

    def unfinished_matches(self) -> list[Match]:
        played = " + ".join(
            f"(SELECT count(*) FROM {table} WHERE id >= first_id AND id < first_id + matches.games)"
            for table in ("games", "voided")
        )
        rows = self.query(f"SELECT * FROM matches WHERE {played} < matches.games ORDER BY first_id")
        with self.reading("its schedule"):
            return [read_match(row) for row in rows]

    def last_planned_id(self) -> int:
        return self.number("SELECT (SELECT first_id + games - 1 FROM matches ORDER BY first_id DESC LIMIT 1)")

    def missing_ids(self, match: Match) -> Iterator[int]:
        for start in range(0, match.games, IDS_PER_QUERY):
            ids = match.ids[start : start + IDS_PER_QUERY]
            stored = set(self.column(_PLAYED_IDS, ids[0], ids[-1], ids[0], ids[-1]))
            yield from (game_id for game_id in ids if game_id not in stored)

    def grades(self) -> Iterator[GameGrade]:
        """The graded games in schedule order; none if the run was never graded."""
        return map(self._grade, self._pages("SELECT * FROM grades WHERE game > ? ORDER BY game"))

    def grade(self, game_id: int) -> GameGrade | None:
        rows = list(self.query("SELECT * FROM grades WHERE game = ?", (game_id,)))
        return self._grade(rows[0]) if rows else None

    def require_playable(self) -> None:
        """Check the run's rules and openings, as damage in them would crash a worker."""
        tournament = self.tournament
        try:
            game_class(tournament.game)
        except RulesError as error:
            raise ArenaError(f"{self.folder / DATABASE} needs the rules of its game: {error}") from None
        with self.reading("its settings"):
            rules = tournament.rules
        for number, opening in enumerate(self.openings(), start=1):
            with self.reading(f"opening {number}"):
                check_opening(opening, rules)

    def _require_sound(self, game: GameRecord) -> None:
        """Check every value of one game, and that its moves lead to its result."""
        rules, names = self.tournament.rules, self.tournament.names
        with self.reading(f"game {game.id}"):
            check_record(game, rules, names)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[Row]:
        """The rows of a query, for the store's own modules. Until the last is taken, it may keep a writer waiting."""
        try:
            self._cursors.add(cursor := self._connection.execute(sql, parameters))
            # Not `yield from`, which would close the cursor when a half-read result is dropped after the connection.
            for row in cursor:  # noqa: UP028
                yield row
        except sqlite3.Error as error:
            raise ArenaError(f"cannot read {self.folder / DATABASE}: {error}") from None

    def column(self, sql: str, *values: object) -> list[Any]:
        """The values of a query that selects one column."""
        return [value for (value,) in self.query(sql, values)]

    def number(self, sql: str, *values: object) -> int:
        """The one value of a query, with 0 for NULL."""
        return int(self.column(sql, *values)[0] or 0)

    def _migrate(self) -> None:
        """Reads from a migrated copy from now on, so that the run's own file is unchanged."""
        self._connection = temporary_copy(self._connection, self.folder, self._cleanup)
        with self.reading("its older format"):
            self._connection.execute("BEGIN")
            self._old_secrets = migrate(self._connection, self.folder)

    def _pages(self, sql: str, after: int = 0) -> Iterator[Row]:
        """Rows in the order of their first column, with no query left open while the caller takes its time."""
        while rows := list(self.query(f"{sql} LIMIT {ROWS_PER_PAGE}", (after,))):
            yield from rows
            after = rows[-1][0]

    def _meta(self, key: str) -> Any:
        with self.reading(f"its {key!r} setting"):
            values = dict[str, str](self.query("SELECT key, value FROM meta WHERE key = ?", (key,)))
            return json.loads(values[key])

    def _derive(self, facts: Facts) -> LeagueState:
        with self.reading("its list of engines"):
            return derive(facts._replace(entries=[*map(self._in_place, facts.entries)]), self.settings)

    def _in_place(self, record: EngineRecord) -> EngineRecord:
        """The record with an absolute `base`. That of a copy is stored relative, so that the run can be moved."""
        if record.spec is None or os.path.isabs(record.spec.base):
            return record
        return replace(record, spec=replace(record.spec, base=os.path.abspath(self.folder / record.spec.base)))

    def _game(self, row: Row) -> GameRecord:
        try:
            game = read_game(row)
        except UNREADABLE as error:
            raise self._damaged(f"game {row[0]}", error) from None
        if game.fault and self.tournament.sandbox:
            # The stored command would run a stranger's program outside the sandbox.
            command = shell_command("arena", "show", self.folder.absolute(), game.id, "--reproduce")
            return game._replace(fault=replace(game.fault, reproduce=command))
        return game

    def _grade(self, row: Row) -> GameGrade:
        with self.reading(f"the grade of game {row[0]}"):
            return checked(GameGrade, json.loads(row[1]))

    def _require_no_damage(self) -> None:
        self.require_playable()
        rules = self.tournament.rules
        for game in self.games():
            self._require_sound(game)
        for grade in self.grades():
            with self.reading(f"the grade of game {grade.id}"):
                check_grade(grade, self.game(grade.id), rules)

    @contextmanager
    def reading(self, place: str, signs: tuple[type[Exception], ...] = (*UNREADABLE, sqlite3.Error)) -> Iterator[None]:
        """Report a value that makes no sense as damage to this place. It is for the store's own modules."""
        try:
            yield
        except signs as error:
            raise self._damaged(place, error) from None

    def _damaged(self, place: str, error: Exception) -> ArenaError:
        return ArenaError(f"{self.folder / DATABASE} is damaged: {describe_damage(place, error)}")
