"""An entry in a zip file."""

import stat
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ...support.text import megabytes
from .members import MOST_BYTES, EntryRefused, EntryTooLarge, Member, write_members

_ENCRYPTED = 1


def unzip(path: Path, root: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise EntryTooLarge(f"its size is over the limit of {megabytes(MOST_BYTES)}")
    try:
        with ZipFile(path) as archive:
            write_members(_members(archive), root)
    except EntryTooLarge as error:
        raise EntryTooLarge(f"once the zip is expanded, {error}") from None
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise EntryRefused(f"its zip file cannot be read: {str(error) or 'it is cut short'}") from None


def _members(archive: ZipFile) -> Iterator[Member]:
    """`zipfile` gives no more of a member than its stated size, but of other methods it may expand more in memory."""
    for item in archive.infolist():
        if item.flag_bits & _ENCRYPTED or item.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise EntryRefused("its zip file has a password or an unusual compression; make a plain one")
        name, mode = item.filename.replace("\\", "/"), item.external_attr >> 16
        if not name.endswith("/"):
            yield Member(name, item.file_size, partial(archive.open, item), bool(mode & 0o100), stat.S_ISLNK(mode))
