"""The formats whose pairings are known from the start."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from ..model.records import Match
from .base import Format


class RoundRobin(Format):
    def rounds(self) -> Iterator[Sequence[Match]]:
        yield [self._match(1, first, second) for first, second in combinations(self.tournament.names, 2)]

    def planned_games(self) -> int:
        return comb(len(self.tournament.engines), 2) * self.tournament.games


class Gauntlet(Format):
    def rounds(self) -> Iterator[Sequence[Match]]:
        challenger, *others = self.tournament.names
        yield [self._match(1, challenger, other) for other in others]

    def planned_games(self) -> int:
        return (len(self.tournament.engines) - 1) * self.tournament.games
