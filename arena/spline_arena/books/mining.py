"""Finds openings on which a better engine gets a better result. No clock is read, so a seed gives one book."""

from collections.abc import Generator, Iterator
from itertools import count, cycle, islice, repeat, tee
from random import Random

from spline_rules import Game

from ..model.events import Advanced, Listener, Warned, ignore
from ..model.records import Opening
from ..model.variation import Variation, up_to_symmetry
from .candidates import LostGames
from .players import Players
from .recipes import Duel, Recipe, Trap

_Draws = Iterator[tuple[Variation | None, Random]]


def mine(
    game: Game, recipe: Recipe, wanted: int, seed: int, listener: Listener = ignore
) -> Generator[Opening, None, None]:
    """So many openings that differ up to symmetry, or fewer if every test runs dry."""
    with Players(game, listener) as players:
        yield from _Miner(players, recipe, seed, listener).openings(wanted)


class _Miner:
    def __init__(self, players: Players, recipe: Recipe, seed: int, listener: Listener) -> None:
        self._players = players
        self._recipe = recipe
        self._seed = seed
        self._listener = listener
        self._found: set[object] = set()

    def openings(self, wanted: int) -> Iterator[Opening]:
        tests = self._recipe.tests
        draws = self._draws(wanted)
        # A lost game costs more than a test, so each test is shown all of them.
        streams = tee(draws, len(set(tests))) if isinstance(self._recipe.candidates, LostGames) else repeat(draws)
        fertile = dict(zip(dict.fromkeys(tests), streams, strict=False))
        in_turn = cycle(tests)
        while fertile and len(self._found) < wanted:
            if (test := next(in_turn)) in fertile and (opening := self._first_to_pass(test, fertile[test])):
                yield opening
            else:
                fertile.pop(test, None)
        if 0 < len(fertile) < len(set(tests)):
            self._listener(Warned("some searchers could not be caught out again, so the book leans on the others"))

    def _draws(self, wanted: int) -> _Draws:
        for tried in count(1):
            self._listener(Advanced(f"openings, from {tried:,} tried", len(self._found), wanted))
            random = Random(f"{self._seed} {tried}")
            yield self._recipe.candidates.draw(self._players, random), random

    def _first_to_pass(self, test: Trap | Duel, draws: _Draws) -> Opening | None:
        for variation, random in islice(draws, self._recipe.patience):
            if variation is None or (key := up_to_symmetry(variation.position)) in self._found:
                continue
            if test.passes(variation, self._players, random):
                self._found.add(key)
                return variation.moves
        return None
