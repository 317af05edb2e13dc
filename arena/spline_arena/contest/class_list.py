"""Reads a class list: a CSV as a spreadsheet or a course site saves it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..model.contest import Person
from ..model.keys import squash
from ..support.dates import read_moment
from ..support.errors import BadInput
from ..support.text import listing, printable, shorten
from ..support.text_file import read_text

MOST_MEBIBYTES = 8
MOST_PEOPLE = 5000
LONGEST_CELL = 200
LONGEST_ALIAS = 60
SEPARATORS = ",;\t|"
MOST_ROWS_ABOVE_THE_HEADER = 50

# The headings that each column may have, best first, as `squash` spells them.
HEADINGS = {
    "id": ("id", "identifier", "studentid", "idnumber", "userid"),
    "login": ("githubusername",),
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "team": ("team", "teamname", "groupname"),
    "alias": ("alias",),
    "deadline": ("deadline", "personaldeadline"),
}


class ClassList(NamedTuple):
    """A person's `alias` is empty where the file gives none."""

    people: list[Person]
    unused_columns: list[str]


def read_class_list(path: Path) -> ClassList:
    """Raises BadInput, with the line of each problem."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise BadInput(f"{path}: a roster is a CSV; save the sheet as CSV UTF-8")
    header, columns, rows = _find_header(path, read_text(path, MOST_MEBIBYTES))
    people: dict[str, tuple[int, Person]] = {}
    problems = []
    for line, row in rows:
        try:
            if row != header and (person := _person(row, header, columns)):
                first_line, _ = people.setdefault(id_key(person.id), (line, person))
                if first_line != line:
                    raise ValueError(f"the id {person.id} is on line {first_line} too")
        except ValueError as error:
            problems.append(f"{path}:{line}: {error}")
        if len(people) > MOST_PEOPLE:
            raise BadInput(f"{path}: it has more people than the limit of {MOST_PEOPLE:,}")
    if problems or not people:
        more = [f"... and {len(problems) - 10:,} more problems"] if len(problems) > 10 else []
        raise BadInput("\n".join([*problems[:10], *more]) or f"{path}: there is nobody below its header")
    unused = [heading for index, heading in enumerate(header) if heading and index not in columns.values()]
    return ClassList([person for _, person in people.values()], unused)


def id_key(text: str) -> str:
    """An ID without the case, or the leading zeros that a spreadsheet drops, in which its spellings differ."""
    text = normalize("NFC", text).casefold()
    return text.lstrip("0") or "0" if text.isdecimal() else text


def _find_header(path: Path, text: str) -> tuple[list[str], dict[str, int], Iterator[tuple[int, list[str]]]]:
    """The header, the index of each known column, and the rows below. The separator is the one that gives a header."""
    seen: list[str] = []
    for separator in SEPARATORS:
        rows = _rows(path, text, separator)
        for _, (line, row) in zip(range(MOST_ROWS_ABOVE_THE_HEADER), rows, strict=False):
            keys = [squash(cell) for cell in row]
            chosen = {column: next((each for each in known if each in keys), "") for column, known in HEADINGS.items()}
            columns = {column: keys.index(key) for column, key in chosen.items() if key}
            if columns.keys() & {"id", "login"} and columns.keys() & {"name", "last", "login"}:
                if twice := [key for key in chosen.values() if key and keys.count(key) > 1]:
                    raise BadInput(f"{path}:{line}: two columns are called {row[keys.index(twice[0])]}; rename one")
                return row, columns, rows
            seen = max(seen, row, key=len)
    found = f"; its columns seem to be {shorten(listing([*filter(None, seen)]), 120)}" if any(seen) else ""
    raise BadInput(f"{path}: a roster needs a header row with the columns id and name{found}")


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it begins."""
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            # A line break within a cell is kept, as it shows a quote that was never closed.
            if any(cells := [re.sub(r"[^\S\n]+", " ", normalize("NFC", cell)).strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{path}:{line}: {error}; is a quote left open?") from None


def _person(row: list[str], header: list[str], columns: dict[str, int]) -> Person | None:
    """None for a row that is about nobody, such as Canvas's Points Possible."""
    cells = {column: row[index] if index < len(row) else "" for column, index in columns.items()}
    for column, cell in cells.items():
        if len(cell) > LONGEST_CELL or "\n" in cell:
            raise ValueError(f"its {column} is over {LONGEST_CELL} characters or one line; is a quote left open?")
    name = cells.get("name") or " ".join(filter(None, (cells.get("first"), cells.get("last"))))
    identifier, login = _plain_id(cells.get("id", "")), cells.get("login", "")
    if not (identifier or login):
        if name and squash(name) != "pointspossible":
            raise ValueError(f"{name} has no id")
        return None
    if not (name or "login" in columns):
        raise ValueError(f"the id {identifier} has no name")
    if any(row[len(header) :]):
        raise ValueError("it has more cells than the header; put a name that has a separator in it in quotes")
    if len(alias := printable(cells.get("alias", ""))) > LONGEST_ALIAS:
        raise ValueError(f"an alias has at most {LONGEST_ALIAS} characters")
    return Person(
        printable(login or identifier),
        printable(name or identifier or login),
        alias,
        printable(cells.get("team", "")) or None,
        read_moment(cells["deadline"]) if cells.get("deadline") else None,
        printable(identifier) if login and identifier else None,
    )


def _plain_id(cell: str) -> str:
    """Moodle writes 101 as "Participant 101", and a spreadsheet may write it as 101.0."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise ValueError(f"the spreadsheet has rounded the id to {cell}; format that column as text, and type it again")
    number = re.fullmatch(r"(?i)participant (\d+)|(\d+)[.,]0", cell)
    return (number[1] or number[2]) if number else cell
