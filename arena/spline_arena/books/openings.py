"""From a config's `openings` to the openings of one run."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import cycle, filterfalse, islice
from pathlib import Path
from random import Random

from spline_rules import Game

from ..model.records import Opening
from ..model.tournament import Tournament
from ..model.variation import up_to_symmetry, winning_at_once
from ..support.bundled import bundled_books, hard_book, is_bundled_book
from ..support.text import suggestion
from .book_file import Book

KINDS = ("hard", "random", "none")
MOST_RANDOM_OPENINGS = 10_000
RANDOM_OPENINGS_AT_ONCE = 2000
"""Of the default kind. A run that needs more draws them as it goes, so that its first game need not wait."""
SPARE_FOR_TIE_BREAKS = 64
MISSES_TO_MOVE_ON = 200
CHANGES_OF_LENGTH = (-1, 1, -2, 2, 3, 4, 5, 6)
"""In the order in which they keep most of what made a bundled opening hard."""
POSITIONS_REMEMBERED = 16_384

_RANDOM_PLIES = re.compile(r"(\d+) random pl(?:y|ies)")


def find_book(setting: str | None, game: Game, base: Path) -> str:
    """The name of a book: one of KINDS, a bundled book's, or an absolute path. Raises ValueError if there is none."""
    if setting is None:
        return "hard" if hard_book(game) else "random"
    kind = setting.strip().lower()
    if kind == "hard" and not hard_book(game):
        raise ValueError(f"no hard book is bundled for {game.name} on size {game.size}; use random, none or a path")
    if kind in KINDS:
        return kind
    path = base / os.path.expanduser(setting)
    if os.path.isfile(path):
        return os.path.abspath(path)
    named = [book for book in bundled_books() if book.startswith(f"{game.name}-{game.size}")]
    if kind not in named:
        raise ValueError(f"there is no book {path}; {suggestion(setting, [*KINDS, *named])}")
    return kind


def is_a_file(name: str) -> bool:
    """Whether a name is that of a book of the user's own."""
    return not (name in KINDS or name in bundled_books() or _plies_of(name))


def random_book(plies: int, game: Game) -> str:
    """The name of a book of random openings of this length. Raises ValueError if nearly all such games are over."""
    if not any(_new_openings(game, [()], [plies], Random(0), set())):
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
    wanted = pairs + SPARE_FOR_TIE_BREAKS
    if book is None:
        most = MOST_RANDOM_OPENINGS if _plies_of(name) else RANDOM_OPENINGS_AT_ONCE
        return list(islice(_random_openings(game, seed, _plies_of(name)), min(wanted, most)))
    if len(book) <= pairs:
        return list(book)
    return [book[index] for index in islice(_shuffled(len(book), Random(seed)), wanted)]


class RunOpenings:
    """A run's openings by number: the stored ones, then any fresh ones, and then all of them again.

    The fresh ones follow from the seed, so they are not stored. None is a position that came before, up to symmetry.
    """

    def __init__(self, stored: Sequence[Opening], tournament: Tournament) -> None:
        self._openings = list(stored)
        self._fresh = _fresh_openings(stored, tournament)

    def __getitem__(self, number: int) -> Opening:
        self._openings += islice(self._fresh, max(number + 1 - len(self._openings), 0))
        return self._openings[number % len(self._openings)]


def _fresh_openings(stored: Sequence[Opening], tournament: Tournament) -> Iterator[Opening]:
    """The openings after the stored ones. A bundled book's lines are made shorter or longer, as mining is slow."""
    game, seed, name = tournament.rules, tournament.seed, tournament.openings
    if name == "random":
        seen: set[object] = {up_to_symmetry(game.start().after(opening)) for opening in stored}
        drawn = _random_openings(game, seed, None)
        yield from (opening for opening in drawn if up_to_symmetry(game.start().after(opening)) not in seen)
    elif is_bundled_book(name) and (book := read_book(name, game)):
        lines, random = Random(seed).sample([*book], len(book)), Random(seed)
        yield from filterfalse(set(stored).__contains__, lines)
        seen = {up_to_symmetry(game.start().after(opening)) for opening in (*stored, *lines)}
        varied = _new_openings(game, lines, CHANGES_OF_LENGTH, random, seen)
        yield from (opening for opening in varied if not winning_at_once(game.start().after(opening)))


def _shuffled(count: int, random: Random) -> Iterator[int]:
    """The order of `random.sample(range(count), count)`, at the cost of only as much of it as is used."""
    moved: dict[int, int] = {}
    for last in reversed(range(count)):
        place = random.randrange(last + 1)
        yield moved.get(place, place)
        moved[place] = moved.get(last, last)


def _plies_of(name: str) -> int | None:
    return int(found[1]) if (found := _RANDOM_PLIES.fullmatch(name)) else None


def _random_openings(game: Game, seed: int, plies: int | None) -> Iterator[Opening]:
    """Unless their length is chosen, they get longer as the positions run out, or shorter if the game ends sooner."""
    usual = game.random_plies
    lengths = [plies] if plies else [*range(usual, 3 * usual + 1), *range(usual - 1, 0, -1)]
    return _new_openings(game, [()], lengths, Random(seed), set())


def _new_openings(
    game: Game, lines: Sequence[Opening], changes: Iterable[int], random: Random, seen: set[object]
) -> Iterator[Opening]:
    """Takes plies off the `lines`, or adds random ones, for unfinished positions that are not yet `seen`.

    Each change of length is tried until it gives no new positions.
    """
    # Thousands of openings share their first plies.
    after, legal_moves = lru_cache(POSITIONS_REMEMBERED)(game.play), lru_cache(POSITIONS_REMEMBERED)(game.legal_moves)
    for change in changes:
        misses, in_turn = 0, cycle(lines)
        while misses < MISSES_TO_MOVE_ON:
            line = next(in_turn)
            moves = list(line[: max(len(line) + change, 1)])
            position = reduce(after, moves, game.start())
            while len(moves) < len(line) + change and not position.outcome:
                moves.append(random.choice(legal_moves(position)))
                position = after(position, moves[-1])
            if position.outcome or (key := up_to_symmetry(position)) in seen:
                misses += 1
            else:
                misses = 0
                seen.add(key)
                yield tuple(moves)
