"""Says whose a hand-in is, by its name.

It is taken by the site's own field for the ID, or when an ID or a team begins its name, after any prefix that the whole
download shares. Where the rest of the name speaks against that, it has no owner.

| Site | A hand-in's name |
|---|---|
| Canvas | `surnamefirst_3143_207797_bot.zip`, or `surnamefirst_LATE_3143_207999_bot-1.zip`: the ID, then the upload's |
| Moodle | `First Surname_101_assignsubmission_file/bot.zip`, or the same as one file's name; a group's has its name |
| Classroom | `assignment-login/` or `assignment-team/`, a clone |
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from ..model.contest import Person
from ..programs.files import archive_suffix
from .class_list import id_key, letters, words

CANVAS = re.compile(r"(?i)(?P<name>[^_]*)_(?P<late>late_)?(?P<id>\d+)_(?P<upload>\d{1,18})_(?P<file>.+)")
MOODLE = re.compile(r"(?i)(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?")
_WORD = re.compile(r"[^\W_]+")
_VERSION = re.compile(r"\d\d?(?![^\W_])")
FEWEST_NAMES_OF_A_CLASS = 10

People = tuple[Person, ...]
"""The person whom a name stands for, or the members of the team that it stands for."""


def site_name(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


def shared_prefixes(names: Sequence[str]) -> list[str]:
    """Each run of whole words with which all the names begin, from the empty one.

    Among a few names, one that a number under 100 follows is left out, as jones-final-2 is a version and no ID.
    """
    first, *others = folded = [*map(_folded, names or [""])]
    starts = (first[: gap.end()] for gap in re.finditer(r"[\W_]+", first) if set(others) - {first})
    shared = (start for start in starts if all(name.startswith(start) for name in others))
    if len(names) < FEWEST_NAMES_OF_A_CLASS:
        shared = (start for start in shared if not any(_VERSION.match(name, len(start)) for name in folded))
    return ["", *shared]


class Owners:
    def __init__(self, people: Sequence[Person]) -> None:
        self._by_id = {id_key(each.identifier): each for each in people if each.identifier}
        self._by_id |= {id_key(each.id): each for each in people}
        self._teams: dict[str, People] = defaultdict(tuple)
        self._namesakes: dict[str, People] = defaultdict(tuple)
        for person in people:
            self._teams[_slug(person.team or "")] += (person,)
            self._namesakes[_spelling(person.name)] += (person,)
        self._teams.pop("", None)
        self._namesakes.pop("", None)

    def of(self, name: str, prefixes: Iterable[str] = ("",), is_a_clone: bool = False) -> People:
        """The owner of a hand-in of this name, or nobody if it fits no entrant or several."""
        site = site_name(name)
        if site and site.re is MOODLE:
            return self._by_moodle(site["name"], site["id"])
        if site:
            readings, written = self._by_canvas(site["name"], site["id"], site["upload"]), site["name"]
        else:
            readings = [each for prefix in prefixes for each in self._beginning(name, prefix, is_a_clone)]
            written = _stem(name)
        aliases = {people[0].alias for people in readings}
        namesakes = {person.alias for person in self._namesakes.get(_spelling(written), ())}
        return readings[0] if len(aliases) == 1 and (not namesakes or aliases <= namesakes) else ()

    def likeliest(self, name: str) -> Person | None:
        """A guess for the organiser to confirm: by a whole name, or else by the most of an ID or a name that it has."""
        site = site_name(name)
        text = site["name"] if site else _stem(name)
        if namesakes := self._namesakes.get(_spelling(text)):
            return namesakes[0]
        found = words(text) | ({site["id"]} if site else set())

        def likeness(person: Person) -> float:
            parts = {letters(id_key(person.id)), letters(person.team or ""), *words(person.name)} - {""}
            return sum(len(part) for part in parts if part in found or _is_a_slip(part, found))

        best = max(self._by_id.values(), key=likeness, default=None)
        return best if best and likeness(best) else None

    def _by_moodle(self, name: str, number: str) -> People:
        """The owner of a Moodle folder. A group's number may be some person's too, so the name must agree."""
        if team := self._teams.get(_slug(name)):
            return team
        namesakes = self._namesakes.get(_spelling(name), ())
        # In other languages, the worksheet's Participant 101 is Deelnemer 101, and so on.
        if numbered := [person for person in namesakes if re.fullmatch(rf"(?:.*\D)?0*{number}", person.id)]:
            return (numbered[0],)
        person = self._by_id.get(id_key(number))
        return (person,) if person and not namesakes and words(name) & {"participant", *words(person.name)} else ()

    def _by_canvas(self, name: str, number: str, upload: str) -> list[People]:
        if not (person := self._by_id.get(id_key(number))):
            return []
        # If the name is not that person's, the two numbers may be the IDs of a pair who named the file themselves.
        is_borne_out = _spelling(name) in (_spelling(person.name), _spelling(person.team or " "))
        partner = None if is_borne_out else self._by_id.get(id_key(upload))
        return [(person,), (partner,)] if partner else [(person,)]

    def _beginning(self, name: str, prefix: str, is_a_clone: bool) -> list[People]:
        """Those whose ID or team is the longest that follows the prefix. So the login ann-lee hides the login ann."""
        rest = _folded(name).removeprefix(prefix)
        for word in reversed(list(_WORD.finditer(rest))):
            start, after = rest[: word.end()], rest[word.end() :]
            # A clone that goes on after a hyphen may be that of a longer login, which is not on the roster.
            if is_a_clone and after.startswith("-") and not start.isdecimal():
                continue
            person = self._by_id.get(id_key(start))
            if found := [people for people in (person and (person,), self._teams.get(_slug(start))) if people]:
                return found
        return []


def _is_a_slip(word: str, others: set[str]) -> bool:
    return word.isalpha() and any(other[0] == word[0] for other in get_close_matches(word, others, cutoff=0.8))


def _folded(text: str) -> str:
    return normalize("NFC", text).casefold()


def _stem(name: str) -> str:
    return name[: len(name) - len(archive_suffix(Path(name)))]


def _slug(team: str) -> str:
    """A team's name as Classroom puts it in a repository's."""
    return "-".join(_WORD.findall(_folded(team)))


def _spelling(name: str) -> str:
    """A name without its order either, as Canvas runs the surname and the first name together."""
    return "".join(sorted(letters(name)))
