"""A field that changes, in which entries mostly meet others of about their own strength."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from random import Random
from time import monotonic
from typing import TYPE_CHECKING

from ..model.records import GameRecord, Match
from ..ratings.results import Pairing, Placement, pairing_of
from ..store import RunReader
from ..store.results import planned_pairs
from ..support.bundled import has_fresh_openings
from ..support.text import plural
from .base import Format

# Every run loads this module, and should not wait for the numpy that these bring.
if TYPE_CHECKING:
    from ..ratings.matchmaking import Matchmaker

FEWEST_GAMES_BETWEEN_FITS = 32
# A fit reads every game, and its cost grows with the square of the field too. So that fitting takes a steady share of
# the time, each new game pays for so many of each.
GAMES_READ_A_GAME, PAIRINGS_FITTED_A_GAME = 50, 1000


class LeagueFormat(Format):
    """A league's play: `games` more games or `seconds`, whichever ends first, or else until newcomers are placed.

    Whoever is active is read from the run for each match, so entries may arrive and retire at any time.
    """

    name = "league"
    title = "League"
    plans_ahead = True
    has_an_end = False

    def __init__(self, run: RunReader, games: int | None = None, seconds: float | None = None) -> None:
        super().__init__(run)
        self._games_left = games
        self._began, self._played = monotonic(), 0
        self._deadline = None if seconds is None else self._began + seconds
        self._until_placed = games is None and seconds is None
        self._stored: int | None = None
        self._active: set[str] = set()
        self._matchmaker: Matchmaker | None = None
        self._games_since_fit, self._games_between_fits = 0, 0.0
        self._under_way: Counter[Pairing] = Counter()
        self._planned: Counter[Pairing] = Counter()
        self._newcomers: set[str] = set()

    def next_matches(self) -> Sequence[Match]:
        matchmaker = self._current_matchmaker()
        under_way = self._under_way_among_active()
        room = sys.maxsize if self._games_left is None else self._games_left - under_way.total()
        if self.decided or room <= 0:
            return []
        # A pair starts at an odd id, also after an odd number of games was asked for.
        first_id = (self.run.last_planned_id() + 1) | 1
        choice = matchmaker.choose(under_way, Random(f"{self.tournament.seed} {first_id}"), self._until_placed)
        if choice is None:
            return []
        first, second, pairs = choice
        first_opening, pairs_left = self._next_openings(pairing_of(first, second), matchmaker)
        games = min(2 * pairs, 2 * pairs_left, room)
        self._planned[pairing_of(first, second)] += (games + 1) // 2
        self._under_way[pairing_of(first, second)] += games
        return [Match(1, first, second, first_id, games, first_opening)]

    def planned_games(self) -> int:
        if self._stored is None:
            self._stored = self.run.count()  # Too slow, in a large league, to do for every progress update.
        if bounds := [games for games in (self._games_left, self._games_in_the_time_left()) if games is not None]:
            return self._stored + max(min(bounds), 0)
        to_place = self._matchmaker.games_to_place() if self._matchmaker else 0
        return self._stored + max(to_place, self._under_way_among_active().total())

    def observe(self, games: Sequence[GameRecord]) -> None:
        self._played += len(games)
        if self._stored is not None:
            self._stored += len(games)
        if self._games_left is not None:
            self._games_left -= len(games)
        if self._matchmaker:
            self._games_since_fit += len(games)
            self._under_way -= Counter(pairing_of(game.white, game.black) for game in games)
            for game in games:
                self._matchmaker.learn(game)

    @property
    def decided(self) -> bool:
        out_of_time = self._deadline is not None and monotonic() >= self._deadline
        return out_of_time or (self._games_left is not None and self._games_left <= 0)

    def status(self) -> str:
        newcomers = self._matchmaker.newcomers() if self._matchmaker else []
        return f"{plural(len(newcomers), 'newcomer')} to place" if newcomers else ""

    def placements(self) -> list[Placement]:
        """Where each active entry stands that was a newcomer at any time in this play, best first."""
        from ..ratings.matchmaking import placements

        return placements(self.run, self._newcomers & self.run.state().active)

    def _next_openings(self, pairing: Pairing, matchmaker: Matchmaker) -> tuple[int, int]:
        """The number of a pairing's next opening, and how many may follow in order.

        Each pairing goes round the book from a place of its own, or an entry would meet everybody on the same few
        openings. Then it goes round again, or on to fresh openings if they would tell more.
        """
        planned, size = self._planned[pairing], self._book_size
        if planned >= size and (self.tournament.openings == "random" or matchmaker.repeat_themselves(*pairing)):
            return planned, sys.maxsize
        number = (Random(f"{self.tournament.seed} {pairing}").randrange(size) + planned) % size
        return number, size - max(number, planned % size)

    def _games_in_the_time_left(self) -> int | None:
        if self._deadline is None or not self._played:
            return None
        return int(self._played * (self._deadline - monotonic()) / (monotonic() - self._began))

    def _current_matchmaker(self) -> Matchmaker:
        from ..ratings.matchmaking import Matchmaker
        from ..ratings.tally import tally

        active = self.run.state().active
        if self._matchmaker is None:
            self._begin()
        elif active == self._active and not self._fit_is_due(self._matchmaker):
            return self._matchmaker
        counts, has_fresh = tally([self.run]), has_fresh_openings(self.tournament.openings)
        self._matchmaker = Matchmaker(counts, active, self._newcomers, avoid_repeats=not has_fresh)
        self._active, self._games_since_fit = active, 0
        cost = len(counts.games) / GAMES_READ_A_GAME + len(counts.engines) ** 2 / PAIRINGS_FITTED_A_GAME
        self._games_between_fits = max(cost, FEWEST_GAMES_BETWEEN_FITS)
        self._under_way = self._under_way_among_active()  # The others' games are dropped, even if they come back.
        self._newcomers.update(self._matchmaker.newcomers())
        return self._matchmaker

    def _begin(self) -> None:
        for first, second, pairs in planned_pairs(self.run):
            self._planned[pairing_of(first, second)] += pairs
        for match in self.run.unfinished_matches():
            self._under_way[pairing_of(match.first, match.second)] += sum(1 for _ in self.run.missing_ids(match))

    def _fit_is_due(self, matchmaker: Matchmaker) -> bool:
        """Whether to fit again. A play ends with a fit, so that the next one agrees that its newcomers are placed."""
        if self._until_placed and not matchmaker.newcomers() and not self._under_way_among_active():
            return self._games_since_fit > 0
        return self._games_since_fit >= self._games_between_fits

    def _under_way_among_active(self) -> Counter[Pairing]:
        return Counter({pairing: games for pairing, games in self._under_way.items() if self._active >= set(pairing)})

    @cached_property
    def _book_size(self) -> int:
        return self.run.count_openings()
