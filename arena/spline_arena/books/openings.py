"""From a config's `openings` to the openings of one run."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random

from spline_rules import Game

from ..model.records import Opening
from ..support.bundled import bundled_books, hard_book
from ..support.text import suggestion
from .book_file import Book

KINDS = ("hard", "random", "none")
MOST_RANDOM_OPENINGS = 10_000
SPARE_FOR_TIE_BREAKS = 64
TRIES_FOR_A_LONG_OPENING = 20
POSITIONS_REMEMBERED = 16_384

_RANDOM_PLIES = re.compile(r"(\d+) random pl(?:y|ies)")


def find_book(setting: str | None, game: Game, base: Path) -> str:
    """The name of a book: one of KINDS, a bundled book's, or a path. Raises ValueError if there is no such book."""
    if setting is None:
        return "hard" if hard_book(game) else "random"
    kind = setting.strip().lower()
    if kind == "hard" and not hard_book(game):
        raise ValueError(f"no hard book is bundled for {game.name} on size {game.size}; use random, none or a path")
    if kind in KINDS:
        return kind
    path = base / os.path.expanduser(setting)
    if os.path.isfile(path):
        # A file of the user's must not be taken for the bundled book of the same name.
        return os.path.join(os.curdir, path) if str(path) in bundled_books() or _plies_of(str(path)) else str(path)
    named = [book for book in bundled_books() if book.startswith(f"{game.name}-{game.size}")]
    if kind not in named:
        raise ValueError(f"there is no book {path}; {suggestion(setting, [*KINDS, *named])}")
    return kind


def lasting_name(name: str) -> str:
    """The name as a run stores it, so that it can be lengthened from any folder."""
    return os.path.abspath(name) if is_a_file(name) else name


def is_a_file(name: str) -> bool:
    """Whether a name is that of a book of the user's own."""
    return not (name in KINDS or name in bundled_books() or _plies_of(name))


def random_book(plies: int, game: Game) -> str:
    """The name of a book of random openings of this length. Raises ValueError if nearly all such games are over."""
    if not _random_openings(game, 1, Random(0), plies, tries=5 * TRIES_FOR_A_LONG_OPENING):
        raise ValueError(f"random games of {game.name} on size {game.size} are over by ply {plies}; use fewer plies")
    return f"{plies} random {'ply' if plies == 1 else 'plies'}"


def read_book(name: str, game: Game) -> Sequence[Opening] | None:
    """The whole book, or None where the openings are random."""
    if name == "random" or _plies_of(name):
        return None
    if name == "none":
        return [()]
    return Book((hard_book(game) if name == "hard" else bundled_books().get(name)) or Path(name), game)


def choose_openings(
    book: Sequence[Opening] | None, game: Game, pairs: int, seed: int, name: str = "random"
) -> list[Opening]:
    """A run's openings: all of a book that it will exhaust, in order, or else a seeded sample."""
    random = Random(seed)
    wanted = pairs + SPARE_FOR_TIE_BREAKS
    if book is None:
        return _draw_random_openings(game, min(wanted, MOST_RANDOM_OPENINGS), random, _plies_of(name))
    if len(book) <= pairs:
        return list(book)
    return [book[index] for index in islice(_shuffled(len(book), random), wanted)]


def _shuffled(count: int, random: Random) -> Iterator[int]:
    """The order of `random.sample(range(count), count)`, at the cost of only as much of it as is used."""
    moved: dict[int, int] = {}
    for last in reversed(range(count)):
        place = random.randrange(last + 1)
        yield moved.get(place, place)
        moved[place] = moved.get(last, last)


def _plies_of(name: str) -> int | None:
    return int(found[1]) if (found := _RANDOM_PLIES.fullmatch(name)) else None


def _draw_random_openings(game: Game, count: int, random: Random, chosen_plies: int | None) -> list[Opening]:
    """Random openings, made shorter in a game that always ends sooner. Long ones get more tries."""
    plies = chosen_plies or game.random_plies
    tries = count * (TRIES_FOR_A_LONG_OPENING if plies > game.random_plies else 2)
    while not (openings := _random_openings(game, count, random, plies, tries)):
        plies -= 1
    return openings


def _random_openings(game: Game, count: int, random: Random, plies: int, tries: int) -> list[Opening]:
    """Openings that leave the game unfinished. A small board has few, so there may be fewer than `count`."""
    found: dict[Opening, None] = {}
    # Thousands of openings share their first plies.
    after, legal_moves = lru_cache(POSITIONS_REMEMBERED)(game.play), lru_cache(POSITIONS_REMEMBERED)(game.legal_moves)
    start = game.start()
    for _ in range(tries):
        position, moves = start, list[str]()
        while len(moves) < plies and not position.outcome:
            moves.append(random.choice(legal_moves(position)))
            position = after(position, moves[-1])
        if not position.outcome:
            found[tuple(moves)] = None
        if len(found) == count:
            break
    return list(found)
