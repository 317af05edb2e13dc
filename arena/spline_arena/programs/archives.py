"""Unpacks a zip or a tar file that may be a stranger's."""

import lzma
import os
import shutil
import stat
import tarfile
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ..model.file_names import FOLDER_CONFIG
from ..support.paths import relative_path
from ..support.text import megabytes, shorten
from .files import (
    CLUTTER_MARKS,
    CLUTTER_NAMES,
    READABLE_ARCHIVES,
    archive_suffix,
    is_a_program,
    is_inside,
    make_executable,
)
from .limits import Allowance, SourceRefused, TooLarge, leads_out

CLUTTER_FACTOR = 10
"""With its clutter, an archive may hold this many times the limits."""
LONGEST_NAME, LONGEST_PATH = 255, 2048
LARGEST_TAR_HEADER = 1 << 16

_ZIP_IS_ENCRYPTED, _ZIP_NAME_IS_UTF_8 = 1, 0x800
_UNREADABLE = BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, RecursionError


class _Member(NamedTuple):
    """A file, or a link whose content is its target. `path` is as the archive gives it, and may lead anywhere."""

    path: str
    size: int
    open: Callable[[], IO[bytes] | None]
    mode: int
    modified: float


def require_readable(archive: Path, allowance: Allowance) -> None:
    """Raise SourceRefused if the name or the size of the archive rules it out."""
    if (suffix := archive_suffix(archive)) not in READABLE_ARCHIVES:
        raise SourceRefused(f"a {suffix} file cannot be read; pack the engine's folder as a .zip or a .tar.gz")
    if archive.stat().st_size > allowance.most_bytes:
        raise TooLarge(f"its size is over the limit of {megabytes(int(allowance.most_bytes))}")


def unpack(archive: Path, target: Path, allowance: Allowance, holds_clones: bool = False) -> None:
    """Write all but its clutter into an empty folder. Nothing is written of one that passes the allowance.

    To count the archives inside an archive against one limit, give each the same allowance. Raises SourceRefused.
    A download that `holds_clones` keeps their `.git`, and its links are judged later, each with its own source.
    """
    with _opened(archive, allowance) as members:
        chosen = _chosen(members, allowance, CLUTTER_NAMES - {".git"} if holds_clones else CLUTTER_NAMES)
        _write(chosen, target)
        for member in chosen:
            if holds_clones and member.path.endswith(".git/HEAD"):
                (target / member.path).with_name("refs").mkdir(exist_ok=True)  # Git needs it, even when it is empty.
            elif not holds_clones and stat.S_ISLNK(member.mode) and not is_inside(target / member.path, target):
                raise leads_out("the link", member.path)


def make_runnable(path: Path) -> None:
    """Give a program or a script the permission, and the line endings, that Windows and course sites take from it."""
    if path.suffix == ".sh" or is_a_program(path):
        if (content := path.read_bytes()).partition(b"\n")[0].endswith(b"\r") and b"\0" not in content:
            path.write_bytes(content.replace(b"\r\n", b"\n"))
        make_executable(path)


def file_times_in(archive: Path, allowance: Allowance) -> dict[str, float]:
    """The path and the time of each file that `unpack` would write, with `.git`. Raises SourceRefused."""
    with _opened(archive, allowance) as members:
        return {member.path: member.modified for member in _chosen(members, allowance, CLUTTER_NAMES - {".git"})}


@contextmanager
def _opened(archive: Path, allowance: Allowance) -> Iterator[Iterator[_Member]]:
    require_readable(archive, allowance)
    kind = "zip" if archive_suffix(archive) == ".zip" else "tar"
    try:
        with ZipFile(archive) if kind == "zip" else tarfile.open(archive, tarinfo=_TarHeader) as opened:
            yield _in_zip(opened) if isinstance(opened, ZipFile) else _in_tar(opened)
    except TooLarge as error:
        raise TooLarge(f"once the {kind} is expanded, {error}") from None
    except (*_UNREADABLE, OSError, ValueError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        cause = str(error).partition("\n")[0].rstrip(":") or "it is cut short"
        raise SourceRefused(f"its {kind} file cannot be read: {cause}; pack it again") from None


def _in_zip(archive: ZipFile) -> Iterator[_Member]:
    for item in archive.infolist():
        # Of other methods, `zipfile` may expand more in memory than a member's stated size.
        if item.flag_bits & _ZIP_IS_ENCRYPTED or item.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise SourceRefused("its zip file has a password or an unusual compression; make a plain one")
        name = item.filename
        if not item.flag_bits & _ZIP_NAME_IS_UTF_8:
            with suppress(UnicodeError):  # Info-ZIP and macOS write UTF-8 without saying so.
                name = name.encode("cp437").decode()
        if not (name := name.replace("\\", "/")).endswith("/"):
            modified = time.mktime((*item.date_time, 0, 0, -1))
            yield _Member(name, item.file_size, partial(archive.open, item), item.external_attr >> 16, modified)


class _HeaderStream:
    """Lets `tarfile` read one member's headers, which it would otherwise read whole, whatever size they claim."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._left, self.tell = stream, LARGEST_TAR_HEADER, stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._left:
            raise tarfile.ReadError("it has a header of an impossible size")
        self._left -= size
        return self._stream.read(size)


class _TarHeader(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Self:
        stream, archive.fileobj = archive.fileobj, _HeaderStream(archive.fileobj)
        try:
            return super().fromtarfile(archive)
        finally:
            archive.fileobj = stream


def _in_tar(archive: tarfile.TarFile) -> Iterator[_Member]:
    for item in archive:
        item.pax_headers = archive.pax_headers = {}  # The archive keeps every item, so each must be small.
        if len(item.name) + len(item.linkname) > 2 * LONGEST_PATH:
            raise tarfile.ReadError("it has a path of an impossible length")
        if item.issym() or item.islnk():
            target = relative_path(item.linkname, os.path.dirname(item.name) or ".") if item.islnk() else item.linkname
            yield _Member(item.name, 0, partial(BytesIO, os.fsencode(target)), stat.S_IFLNK, item.mtime)
        else:
            mode = item.mode & 0o777 if item.isreg() else stat.S_IFDIR
            yield _Member(item.name, item.size, partial(archive.extractfile, item), mode, item.mtime)


def _chosen(members: Iterable[_Member], allowance: Allowance, clutter: frozenset[str]) -> list[_Member]:
    """The members less the clutter, which is known only once all have been listed."""
    listed = list[tuple[PurePosixPath, _Member]]()
    with_clutter = Allowance(allowance.most_bytes * CLUTTER_FACTOR, allowance.most_files * CLUTTER_FACTOR)
    for member in members:
        # macOS spells an accent apart from its letter, and a program's source does not.
        path = PurePosixPath(unicodedata.normalize("NFC", member.path))
        if Path(path).anchor or ".." in Path(path).parts:  # Windows also knows drives and backslashes.
            raise leads_out("the path", member.path)
        if len(raw := os.fsencode(path)) > LONGEST_PATH or max(map(len, raw.split(b"/"))) > LONGEST_NAME:
            raise SourceRefused(f"the name {shorten(member.path, 60)} is too long for a file; shorten it")
        try:
            with_clutter.add_file(member.path, member.size)
        except TooLarge:
            for counted in (*(each for _, each in listed), member):
                allowance.add_file(counted.path, counted.size)  # The error names the limit that is documented.
            raise
        listed.append((path, member._replace(path=str(path))))
    marked = {path.parent for path, _ in listed if path.name in CLUTTER_MARKS}
    marked -= {path.parent for path, _ in listed if path.name == FOLDER_CONFIG}
    chosen = []
    for path, member in listed:
        is_clutter = path.name.startswith("._") or clutter & {*path.parts} or marked & {*path.parents}
        if path.parts and not is_clutter and not stat.S_ISDIR(member.mode):
            allowance.add_file(member.path, member.size)
            chosen.append(member)
    return chosen


def _write(members: list[_Member], root: Path) -> None:
    """Every folder is made before any link, so nothing can be written through one."""
    try:
        for member in members:
            (root / member.path).parent.mkdir(parents=True, exist_ok=True)
        for member in members:
            _write_one(member, root / member.path)
    except (FileExistsError, NotADirectoryError):
        raise SourceRefused(f"it has two things at the path {shorten(member.path, 80)}") from None


def _write_one(member: _Member, target: Path) -> None:
    with member.open() or BytesIO() as source:
        if stat.S_ISLNK(member.mode):
            target.symlink_to(os.fsdecode(source.read(LONGEST_PATH).partition(b"\0")[0]) or ".")
            return
        with target.open("xb") as copy:
            shutil.copyfileobj(source, copy)
    make_runnable(target)
    os.utime(target, (member.modified, member.modified))
    if member.mode & stat.S_IXUSR:
        make_executable(target)
