"""The two ways in which a book is written: an opening a line, or PGN. Each finds its openings without playing them."""

import re
from array import array
from collections.abc import Sequence
from functools import partial
from itertools import filterfalse

from spline_rules import Game

from ..model.records import Opening
from ..support.errors import BadInput
from ..support.text import shorten

# A group that repeats possessively is atomic too, as (?>…)*+, because Python before 3.11.5 gets (?:…)*+ wrong.
_PUNCTUATION = r"""[^\S\n]|[,;"]"""
_MOVE_NUMBER = r"\d(?<![a-z]\d)\d*+(?:\.+|\)|…)"
_without_move_numbers = partial(re.compile(_MOVE_NUMBER).sub, " ")
_PLAIN_SIGNS = str.maketrans('–—,;"', "--   ")
_RESULTS = {"1-0", "0-1", "1/2-1/2", "*"}

# A Markdown fence is taken for a comment. The first alternative is only a short cut, for the usual line.
_LINE_WITH_MOVES = re.compile(rf"\n(?:\d[a-z]|(?!(?>{_PUNCTUATION}|{_MOVE_NUMBER})*+(?:#|```|~~~|$)))", re.M)
_MOVES_OF_LINE = re.compile(r"[^#\n]*")
_FEN = re.compile(r"[\w.]++/[\w.]++/[\w.]+")

_TAG_START = r"""[ \t]*\[\w+[ \t]+\""""
_STARTS_AS_PGN = re.compile(rf"(?>[ \t]*(?:(?:[#%;]|```|~~~).*)?\n)*+{_TAG_START}")
_PGN_GAME = re.compile(rf"^(?P<tags>(?>{_TAG_START}.*\n?)++)(?P<moves>(?>(?!{_TAG_START}).*\n?)*+)", re.M)
_USEFUL_TAG = re.compile(r'\[(OpeningPlies|Variant|Size|FEN)[ \t]+"(.*?)"')
_ANNOTATION = re.compile(r"\{[^}]*+\}?|[;%#`~].*|\$\d+|[!?]")
_BRACKET = re.compile(r"([()])")


class FenInBook(BadInput):
    def __init__(self) -> None:
        super().__init__(
            "this opening is a FEN, but a book needs the moves from the empty board, as in 1b2 1c3: "
            "engines are sent the whole game, and need not read FENs"
        )


def split_moves(text: str) -> Opening:
    """The moves in a text that may have upper case, commas, move numbers and a result."""
    words = _without_move_numbers(text.lower().translate(_PLAIN_SIGNS)).split()
    return tuple(filterfalse(_RESULTS.__contains__, words))


class LineSyntax:
    """Reads a book of one opening a line.

    `starts` says where in the text each opening is. `moves_at` raises BadInput if it cannot be one of this game.
    """

    finished = "this line finishes the game, so it leaves nothing to play"

    def __init__(self, text: str) -> None:
        self._text = text
        self.starts: Sequence[int] = array("I", map(re.Match.start, _LINE_WITH_MOVES.finditer(f"\n{text}")))

    def moves_at(self, start: int, game: Game) -> Opening:
        line = _MOVES_OF_LINE.match(self._text, start)
        assert line
        if "/" in line[0] and _FEN.search(line[0][:200]):
            raise FenInBook
        return split_moves(line[0])


class PgnSyntax:
    """Reads a book in PGN, as `LineSyntax` reads lines. Only the first game with each opening is listed."""

    finished = 'this game is played to its end; say where its opening stops with a tag such as [OpeningPlies "4"]'

    def __init__(self, text: str) -> None:
        self._text = text
        first_games: dict[str, int] = {}
        for found in _PGN_GAME.finditer(text):
            first_games.setdefault(" ".join(_read_game(found)[1]), found.start())
        self.starts: Sequence[int] = list(first_games.values())

    def moves_at(self, start: int, game: Game) -> Opening:
        found = _PGN_GAME.match(self._text, start)
        assert found
        tags, moves = _read_game(found)
        if "FEN" in tags:
            raise FenInBook
        name, size = tags.get("Variant", game.name), tags.get("Size", str(game.size))
        if (name.lower(), size) != (game.name, str(game.size)):
            raise BadInput(f"this game is {shorten(f'{name} on size {size}', 60)}, not {game.name} on size {game.size}")
        if (plies := tags.get("OpeningPlies", str(len(moves)))) != str(len(moves)):
            raise BadInput(f"OpeningPlies is {shorten(plies, 20)!r}, but must be a number from 0 to {len(moves)}")
        return moves


def find_openings(text: str) -> LineSyntax | PgnSyntax:
    return PgnSyntax(text) if _STARTS_AS_PGN.match(text) else LineSyntax(text)


def _read_game(found: re.Match[str]) -> tuple[dict[str, str], Opening]:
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
    for piece in _BRACKET.split(movetext):
        if piece in ("(", ")"):
            depth = depth + 1 if piece == "(" else max(depth - 1, 0)
        elif not depth:
            kept.append(piece)
    return " ".join(kept)
