"""Reads the people in a class list, as a spreadsheet or a course site saves it."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..model.contest import Person
from ..support.dates import read_moment
from ..support.errors import BadInput
from ..support.text import printable
from .sheets import read_sheet

MOST_PEOPLE = 5000
LONGEST_CELL = 200
LONGEST_ALIAS = 60

# The headings that each column may have, best first, as `letters` spells them.
HEADINGS = {
    "id": ("id", "identifier", "canvasuserid", "studentid", "idnumber", "userid", "studentnumber", "studentno"),
    "login": ("githubusername",),
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "email": ("email", "emailaddress"),
    "team": ("team", "teamname", "groupname"),
    "alias": ("alias",),
    "deadline": ("deadline", "personaldeadline"),
    "role": ("role",),
}
_NO_TEAM = frozenset(
    ("", "na", "no", "none", "null", "noteam", "nogroup", "defaultgroup", "solo", "alone", "individual", "tba", "tbd")
)
_STAFF = ("teacher", "instructor", "hta", "ta")
_NEEDS = "rename columns, or add a header row, so that the roster has the columns id and name"


class ClassList(NamedTuple):
    """A person's `alias` is empty where the file gives none."""

    people: list[Person]
    columns: frozenset[str]
    """Those of HEADINGS that the file has."""
    unused_columns: list[str]
    left_out: list[str]
    """The names of those who are no students, such as staff."""


def read_class_list(path: Path) -> ClassList:
    """Raises BadInput, with the line of each problem."""
    sheet = read_sheet(path, _is_header, _NEEDS)
    columns, keys = columns_of(sheet.header), [letters(heading) for heading in sheet.header]
    if twice := [sheet.header[index] for index in columns.values() if keys.count(keys[index]) > 1]:
        raise BadInput(f"{path}:{sheet.header_line}: two columns are called {twice[0]}; rename one")
    people: dict[str, tuple[int, Person]] = {}
    problems, left_out = [], []
    for line, row in sheet.rows:
        cells = cells_of(row, columns)
        try:
            if is_no_student(cells):
                left_out.append(printable(name_in(cells) or cells.get("login", "")))
            elif any(row[len(sheet.header) :]):
                raise ValueError("it has more cells than the header; put a name that has a separator in it in quotes")
            elif person := _person(cells):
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
    unused = [heading for index, heading in enumerate(sheet.header) if heading and index not in columns.values()]
    return ClassList([person for _, person in people.values()], frozenset(columns), unused, left_out)


def columns_of(header: list[str]) -> dict[str, int]:
    """The index of each of HEADINGS that the header has."""
    keys, headings = [letters(heading) for heading in header], dict(HEADINGS)
    if not set(keys) & set(HEADINGS["id"]):
        headings["login"] += ("username",)
    if {"identifier", "fullname"} <= set(keys):  # Outside Moodle's worksheet, a group may be a whole tutorial.
        headings["team"] += ("group",)
    found = {column: [keys.index(key) for key in known if key in keys] for column, known in headings.items()}
    return {column: indices[0] for column, indices in found.items() if indices}


def cells_of(row: list[str], columns: dict[str, int]) -> dict[str, str]:
    return {column: row[index] if index < len(row) else "" for column, index in columns.items()}


def name_in(cells: dict[str, str]) -> str:
    return cells.get("name") or " ".join(filter(None, (cells.get("first"), cells.get("last"))))


def is_no_student(cells: dict[str, str]) -> bool:
    """Whether the row is of Canvas's test student, or of the staff."""
    return words(name_in(cells)) == {"test", "student"} or letters(cells.get("role", "")) in _STAFF


def id_key(text: str) -> str:
    """An ID without the case, or the leading zeros that a spreadsheet drops, in which its spellings differ."""
    text = normalize("NFC", text).casefold()
    return text.lstrip("0") or "0" if text.isdecimal() else text


def plain_id(cell: str) -> str:
    """Moodle writes 101 as "Participant 101", and a spreadsheet may write it as 101.0."""
    number = re.fullmatch(r"(?i)participant ?(\d+)|(\d+)[.,]0", cell)
    return (number[1] or number[2]) if number else cell


def letters(text: str) -> str:
    """A text without the accents, case, spaces and punctuation in which its spellings differ."""
    return "".join(filter(str.isalnum, normalize("NFKD", text).casefold()))


def words(name: str) -> set[str]:
    return {letters(word) for word in re.split(r"[\s,._-]+", name)} - {""}


def _is_header(row: list[str]) -> bool:
    columns = columns_of(row).keys()
    return "login" in columns or ("id" in columns and bool(columns & {"name", "last"}))


def _person(cells: dict[str, str]) -> Person | None:
    """None for a row that is about nobody, such as Canvas's Points Possible."""
    for column, cell in cells.items():
        if len(cell) > LONGEST_CELL or re.search("[\r\n]", cell):
            raise ValueError(f"its {column} is over {LONGEST_CELL} characters or one line; is a quote left open?")
    name, identifier, login = name_in(cells), plain_id(cells.get("id", "")), cells.get("login", "")
    if re.fullmatch(r"(?i)\d[.,]\d+E\+\d+", identifier):
        raise ValueError(f"the spreadsheet has rounded the id to {identifier}; format it as text, and type it again")
    if not (identifier or login):
        if name and letters(name) != "pointspossible":
            raise ValueError(f"{name} has no id")
        return None
    if not (name or "login" in cells):
        raise ValueError(f"the id {identifier} has no name")
    if len(alias := printable(cells.get("alias", ""))) > LONGEST_ALIAS:
        raise ValueError(f"an alias has at most {LONGEST_ALIAS} characters")
    team = cells.get("team", "")
    is_a_team = letters(team) not in _NO_TEAM or any(ord(character) > 0x2500 for character in team)
    return Person(
        printable(login or identifier),
        printable(name or identifier or login),
        alias,
        printable(team) if is_a_team else None,
        read_moment(cells["deadline"]) if cells.get("deadline") else None,
        printable(identifier) if login and identifier else None,
        printable(cells.get("email", "")) or None,
    )
