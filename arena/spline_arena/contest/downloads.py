"""Finds the hand-ins in a course site's download. Nothing here runs an entrant's code."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from time import time
from typing import Literal, NamedTuple

from ..model.contest import Person
from ..model.file_names import FOLDER_CONFIG
from ..process.disk import make_link
from ..programs.archives import file_times_in, make_runnable, unpack
from ..programs.files import archive_suffix, files_within, is_clutter, is_code
from ..programs.git import require_own_objects, time_of_commit
from ..programs.limits import Allowance, SourceRefused, TooLarge
from ..support.errors import BadInput
from ..support.text import listing
from .owners import CANVAS, MOODLE, Owners, People, shared_prefixes, site_name

MOST_BYTES, MOST_FILES = 16 << 30, 500_000
"""Of all the downloads of one command, once expanded. Each hand-in in them has an engine's limits besides."""
MOST_LEVELS = 4

_ENGINE_MARKS = frozenset({FOLDER_CONFIG, ".git", "makefile"})
# Canvas calls a second bot.py bot-1.py, and from the ninth gives it a UUID.
_CANVAS_ADDITION = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.\w+)*$)")


class Found(NamedTuple):
    """One submission. `shown` is its path as the organiser knows it."""

    people: People
    path: Path
    shown: str
    time: float
    known_by: Literal["download", "commit", "files"]
    """Canvas and Moodle date every file when it is downloaded, so it was handed in by then."""
    late: bool | None
    """By Canvas's own due date. No other site says."""
    upload: int
    """Canvas's rising number for it, or else 0."""


class Unsettled(NamedTuple):
    """Why something is not taken. To settle it, the organiser adds its `paths`, if it has any, and names the owner."""

    reason: str
    paths: tuple[str, ...] = ()
    likeliest: Person | None = None


@dataclass
class Download:
    hand_ins: list[Found] = field(default_factory=list)
    not_taken: dict[str, Unsettled] = field(default_factory=dict)


class _Item(NamedTuple):
    path: Path
    shown: str


def find_hand_ins(paths: Sequence[Path], people: Sequence[Person], scratch: Path, owner: People = ()) -> Download:
    """Each path is a hand-in, or a folder or an archive of them. With an `owner`, each is a hand-in of theirs.

    A path may lead into an archive, as in submissions.zip/bot.py. Raises BadInput for a download past the limits.
    """
    finder = _Finder(people, scratch)
    items = [finder.reach(path) for path in paths]
    if owner:
        finder.take(dict.fromkeys(items, owner))
    else:
        finder.look_at(items, level=0)
    return finder.download


def is_a_clone(path: Path) -> bool:
    return os.path.lexists(path / ".git")


def archive_around(path: Path) -> Path | None:
    return next((outer for outer in path.parents if archive_suffix(outer) and outer.is_file()), None)


class _Finder:
    def __init__(self, people: Sequence[Person], scratch: Path) -> None:
        self.download = Download()
        self._owners = Owners(people)
        self._scratch = scratch
        self._allowance = Allowance(MOST_BYTES, MOST_FILES)
        self._unpacked: dict[Path, Path] = {}

    def reach(self, typed: Path) -> _Item:
        path = Path(os.path.abspath(typed))
        while archive := archive_around(path):
            folder = self._opened(_Item(archive, archive.name))
            path = folder / path.relative_to(archive)
            if not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
                raise BadInput(f"{typed}: it is a link")
        if not os.path.lexists(path):
            raise BadInput(f"{typed}: there is no such file or folder")
        return _Item(path, str(typed))

    def look_at(self, items: Sequence[_Item], level: int) -> None:
        """Opens those that are downloads, and takes the rest."""
        engines = [item for item in items if _may_be_an_engine(item.path)]
        prefixes = shared_prefixes([item.path.name for item in engines])
        owners = {item: self._owner(item, prefixes, is_typed=not level) for item in items}
        # One that has an owner stays closed, unless it was typed alone: a download's name may begin with a number.
        closed = [item for item in engines if level == MOST_LEVELS or (owners[item] and (level or len(items) > 1))]
        inside = {item: self._names_in(item.path) for item in engines if item not in closed}
        held = {item: self._count_owners(names) for item, names in inside.items()}
        is_a_wrapper = len(engines) == 1 and not any(is_code(Path(name)) for name in inside.get(engines[0], ()))
        are_downloads = not any(map(owners.get, engines)) and (is_a_wrapper or all(held.values()))
        for item, names in inside.items():
            if names and (are_downloads or held[item] > 2 or any(site_name(name.rstrip("/")) for name in names)):
                self.look_at(self._inside(item), level + 1)
                del owners[item]
        self.take(owners)

    def take(self, owners: Mapping[_Item, People]) -> None:
        """Takes each item for its owners, or lists it. Files with one name and ID from a site are one submission."""
        submissions: dict[tuple[People, object], list[_Item]] = defaultdict(list)
        for item, people in owners.items():
            if not (site := _site(item.path)):
                submissions[people, item].append(item)
            elif site.re is MOODLE and site["kind"].lower() != "file":
                self._leave(item, "it is text that was typed into the site, and no file")
            else:
                is_a_folder = site.string == item.path.name and item.path.is_dir() and not is_a_clone(item.path)
                key = item.path if is_a_folder else item.path.parent, site["name"], site["id"]
                submissions[people, key] += self._inside(item) if is_a_folder else [item]
        for (people, _), files in submissions.items():
            files.sort(key=lambda file: _upload(file.path))
            if files and people:
                self._take_submission(files, people)
            elif files and ((site := _site(files[0].path)) or _may_be_an_engine(files[0].path)):
                likeliest = self._owners.likeliest(site.string if site else files[0].path.name)
                guess = f"; {likeliest.name} is the likeliest" if likeliest else ""
                self._leave(files[0], f"nothing shows whose it is{guess}", files, likeliest)
            elif files:
                self._leave(files[0], "it is no program")

    def _take_submission(self, files: list[_Item], people: People) -> None:
        last, site = files[-1].path, _site(files[-1].path)
        packed = [file for file in files if site and archive_suffix(file.path) and _holds_code(file.path)]
        newest = {_plain_name(file.path): file for file in packed}
        for earlier in [file for file in packed if file not in newest.values()]:  # It was uploaded again.
            self._take_submission([earlier], people)
            files.remove(earlier)
            packed.remove(earlier)
        loose = [file for file in files if site and file not in packed and _holds_code(file.path)]
        if len(engines := [*([file] for file in packed), *([loose] if loose else [])]) > 1:
            reason = f"it came with another engine, in {listing([_given_name(each[0].path) for each in engines])}"
            for engine in engines:
                self._leave(
                    engine[0], reason, engine + [each for each in files if each not in packed + loose], people[0]
                )
            return
        known_by: Literal["download", "commit", "files"] = "download" if site else "files"
        made = max(each.lstat().st_mtime for file in files for each in [*files_within(file.path)] or [file.path])
        if is_a_clone(last):
            with suppress(BadInput):
                require_own_objects(last)
                made, known_by = time_of_commit(last), "commit"
        is_whole = not site or (len(files) == 1 and (archive_suffix(last) or last.is_dir()))
        path = last if is_whole else self._joined([file.path for file in files], packed[0].path if packed else None)
        late = bool(site["late"]) if site and site.re is CANVAS else None
        shown = (packed or loose or files)[-1].shown
        self.download.hand_ins.append(
            Found(people, path, shown, min(max(made, 0), time()), known_by, late, _upload(last))
        )

    def _joined(self, files: list[Path], packed: Path | None) -> Path:
        """One folder with all the files of a submission, in which the archive with the engine is unpacked."""
        folder = root = Path(mkdtemp(dir=self._scratch), "hand-in")
        root.mkdir()
        if packed:
            try:
                unpack(packed, root, Allowance())
            except SourceRefused:
                return packed  # Its owner is told why, when it is built.
            while len(inner := list(folder.iterdir())) == 1 and inner[0].is_dir() and not inner[0].is_symlink():
                folder = inner[0]
        _copy_files([file for file in files if file != packed], folder)
        return root

    def _leave(self, item: _Item, reason: str, files: Sequence[_Item] = (), likeliest: Person | None = None) -> None:
        self.download.not_taken[item.shown] = Unsettled(reason, tuple(file.shown for file in files), likeliest)

    def _owner(self, item: _Item, prefixes: list[str], is_typed: bool) -> People:
        """The owner by its name. A typed path that is alone in its folder, as 3143/bot.zip, may go by the folder's."""
        site, folder = _site(item.path), item.path.parent
        people = self._owners.of(site.string if site else item.path.name, prefixes, is_a_clone(item.path))
        if is_typed and not (site or people) and Path(item.shown).parent.name and len(os.listdir(folder)) == 1:
            return self._owners.of(folder.name)
        return people

    def _count_owners(self, names: list[str]) -> int:
        names = [name.rstrip("/") for name in names if name.endswith("/") or _may_be_an_engine(Path(name))]
        prefixes = shared_prefixes(names)
        return len({people[0].alias for name in names if (people := self._owners.of(name, prefixes))})

    def _names_in(self, path: Path) -> list[str]:
        """The names in a folder or an archive, below any lone folder that is nobody's. An engine gives none."""
        paths = [] if _site(path) or is_a_clone(path) else _paths_in(path)
        while True:
            names = sorted({f"{each.parts[0]}/" if len(each.parts) > 1 else each.parts[0] for each in paths})
            if _ENGINE_MARKS & {name.lower().rstrip("/") for name in names}:
                return []
            if len(names) != 1 or not names[0].endswith("/") or site_name(names[0][:-1]) or self._count_owners(names):
                return names
            paths = [each.relative_to(names[0]) for each in paths]

    def _opened(self, item: _Item) -> Path:
        if item.path not in self._unpacked:
            self._unpacked[item.path] = Path(mkdtemp(dir=self._scratch))
            try:
                unpack(item.path, self._unpacked[item.path], self._allowance, holds_clones=True)
            except SourceRefused as error:
                raise BadInput(f"{item.shown}: {error}") from None
        return self._unpacked[item.path]

    def _inside(self, item: _Item) -> list[_Item]:
        items = []
        for path in sorted((item.path if item.path.is_dir() else self._opened(item)).iterdir()):
            inner = _Item(path, os.path.join(item.shown, path.name))
            if path.is_symlink() and (path.is_relative_to(self._scratch) or site_name(item.path.name)):
                self._leave(inner, "it is a link")
            elif not is_clutter(path):
                items.append(inner)
        return items


def _paths_in(path: Path) -> list[PurePosixPath]:
    """The paths of the files in a folder's first levels, or in a whole archive."""
    if path.is_dir():
        found = (each for depth in range(1, MOST_LEVELS + 1) for each in path.glob("/".join("*" * depth)))
        files = (each for each in found if not (each.is_dir() or is_clutter(each)))
        return [PurePosixPath(each.relative_to(path)) for each in files]
    try:
        paths = file_times_in(path, Allowance(MOST_BYTES, MOST_FILES)) if archive_suffix(path) else ()
        return list(map(PurePosixPath, paths))
    except TooLarge as error:
        raise BadInput(f"{path.name}: once it is expanded, {error}") from None
    except SourceRefused:
        return []  # If it is somebody's, they are told why it cannot be read.


def _site(path: Path) -> re.Match[str] | None:
    """The name that a site gave it, or the folder that it is in."""
    return MOODLE.fullmatch(path.parent.name) or site_name(path.name)


def _may_be_an_engine(path: Path) -> bool:
    return path.is_dir() or bool(archive_suffix(path)) or is_code(path)


def _holds_code(path: Path) -> bool:
    paths = [path / each for each in _paths_in(path)] or [path]
    return any(is_code(each) or each.name.endswith(FOLDER_CONFIG) for each in paths)


def _upload(path: Path) -> int:
    return int(site["upload"]) if (site := _site(path)) and site.re is CANVAS else 0


def _given_name(path: Path) -> str:
    """The file's name without the site's prefix."""
    site = _site(path)
    return site["file"] if site and (site["file"] or "").strip(".") else path.name


def _plain_name(path: Path) -> str:
    """The file's name without the site's prefix, and without the number that Canvas gives a second upload."""
    return _CANVAS_ADDITION.sub("", _given_name(path)) if _upload(path) else _given_name(path)


def _copy_files(files: Sequence[Path], folder: Path) -> None:
    """Copies a submission's files under their plain names. A later one replaces an earlier one of that name.

    The number in net-256.bin may be the entrant's own. So data, and code that a config names, gets both names.
    """
    names = {file: _plain_name(file) for file in files}
    configs = b"".join(file.read_bytes() for file in files if names[file].lower() in _ENGINE_MARKS)
    for file, plain in names.items():
        given = _given_name(file)
        is_kept = given != plain and (not is_code(file) or os.fsencode(given) in configs)
        is_one_of_several = is_kept and list(names.values()).count(plain) > 1
        target = folder / (given if is_one_of_several else plain or given)
        if target.is_symlink() or target.is_dir():
            continue
        if file.is_dir():
            shutil.copytree(file, target, symlinks=True)
            continue
        shutil.copy2(file, target)
        make_runnable(target)
        if is_kept and not os.path.lexists(folder / given):
            make_link((folder / given), plain)
