"""A contest's roster, hand-ins and marks in its league's database."""

from collections.abc import Iterable
from dataclasses import astuple, fields, replace
from typing import TypeVar

from ..model.contest import Entrant, HandIn, Mark, Person
from .editor import RunEditor
from .reader import RunReader
from .rows import checked, insert

Record = TypeVar("Record", Person, HandIn, Mark)

_TABLES = {Person: "roster", HandIn: "hand_ins", Mark: "marks"}


def roster(run: RunReader) -> list[Person]:
    """The people in the order of their list. Only a contest has any."""
    return _read(run, Person)


def entrant_with(run: RunReader, secret: str) -> Entrant | None:
    """The entrant to whom the link that ends in `secret` belongs."""
    people = _read(run, Person, "alias = (SELECT alias FROM roster WHERE secret = ?)", secret)
    return Entrant(people[0].alias, tuple(people)) if people else None


def set_roster(run: RunEditor, people: Iterable[Person]) -> None:
    with run.transaction() as connection:
        connection.execute("DELETE FROM roster")
        _write(run, Person, people)


def set_withdrawn(run: RunEditor, alias: str, withdrawn: bool) -> None:
    with run.transaction() as connection:
        connection.execute("UPDATE roster SET withdrawn = ? WHERE alias = ?", (withdrawn, alias))


def hand_ins(run: RunReader, alias: str | None = None) -> list[HandIn]:
    """The hand-ins of one entrant or of all, oldest first."""
    return _read(run, HandIn) if alias is None else _read(run, HandIn, "alias = ?", alias)


def waiting_hand_ins(run: RunReader) -> list[HandIn]:
    """Those that have yet to become an entry, oldest first. A withdrawn entrant's are left out."""
    return _read(run, HandIn, "entry IS NULL AND alias NOT IN (SELECT alias FROM roster WHERE withdrawn)")


def count_hand_ins(run: RunReader) -> dict[str, int]:
    """By alias."""
    return dict(run.query("SELECT alias, count(*) FROM hand_ins GROUP BY alias"))


def add_hand_in(run: RunEditor, hand_in: HandIn) -> HandIn:
    """Store it under the next free number, and return it with that number."""
    with run.transaction():
        [(last,)] = run.query("SELECT max(number) FROM hand_ins")
        hand_in = replace(hand_in, number=(last or 0) + 1)
        update_hand_in(run, hand_in)
    return hand_in


def update_hand_in(run: RunEditor, hand_in: HandIn) -> None:
    _write(run, HandIn, [hand_in])


def marks(run: RunReader) -> list[Mark]:
    return _read(run, Mark)


def set_marks(run: RunEditor, new: Iterable[Mark]) -> None:
    """Store marks. Each replaces any earlier mark of its entry against its yardstick."""
    _write(run, Mark, new)


def forget_marks(run: RunEditor, pairings: Iterable[tuple[str, str]]) -> None:
    """Remove the marks of these pairings, each of which is an entry and a yardstick."""
    with run.transaction() as connection:
        connection.executemany("DELETE FROM marks WHERE entry = ? AND yardstick = ?", pairings)


def _read(run: RunReader, kind: type[Record], condition: str = "1", *values: object) -> list[Record]:
    names, table = [field.name for field in fields(kind)], _TABLES[kind]
    rows = run.query(f"SELECT {', '.join(names)} FROM {table} WHERE {condition} ORDER BY rowid", values)
    with run.reading(f"its table of {table.replace('_', '-')}"):
        return [checked(kind, dict(zip(names, row, strict=True))) for row in rows]


def _write(run: RunEditor, kind: type[Record], records: Iterable[Record]) -> None:
    with run.transaction() as connection:
        connection.executemany(insert(_TABLES[kind], len(fields(kind)), "REPLACE"), map(astuple, records))
