"""The limits on a source, and the errors for one that cannot be taken."""

from dataclasses import dataclass
from math import inf
from pathlib import PurePosixPath

from ..support.errors import BadInput
from ..support.text import megabytes, shorten

MOST_BYTES = 100 << 20
MOST_FILES = 10_000
DEEPEST_PATH = 64


class SourceRefused(BadInput):
    """The message says what to change, and reads on from the source's name: "it has no ..."."""


class TooLarge(SourceRefused):
    pass


@dataclass
class Allowance:
    """Counts a source's files, and raises TooLarge at the first that passes a limit."""

    most_bytes: float = MOST_BYTES
    most_files: float = MOST_FILES
    _bytes: int = 0
    _files: int = 0
    _folders: int = 0
    _largest: tuple[int, str] = (0, "")

    def add_file(self, name: str, size: int) -> None:
        if len(PurePosixPath(name).parts) > DEEPEST_PATH:
            raise TooLarge(f"its folders are nested deeper than the limit of {DEEPEST_PATH}")
        self._files, self._bytes, self._largest = self._files + 1, self._bytes + size, max(self._largest, (size, name))
        if self._files > self.most_files:
            raise TooLarge(f"it has more files than the limit of {self.most_files:,}")
        if self._bytes > self.most_bytes:
            size, name = self._largest
            raise TooLarge(
                f"its size is over the limit of {megabytes(int(self.most_bytes))}; "
                f"{shorten(name, 80)} alone is {megabytes(size)}"
            )

    def add_folder(self) -> None:
        self._folders += 1
        if self._folders > self.most_files:
            raise TooLarge(f"it has more folders than the limit of {self.most_files:,}")


def unlimited() -> Allowance:
    return Allowance(inf, inf)


def leads_out(what: str, path: str) -> SourceRefused:
    return SourceRefused(f"{what} {shorten(path, 200)} leads out of its folder; put what it needs inside the folder")
