"""Stores a league's people, hand-ins and terms. `RunReader.state` says what follows from them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..model.contest import HandIn, Person, Term
from .editor import RunEditor
from .reader import RunReader


def alias_of(run: RunReader, person: int) -> str | None:
    return next(iter(run.column("SELECT alias FROM people WHERE number = ?", person)), None)


def members_of(run: RunReader, alias: str) -> list[Person]:
    return run.records(Person, "alias = ?", alias)


def save_hand_in(run: RunEditor, hand_in: HandIn) -> HandIn:
    """Store it, and return it with its number. One that has none gets the next."""
    with run.transaction():
        hand_in = replace(hand_in, number=hand_in.number or last_hand_in(run) + 1)
        run.save(HandIn, [hand_in])
    return hand_in


def last_hand_in(run: RunReader) -> int:
    return run.number("SELECT max(number) FROM hand_ins")


def prefer(run: RunEditor, entry: str) -> None:
    """Make the entry count until a newer hand-in plays."""
    run.decide("prefer", [entry], str(last_hand_in(run)))


def logs_of(run: RunReader, hand_ins: Iterable[HandIn]) -> dict[int, str]:
    """What their builds and trials printed, by their numbers."""
    numbers = ", ".join(str(hand_in.number) for hand_in in hand_ins)
    return dict(run.query(f"SELECT hand_in, text FROM logs WHERE hand_in IN ({numbers})"))


def save_logs(run: RunEditor, logs: Mapping[int, str]) -> None:
    with run.transaction() as connection:
        connection.executemany("REPLACE INTO logs VALUES (?, ?)", logs.items())


def set_terms(run: RunEditor, new: Iterable[Term]) -> None:
    """Replace all the terms of the marks."""
    with run.transaction() as connection:
        connection.execute("DELETE FROM terms")
        run.save(Term, new)
