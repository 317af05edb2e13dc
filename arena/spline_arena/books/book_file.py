"""An opening book's file, which has an opening a line or is PGN."""

import re
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

from spline_rules import Game

from ..model.records import Opening
from ..model.variation import read_variation
from ..support.errors import BadInput
from ..support.text import shorten
from ..support.text_file import read_text

LARGEST_BOOK_MIB = 16
MOST_ERRORS_SHOWN = 20
# To play through all of the largest book would take many seconds, and a run uses little of it.
CHECKED_AT_ONCE = 5000
NEEDS_MOVES = (
    "this opening is a FEN, but a book needs the moves from the empty board, as in 1b2 1c3: "
    "engines are sent the whole game, and need not read FENs"
)

# A group that repeats possessively is atomic too, as (?>…)*+, because Python before 3.11.5 gets (?:…)*+ wrong.
_PUNCTUATION = r"""[^\S\n]|[,;"]"""
_MOVE_NUMBER = re.compile(r"\d(?<![a-z]\d)\d*+(?:\.+|\)|…)")
_PLAIN_SIGNS = str.maketrans('–—,;"', "--   ")
_RESULTS = {"1-0", "0-1", "1/2-1/2", "*"}

# A Markdown fence is taken for a comment. The first alternative is only a short cut, for the usual line.
_LINE_WITH_MOVES = re.compile(rf"\n(?:\d[a-z]|(?!(?>{_PUNCTUATION}|{_MOVE_NUMBER.pattern})*+(?:#|```|~~~|$)))", re.M)
_MOVES_OF_LINE = re.compile(r"[^#\n]*")
_FEN = re.compile(r"[\w.]++/[\w.]++/[\w.]+")

_TAG_START = r"""[ \t]*\[\w+[ \t]+\""""
_STARTS_AS_PGN = re.compile(rf"(?>[ \t]*(?:(?:[#%;]|```|~~~).*)?\n)*+{_TAG_START}")
_PGN_GAME = re.compile(rf"^(?P<tags>(?>{_TAG_START}.*\n?)++)(?P<moves>(?>(?!{_TAG_START}).*\n?)*+)", re.M)
_USEFUL_TAG = re.compile(r'\[(OpeningPlies|Variant|Size|FEN)[ \t]+"(.*?)"')
_ANNOTATION = re.compile(r"\{[^}]*+\}?|[;%#`~].*|\$\d+|[!?]")


class _FenInBook(BadInput):
    """It is reported alone, as the other openings will be FENs too."""


class Book(Sequence[Opening]):
    """A file's openings. Raises BadInput, with the line of each that is bad.

    The first are checked at once, which in most books is all of them, and the rest when they are asked for.
    """

    def __init__(self, path: Path, game: Game) -> None:
        self._path, self._game = path, game
        self._text = read_text(path, LARGEST_BOOK_MIB)
        self._is_pgn = bool(_STARTS_AS_PGN.match(self._text))
        self._starts = _starts_of_games(self._text) if self._is_pgn else _starts_of_lines(self._text)
        if not self._starts:
            raise BadInput(f"{path}:1: the book holds no opening; write one a line, as in 1b2 1c3")
        self._first = self._read(self._starts[:CHECKED_AT_ONCE])

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, index: int) -> Opening: ...
    @overload
    def __getitem__(self, index: slice) -> list[Opening]: ...
    def __getitem__(self, index: int | slice) -> Opening | list[Opening]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return self._first[index] if 0 <= index < CHECKED_AT_ONCE else self._read([self._starts[index]])[0]

    def _read(self, starts: Sequence[int]) -> list[Opening]:
        read = _opening_of_game if self._is_pgn else _opening_of_line
        openings, problems = [], []
        for start in starts:
            try:
                openings.append(read(self._text, start, self._game))
            except _FenInBook:
                raise BadInput(self._locate(start, NEEDS_MOVES)) from None
            except BadInput as error:
                problems.append((start, str(error)))
        if problems:
            shown = [self._locate(*problem) for problem in problems[:MOST_ERRORS_SHOWN]]
            if more := len(problems) - len(shown):
                shown.append(f"{self._path}: and {more:,} more bad lines")
            raise BadInput("\n".join(shown))
        return openings

    def _locate(self, start: int, problem: str) -> str:
        line = self._text.count("\n", 0, start) + 1
        return f"{self._path}:{line}: {problem}"


def format_book(openings: Iterable[Opening], heading: str) -> str:
    lines = [*(f"# {line}".rstrip() for line in heading.splitlines()), *map(" ".join, openings)]
    return "".join(f"{line}\n" for line in lines)


def split_moves(text: str) -> Opening:
    """The moves in a text that may have upper case, commas, move numbers and a result."""
    words = _MOVE_NUMBER.sub(" ", text.lower().translate(_PLAIN_SIGNS)).split()
    return tuple(word for word in words if word not in _RESULTS)


def _starts_of_lines(text: str) -> Sequence[int]:
    return array("I", map(re.Match.start, _LINE_WITH_MOVES.finditer(f"\n{text}")))


def _starts_of_games(text: str) -> Sequence[int]:
    """Where the first game with each opening starts."""
    first_games: dict[str, int] = {}
    for found in _PGN_GAME.finditer(text):
        first_games.setdefault(" ".join(_tags_and_moves(found)[1]), found.start())
    return list(first_games.values())


def _opening_of_line(text: str, start: int, game: Game) -> Opening:
    line = next(_MOVES_OF_LINE.finditer(text, start))[0]
    if "/" in line and _FEN.search(line[:200]):
        raise _FenInBook
    variation = read_variation(game, split_moves(line))
    if variation.position.outcome:
        raise BadInput("this line finishes the game, so it leaves nothing to play")
    return variation.moves


def _opening_of_game(text: str, start: int, game: Game) -> Opening:
    tags, moves = _tags_and_moves(next(_PGN_GAME.finditer(text, start)))
    if "FEN" in tags:
        raise _FenInBook
    name, size = tags.get("Variant", game.name), tags.get("Size", str(game.size))
    if (name.lower(), size) != (game.name, str(game.size)):
        raise BadInput(f"this game is {shorten(f'{name} on size {size}', 60)}, not {game.name} on size {game.size}")
    if (plies := tags.get("OpeningPlies", str(len(moves)))) != str(len(moves)):
        raise BadInput(f"OpeningPlies is {shorten(plies, 20)!r}, but must be a number from 0 to {len(moves)}")
    variation = read_variation(game, moves)
    if variation.position.outcome:
        remedy = 'say where its opening stops with a tag such as [OpeningPlies "4"]'
        raise BadInput(f"this game is played to its end; {remedy}")
    return variation.moves


def _tags_and_moves(found: re.Match[str]) -> tuple[dict[str, str], Opening]:
    """A game's tags, and its moves as far as OpeningPlies if it has that tag."""
    tags = dict(_USEFUL_TAG.findall(found["tags"]))
    moves = split_moves(_main_line(_ANNOTATION.sub(" ", found["moves"])))
    plies = tags.get("OpeningPlies", "")
    return tags, moves[: int(plies)] if plies.isdecimal() and len(plies) < 10 else moves


def _main_line(movetext: str) -> str:
    """A game's moves without the alternatives, which stand in brackets."""
    if "(" not in movetext:
        return movetext
    kept, depth = [], 0
    for piece in re.split(r"([()])", movetext):
        if piece in ("(", ")"):
            depth = depth + 1 if piece == "(" else max(depth - 1, 0)
        elif not depth:
            kept.append(piece)
    return " ".join(kept)
