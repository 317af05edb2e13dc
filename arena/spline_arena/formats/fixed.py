"""The formats whose pairings are known from the start."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

from ..model.records import Match
from ..ratings import Ratings
from ..ratings.notes import SURE
from .base import Format, new_match


class FixedPairings(Format):
    can_be_lengthened = True

    @abstractmethod
    def pairings(self) -> Iterable[tuple[str, str]]: ...

    def next_matches(self) -> Sequence[Match]:
        """A match for each pairing. In a lengthened run it is a further one, which goes on through the openings."""
        planned = self.run.last_planned_id() // self._pairing_count
        lacking = self.tournament.games - planned
        return self._numbered(new_match(1, *pair, lacking, planned // 2) for pair in self.pairings() if lacking > 0)

    def planned_games(self) -> int:
        return self._pairing_count * self.tournament.games

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        return any(1 - SURE < (standing.better_than_next or 0) < SURE for standing in ratings.standings)

    def history_period(self) -> int | None:
        first_match = next(self.run.matches(), None)
        was_lengthened = first_match and first_match.games < self.tournament.games
        return None if was_lengthened else self.tournament.games

    @cached_property
    def _pairing_count(self) -> int:
        return sum(1 for _ in self.pairings())


class RoundRobin(FixedPairings):
    name = "round-robin"
    title = "Round robin"

    def pairings(self) -> Iterable[tuple[str, str]]:
        return combinations(self.tournament.names, 2)


class Gauntlet(FixedPairings):
    name = "gauntlet"
    title = "Gauntlet"

    def pairings(self) -> Iterable[tuple[str, str]]:
        challenger, *others = self.tournament.names
        return [(challenger, other) for other in others]
