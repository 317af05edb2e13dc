"""An opening book as text: one opening a line, and `#` starts a comment."""

import re
from collections.abc import Iterable
from pathlib import Path

from spline_rules import Game, Position, RulesError

from ..model.records import Opening
from ..support.errors import BadInput
from ..support.text import shorten
from ..support.text_file import read_text

LARGEST_BOOK_MIB = 16
MOST_ERRORS_SHOWN = 20

_SEPARATOR = re.compile(r"""[\s,;"]+|(?<![a-z])\d+(?:\.+|\)|…)""")
_DASHES = str.maketrans("–—", "--")


def split_moves(text: str) -> Opening:
    """The moves in a line that may have upper case, commas and move numbers."""
    return tuple(move for move in _SEPARATOR.split(text.lower().translate(_DASHES)) if move)


def read_book(path: Path, game: Game) -> list[Opening]:
    openings, errors = [], []
    for number, line in enumerate(read_text(path, LARGEST_BOOK_MIB).split("\n"), start=1):
        if opening := split_moves(line.partition("#")[0]):
            openings.append(opening)
            if problem := _problem(opening, game):
                errors.append(f"{path}:{number}: {problem}")
    if len(errors) > MOST_ERRORS_SHOWN:
        errors[MOST_ERRORS_SHOWN:] = [f"{path}: and {len(errors) - MOST_ERRORS_SHOWN:,} more bad lines"]
    if errors or not openings:
        raise BadInput("\n".join(errors) or f"{path}:1: the book holds no opening; write one a line, as in 1b2 1c3")
    return openings


def format_book(openings: Iterable[Opening], heading: str) -> str:
    lines = [*(f"# {line}".rstrip() for line in heading.splitlines()), *map(" ".join, openings)]
    return "".join(f"{line}\n" for line in lines)


def position_after(moves: Opening, game: Game) -> Position:
    """Raises BadInput, with the number of the first illegal move."""
    position = game.start()
    for number, move in enumerate(moves, start=1):
        try:
            position = position.play(move)
        except RulesError as error:
            raise BadInput(f"move {number} is illegal: {shorten(str(error), 120)}") from None
    return position


def _problem(opening: Opening, game: Game) -> str | None:
    try:
        finished = position_after(opening, game).outcome
    except BadInput as error:
        return str(error)
    return "this line finishes the game, so it leaves nothing to play" if finished else None
