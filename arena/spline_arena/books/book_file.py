"""An opening book's file."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import overload

from spline_rules import Game

from ..model.records import Opening
from ..model.variation import read_variation
from ..support.errors import BadInput
from ..support.text_file import read_text
from .syntax import FenInBook, find_openings

LARGEST_BOOK_MIB = 16
MOST_ERRORS_SHOWN = 20
# To play through all of the largest book would take many seconds, and a run uses little of it.
CHECKED_AT_ONCE = 5000


class Book(Sequence[Opening]):
    """Openings, each read and checked when it is asked for. Raises BadInput, with the line of each that is bad.

    The first are checked at once, which in most books is all of them.
    """

    def __init__(self, path: Path, game: Game) -> None:
        self._path = path
        self._game = game
        self._text = read_text(path, LARGEST_BOOK_MIB)
        self._syntax = find_openings(self._text)
        if not self:
            raise BadInput(f"{path}:1: the book holds no opening; write one a line, as in 1b2 1c3")
        self._checked: dict[int, Opening] = {}
        first = self._syntax.starts[:CHECKED_AT_ONCE]
        self._checked = dict(zip(first, self._read(first), strict=True))

    def __len__(self) -> int:
        return len(self._syntax.starts)

    def __iter__(self) -> Iterator[Opening]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Opening: ...
    @overload
    def __getitem__(self, index: slice) -> list[Opening]: ...
    def __getitem__(self, index: int | slice) -> Opening | list[Opening]:
        starts = self._syntax.starts
        return self._read(starts[index]) if isinstance(index, slice) else self._read([starts[index]])[0]

    def _read(self, starts: Sequence[int]) -> list[Opening]:
        openings, problems = [], []
        for start in starts:
            try:
                openings.append(self._checked.get(start) or self._opening_at(start))
            except FenInBook as error:
                raise BadInput(self._locate(start, str(error))) from None
            except BadInput as error:
                problems.append((start, str(error)))
        if problems:
            shown = [self._locate(*problem) for problem in problems[:MOST_ERRORS_SHOWN]]
            if more := len(problems) - len(shown):
                shown.append(f"{self._path}: and {more:,} more bad lines")
            raise BadInput("\n".join(shown))
        return openings

    def _opening_at(self, start: int) -> Opening:
        variation = read_variation(self._game, self._syntax.moves_at(start, self._game))
        if variation.position.outcome:
            raise BadInput(self._syntax.finished)
        return variation.moves

    def _locate(self, start: int, problem: str) -> str:
        line = self._text.count("\n", 0, start) + 1
        return f"{self._path}:{line}: {problem}"


def format_book(openings: Iterable[Opening], heading: str) -> str:
    lines = [*(f"# {line}".rstrip() for line in heading.splitlines()), *map(" ".join, openings)]
    return "".join(f"{line}\n" for line in lines)
