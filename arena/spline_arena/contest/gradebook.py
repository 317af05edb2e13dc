"""Fills one column of the sheet that a course site exported, so that the site can import it again."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..league.league import require_a_contest
from ..league.playing import warn_of_waiting_hand_ins
from ..league.trial import check_frozen
from ..model.contest import Person, Term
from ..model.events import Listener
from ..ratings.marking import DEFAULT_GAMES
from ..store import RunReader
from ..support.errors import BadInput
from ..support.text import listing, printable, suggestion
from .class_list import cells_of, columns_of, id_key, is_no_student, letters, name_in, plain_id, words
from .marking import command_for
from .marks import entrant_results, marks_of
from .sheets import Sheet, read_sheet, write_column

_OTHER_IDS = ("idnumber", "sisuserid", "sisloginid", "username", "email", "emailaddress")
"""The headings under which Canvas and Moodle give a person's other IDs."""
_NEEDS = "a sheet needs a header row with an ID or an email column, as Canvas and Moodle export it"


class Filled(NamedTuple):
    """People are given by name and ID. Only the rows of those who are `filled` were changed."""

    column: str
    filled: int
    only_in_sheet: list[str]
    only_on_roster: list[str]
    excused: list[str]
    replaced: list[str]
    """Those whose cell held another grade."""
    points_possible: float | None


def points_by_person(run: RunReader, listener: Listener) -> dict[Person, float]:
    """The points of everybody who is not withdrawn. Raises BadInput while a mark is missing, stale or only a trial."""
    require_a_contest(run)
    terms = run.records(Term)
    if all(term.points is None for term in terms):
        raise BadInput("no mark gives any points yet; use arena league mark, as with --against greedy=90%:20")
    results = [each for each in entrant_results(run, None, marks_of(run)) if not each.entrant.withdrawn]
    changed = {record.name for record in run.state().counting if check_frozen(record)}
    if stale := [each.entrant.label for each in results if each.is_unmarked or changed & {m.entry for m in each.marks}]:
        warn_of_waiting_hand_ins(run, listener)
        raise BadInput(f"a mark is missing or stale for {listing(stale)}; first run: {command_for(terms, run.folder)}")
    if close := [each.entrant.label for each in results if each.points is None]:
        in_full = command_for([replace(term, most_games=DEFAULT_GAMES) for term in terms], run.folder)
        raise BadInput(f"a trial of {terms[0].most_games} games left {listing(close)} close; first run: {in_full}")
    return {person: each.points or 0 for each in results for person in each.entrant.people if not person.withdrawn}


def fill_gradebook(path: Path, heading: str, points: Mapping[Person, float], output: Path) -> Filled:
    """Writes the sheet to `output`, with each person's points under the heading. Raises BadInput."""
    sheet = read_sheet(path, lambda row: bool(_id_columns(row)) and len([*filter(None, row)]) > 1, _NEEDS)
    columns, ids = columns_of(sheet.header), _id_columns(sheet.header)
    column = _column_called(sheet, heading)
    if column in (*columns.values(), *ids):
        raise BadInput(f"--column: {sheet.header[column]} says who a person is; name the assignment's column")
    owners = max((_owners_by(sheet, index, list(points)) for index in ids), key=len)
    if not owners:
        tried = listing([sheet.header[index] for index in ids], "or")
        raise BadInput(f"{path}: nobody on the roster is in its column {tried}; add a column id with the roster's IDs")
    numbers, only_in_sheet, excused, replaced, possible = {}, [], [], [], None
    for line, row in sheet.rows:
        cells, old = cells_of(row, columns), row[column] if column < len(row) else ""
        key = next((row[index] for index in ids if index < len(row) and row[index]), "")
        label = printable(f"{name_in(cells)} ({key})")
        if letters(name_in(cells)) == "pointspossible":
            if "readonly" in letters(old):
                raise BadInput(f"--column: {sheet.header[column]} is read only; name the assignment's column")
            possible = _number(old)
        elif line not in owners:
            only_in_sheet += [label] if (key or name_in(cells)) and not is_no_student(cells) else []
        elif old.upper() == "EX":
            excused.append(label)
        else:
            numbers[line] = points[owners[line]]
            replaced += [label] if old not in ("", "-") and _number(old) != numbers[line] else []
    try:
        write_column(sheet, column, numbers, output)
    except OSError as error:
        raise BadInput(f"cannot write {output}: {error.strerror}") from None
    present = set(owners.values())
    absent = [f"{person.name} ({person.id})" for person in points if person not in present]
    return Filled(sheet.header[column], len(numbers), only_in_sheet, absent, excused, replaced, possible)


def _id_columns(header: list[str]) -> list[int]:
    first = [index for column, index in columns_of(header).items() if column in ("id", "login")]
    return first + [index for index, name in enumerate(header) if letters(name) in _OTHER_IDS and index not in first]


def _column_called(sheet: Sheet, heading: str) -> int:
    """Finds a column by its whole heading, or else by that less the number or kind that a site adds."""
    for spell in (str.strip, letters, lambda text: letters(text.rpartition(" (")[0] or text)):
        found = [index for index, name in enumerate(sheet.header) if spell(name) in (heading.strip(), letters(heading))]
        if len(found) > 1:
            raise BadInput(f"--column: {heading} could be {listing([sheet.header[index] for index in found], 'or')}")
        if found and heading.strip():
            return found[0]
    raise BadInput(f"--column: {sheet.path} has no column {heading}; {suggestion(heading, filter(None, sheet.header))}")


def _owners_by(sheet: Sheet, column: int, people: list[Person]) -> dict[int, Person]:
    """Whose each line is, by the IDs in one column. Two sites may give a number to two people, so names must agree."""
    holders: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        for key in {id_key(each) for each in (person.id, person.identifier, person.email) if each}:
            holders[key].append(person)
    owners, columns = {}, columns_of(sheet.header) | {"key": column}
    for line, row in sheet.rows:
        cells = cells_of(row, columns)
        fits = [person for person in holders[id_key(plain_id(cells["key"]))] if _may_be_called(person, name_in(cells))]
        if len(fits) == 1:
            owners[line] = fits[0]
    return owners


def _may_be_called(person: Person, name: str) -> bool:
    return not name or person.name in (person.id, person.identifier) or bool(words(name) & words(person.name))


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None
