"""Finds the hand-ins in a course site's download, and whose each one is. Nothing here runs an entrant's code.

| Site | A hand-in |
|---|---|
| Canvas | `surnamefirst_3143_207797_bot.zip`, or `surnamefirst_LATE_3143_207999_bot-1.zip`: the ID, then the upload's |
| Moodle | `First Surname_101_assignsubmission_file_/bot.zip`, or the same as one file's name |
| GitHub Classroom | `assignment-login/`, a clone |
"""

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple
from unicodedata import normalize

from ..model.contest import Person, entrants_of
from ..model.file_names import FOLDER_CONFIG
from ..programs.archives import file_times_in, unpack
from ..programs.files import archive_suffix, is_clutter, is_code
from ..programs.limits import Allowance, SourceRefused, TooLarge
from ..support.errors import BadInput
from ..support.text import listing
from .class_list import id_key

MOST_BYTES, MOST_FILES = 16 << 30, 500_000
"""Of all the downloads of one command, once expanded. Each hand-in in them has an engine's limits besides."""
MOST_LEVELS = 4

_CANVAS = re.compile(r"(?P<name>[^_]*)_(?P<late>late_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)", re.IGNORECASE)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?", re.IGNORECASE)
_LATE = re.compile(r"(?:^|_)LATE_")


class Found(NamedTuple):
    """A hand-in. `shown` is its path as the organiser knows it, and `upload` is Canvas's rising number for it."""

    alias: str
    path: Path
    shown: str
    late: bool = False
    upload: int = 0


@dataclass
class Download:
    hand_ins: list[Found] = field(default_factory=list)
    not_taken: dict[str, str] = field(default_factory=dict)
    """The reason for each path."""


class _Item(NamedTuple):
    path: Path
    shown: str


def find_hand_ins(paths: Sequence[Path], people: Sequence[Person], scratch: Path) -> Download:
    """Each path is a hand-in, or a folder or an archive of them. Raises BadInput for a download past the limits."""
    finder = _Finder(people, scratch)
    finder.look_at([_Item(path, str(path)) for path in paths], level=0)
    return finder.result()


def one_hand_in(path: Path, alias: str) -> Found:
    """A hand-in whose owner is known, with what its name says of it."""
    canvas = _CANVAS.fullmatch(path.name)
    return Found(alias, path, str(path), is_marked_late(path.name), int(canvas["upload"][:18]) if canvas else 0)


def is_marked_late(name: str) -> bool:
    return bool(_LATE.search(name) or ((canvas := _CANVAS.fullmatch(name)) and canvas["late"]))


def is_a_clone(path: Path) -> bool:
    return os.path.lexists(path / ".git")


class _Owners:
    """Says which entrants a file's name fits, by alias."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._by_id: dict[str, Person] = {id_key(each.identifier): each for each in people if each.identifier}
        self._by_id |= {id_key(person.id): person for person in people}
        self._by_team = {_as_a_slug(person.team): person.alias for person in people if person.team}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for person in (person for person in people if _letters(person.name)):
            self._by_name[_letters(person.name)].add(person.alias)
        self._longest = max(map(len, self._by_id), default=0) + 20

    def by_site(self, name: str) -> set[str] | None:
        """None if the name is not of a site's making. Otherwise only the site's field for the ID counts."""
        if moodle := _MOODLE.fullmatch(name):
            # A group's hand-in has the group's name and number, and that number may be some person's ID too.
            team = self._by_team.get(_as_a_slug(moodle["name"]))
            return {team} if team else self._with_id_and_name(moodle["id"], moodle["name"])
        if not (canvas := _CANVAS.fullmatch(name)):
            return None
        person = self._by_id.get(id_key(canvas["id"]))
        # Unless the name bears it out, this may be a pair's own way of writing both their IDs.
        is_a_pair = person and _letters(person.name) != _letters(canvas["name"])
        partner = self._with_id(canvas["upload"]) if is_a_pair else set()
        return self._with_id_and_name(canvas["id"], canvas["name"]) | partner

    def of(self, name: str) -> set[str]:
        if (by_site := self.by_site(name)) is not None:
            return by_site
        text = normalize("NFC", name)
        words = [found.span() for found in re.finditer(r"[^\W_]+", text)]
        spans = {
            (start, end): person.alias
            for start, _ in words
            for _, end in words
            if 0 < end - start <= self._longest and (person := self._by_id.get(id_key(text[start:end])))
        }
        # In hw-ann-lee, the login ann-lee hides the login ann.
        outermost = (
            span for span in spans if not any(a <= span[0] and span[1] <= b and (a, b) != span for a, b in spans)
        )
        stem = text[: len(text) - len(archive_suffix(Path(text)))]
        return {spans[span] for span in outermost} or self.exactly(stem)

    def exactly(self, text: str) -> set[str]:
        return self._with_id(text) or set(filter(None, [self._by_team.get(_as_a_slug(text))]))

    def shared_prefix(self, names: Sequence[str]) -> str:
        """The `assignment-` of Classroom's clones: what several names begin with, and a login or a team follows."""
        cuts = [(name[: dash.end()], name[dash.end() :]) for name in names for dash in re.finditer("-", name)]
        uses = Counter(prefix for prefix, _ in cuts)
        fits = Counter(prefix for prefix, rest in cuts if uses[prefix] > 1 and self.exactly(rest))
        return max(fits, key=fits.__getitem__, default="")

    def _with_id_and_name(self, text: str, name: str) -> set[str]:
        """If the name is somebody else's, the roster's IDs may not be the site's, so it fits both."""
        owners, namesakes = self._with_id(text), self._by_name[_letters(name)]
        return owners if owners <= namesakes else owners | namesakes

    def _with_id(self, text: str) -> set[str]:
        return {person.alias} if (person := self._by_id.get(id_key(text))) else set()


class _Finder:
    def __init__(self, people: Sequence[Person], scratch: Path) -> None:
        self._owners = _Owners(people)
        self._entrants = entrants_of(people)
        self._scratch = scratch
        self._allowance = Allowance(MOST_BYTES, MOST_FILES)
        self._download = Download()
        self._loose: dict[tuple[str, str, Path], list[Found]] = defaultdict(list)

    def look_at(self, items: Sequence[_Item], level: int) -> None:
        prefix = self._owners.shared_prefix([item.path.name for item in items if is_a_clone(item.path)])
        for item in items:
            name = Path(os.path.abspath(item.path)).name
            if prefix and name.startswith(prefix) and is_a_clone(item.path):
                owners = self._owners.exactly(name[len(prefix) :])
            else:
                owners = self._owners.of(name)
            if level < MOST_LEVELS and self._holds_hand_ins(item.path, has_an_owner=bool(owners)):
                self.look_at(self._inside(item), level + 1)
            else:
                self._take(item, owners if level else self._with_its_folders(item.path, owners))

    def result(self) -> Download:
        for files in self._loose.values():
            self._join(sorted(files, key=lambda file: file.upload))
        return self._download

    def _with_its_folders(self, path: Path, owners: set[str]) -> set[str]:
        """For a path that was typed, as in submissions/3143/bot.zip."""
        if self._owners.by_site(path.name) is not None:
            return owners
        for folder in path.parents:
            if (by_site := self._owners.by_site(folder.name)) is not None:
                return by_site
        whole_names = (self._owners.exactly(folder.name) for folder in path.parents[:3])
        return owners.union(*whole_names) or self._owners.of(path.parent.name)

    def _holds_hand_ins(self, path: Path, has_an_owner: bool) -> bool:
        """A download's own name may happen to fit somebody, as a course's number can."""
        if self._owners.by_site(path.name) is not None:
            return False
        paths = list(self._paths_in(path))
        if any(each.parts[0].lower() in (FOLDER_CONFIG, ".git") for each in paths):
            return False
        if not has_an_owner:
            names = {part for each in paths for part in each.parts[:MOST_LEVELS]}
            is_nested = len(paths) > 1 and all(archive_suffix(Path(each.name)) for each in paths)
            return is_nested or any(self._owners.by_site(name) is not None or self._owners.of(name) for name in names)
        names = {part for each in paths for part in each.parts[:2]}
        bundles = {part for each in paths for part in each.parts[:2] if part != each.name or archive_suffix(Path(part))}
        several = {alias for name in bundles for alias in self._owners.of(name)}
        return len(several) > 2 or any(self._owners.by_site(name) is not None for name in names)

    def _paths_in(self, path: Path) -> Iterable[PurePosixPath]:
        """Those of a folder's first levels, or of a whole archive."""
        if path.is_dir():
            found = (each for depth in range(1, MOST_LEVELS) for each in path.glob("/".join("*" * depth)))
            return (PurePosixPath(each.relative_to(path)) for each in found)
        try:
            paths = file_times_in(path, Allowance(MOST_BYTES, MOST_FILES)) if archive_suffix(path) else ()
            return map(PurePosixPath, paths)
        except TooLarge as error:
            raise BadInput(f"{path.name}: once it is expanded, {error}") from None
        except SourceRefused:
            return ()  # If it is somebody's, they are told why it cannot be read.

    def _inside(self, item: _Item) -> list[_Item]:
        folder = item.path
        if not folder.is_dir():
            folder = Path(mkdtemp(dir=self._scratch))
            try:
                unpack(item.path, folder, self._allowance, holds_clones=True)
            except SourceRefused as error:
                raise BadInput(f"{item.shown}: {error}") from None
        items = []
        for path in sorted(folder.iterdir()):
            shown = os.path.join(item.shown, path.name)
            if path.is_symlink() and not item.path.is_dir():
                self._download.not_taken[shown] = "it is a link"
            elif not is_clutter(path):
                items.append(_Item(path, shown))
        return items

    def _take(self, item: _Item, owners: set[str]) -> None:
        name = item.path.name
        moodle = _MOODLE.fullmatch(name)
        if len(owners) != 1:
            labels = sorted(self._entrants[alias].label for alias in owners)
            self._download.not_taken[item.shown] = f"it fits {listing(labels)}" if labels else "it fits nobody's id"
        elif moodle and moodle["kind"].lower() != "file":
            self._download.not_taken[item.shown] = "it is text that was typed into the site, and no file"
        else:
            found = one_hand_in(item.path, owners.pop())._replace(shown=item.shown)
            site = moodle or _CANVAS.fullmatch(name)
            if site and item.path.is_file() and not archive_suffix(item.path):
                # Files of different downloads are never mixed.
                self._loose[found.alias, site["id"], item.path.parent].append(found)
            else:
                self._download.hand_ins.append(found)

    def _join(self, files: Sequence[Found]) -> None:
        """A site names each uploaded file apart. Together, and under their own names, they are one hand-in."""
        has_another = any(found.alias == files[0].alias for found in self._download.hand_ins)
        if has_another and not any(is_code(file.path) for file in files):
            self._download.not_taken |= {file.shown: "it is no program, and came beside an archive" for file in files}
            return
        folder = Path(mkdtemp(dir=self._scratch)) / "hand-in"
        folder.mkdir()
        names = {file: _names_of(file) for file in files}
        uses = Counter(plain for _, plain in names.values())
        for file, (given, plain) in names.items():
            shutil.copy2(file.path, folder / plain)
            # Data such as layer-1.bin and layer-2.bin may have been numbered by the entrant, so neither is lost.
            if given != plain and uses[plain] > 1 and not is_code(file.path):
                shutil.copy2(file.path, folder / given)
        late = any(file.late for file in files)
        self._download.hand_ins.append(files[-1]._replace(path=folder, late=late))


def _names_of(file: Found) -> tuple[str, str]:
    """Its name without the site's prefix, and that without Canvas's number: it calls a second bot.py bot-1.py."""
    site = _MOODLE.fullmatch(file.path.name) or _CANVAS.fullmatch(file.path.name)
    given = (site and site["file"]) or ""
    plain = re.sub(r"-\d+(?=\.\w+$|$)", "", given) if file.upload else given
    return (given, plain) if plain.strip(".") else (file.path.name, file.path.name)


def _as_a_slug(text: str) -> str:
    """A team's name as Classroom puts it in a repository's."""
    return re.sub(r"[\W_]+", "-", normalize("NFC", text).casefold()).strip("-")


def _letters(text: str) -> str:
    """A name without its accents, punctuation or order, in which the sites' spellings of it differ."""
    return "".join(sorted(filter(str.isalnum, normalize("NFKD", text).casefold())))
