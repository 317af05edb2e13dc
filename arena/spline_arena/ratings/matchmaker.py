"""Chooses who plays next in a field that changes, by what the games would teach."""

from collections import Counter
from collections.abc import Collection, Mapping
from random import Random
from typing import NamedTuple

from .converged import Fit
from .doubt import Doubt
from .evidence import PairKind
from .forecast import Forecast, gap_variances
from .libraries import Floats, Integers, np
from .lineup import Lineup
from .placement import INFORMATION_TO_PLACE, MOST_GAMES_TO_PLACE, is_unplaced
from .tally import Tally

DISTANT_SHARE = 0.1
WORTH_OF_USED_OPENINGS = 0.1
MOST_PAIRS_IN_A_MATCH = 4
GAIN_OF_A_MATCH = 0.2
"""A match is long enough to add about this share to what is known of its two engines' gap."""

Pairing = tuple[str, str]


class ChosenMatch(NamedTuple):
    first: str
    second: str
    pairs: int


class Matchmaker:
    """It starts from a whole fit, and drifts from one as it learns; so make a new one now and then.

    `planned` is the number of pairs that each pairing has been given, played or not.
    """

    def __init__(
        self, lineup: Lineup, active: Collection[str], counts: Tally, planned: Mapping[Pairing, int], book_size: int
    ) -> None:
        self._names, self._book_size = lineup.names, book_size
        self._number = number = {name: place for place, name in enumerate(lineup.names)}
        self._active = np.array([number[name] for name in lineup.names if name in active], dtype=np.int64)
        self._previous = {
            number[name]: number[previous] for name, previous in lineup.previous_versions(counts.players).items()
        }
        self._yardsticks = [number[name] for name in lineup.yardsticks(counts.players)]
        self._planned, self._duplicates = self._by_pairing(planned), self._by_pairing(counts.duplicates_by_pairing())
        self._games = np.array([counts.games_by_engine[name] for name in lineup.names], dtype=np.float64)
        self._forecast = Forecast(Fit(lineup.names, counts.evidence, lineup.founders))
        veterans = sorted((engine for engine in self._active if self._games[engine]), key=self._forecast.mean.item)
        for engine in self._active[self._games[self._active] == 0] if veterans else ():
            self._forecast.start_near(engine, self._previous.get(engine, veterans[len(veterans) // 2]))

    def newcomers(self) -> list[str]:
        """The active engines that are not yet placed."""
        return [self._names[engine] for engine in self._unplaced(self._forecast.own_information, self._games)]

    def games_to_place(self) -> int:
        """A guess at the games that the newcomers still need."""
        information, games = self._forecast.own_information, self._games
        engines = self._unplaced(information, games)
        needed = games[engines] * (INFORMATION_TO_PLACE / np.maximum(information[engines], 1e-9) - 1)
        return int(np.minimum(np.where(games[engines], needed, np.inf), MOST_GAMES_TO_PLACE - games[engines]).sum())

    def plan(self, choice: ChosenMatch) -> None:
        engines = [self._number[choice.first], self._number[choice.second]]
        self._planned[engines, engines[::-1]] += choice.pairs

    def learn(self, pair: PairKind) -> None:
        first, second = self._number[pair[0]], self._number[pair[1]]
        self._forecast.learn(first, second, pair[2:])
        self._games[[first, second]] += 2

    def choose(self, under_way: Counter[Pairing], chooser: Random, only_newcomers: bool) -> ChosenMatch | None:
        """`under_way` counts the games that are planned and not yet in; they are not chosen over again."""
        if len(self._active) < 2:
            return None
        coming = {(self._number[a], self._number[b]): games / 2 for (a, b), games in under_way.items()}
        covariance, information = self._forecast.after(coming)
        games = self._games.copy()
        for pairing, pairs in coming.items():
            games[list(pairing)] += 2 * pairs
        newcomers = self._unplaced(information, games)
        if only_newcomers and not len(newcomers):
            return None
        versions = [(engine, self._previous[engine]) for engine in newcomers if engine in self._previous]
        doubt = Doubt(self._forecast, covariance, self._active, versions, self._yardsticks)
        if len(newcomers):
            candidates = [newcomers[games[newcomers].argmin()]]
        else:
            place = self._worth(doubt, *doubt.neighbours).argmax()
            candidates = [engines[place] for engines in doubt.neighbours]
        _, first, second = max(self._best_opponent(doubt, engine) for engine in candidates)
        pairs = self._pairs_for(covariance, first, second)
        if chooser.random() < DISTANT_SHARE:
            second = self._least_met(first, chooser)
        unused = self._book_size - int(self._planned[first, second]) % self._book_size
        return ChosenMatch(self._names[first], self._names[second], min(pairs, unused))

    def _unplaced(self, information: Floats, games: Floats) -> Integers:
        return self._active[is_unplaced(information, games)[self._active]]

    def _best_opponent(self, doubt: Doubt, engine: int) -> tuple[float, int, int]:
        others = self._active[self._active != engine]
        worth = self._worth(doubt, np.full_like(others, engine), others)
        return worth.max(), engine, others[worth.argmax()]

    def _worth(self, doubt: Doubt, firsts: Integers, seconds: Integers) -> Floats:
        """A pairing that has been through the book is worth less, and next to nothing if it only repeats itself."""
        again = WORTH_OF_USED_OPENINGS / (1 + self._duplicates[firsts, seconds])
        return doubt.removed_by(firsts, seconds) * np.where(self._planned[firsts, seconds] < self._book_size, 1, again)

    def _least_met(self, engine: int, chooser: Random) -> int:
        """However far away: the model cannot foresee an engine that beats its neighbours and loses to another."""
        others = self._active[self._active != engine]
        met = self._planned[engine, others]
        return int(chooser.choice(others[met == met.min()].tolist()))

    def _pairs_for(self, covariance: Floats, first: int, second: int) -> int:
        gap = np.array([first]), np.array([second])
        [gain_of_a_pair] = self._forecast.information(*gap) * gap_variances(covariance, *gap)
        return int(np.clip(GAIN_OF_A_MATCH / max(gain_of_a_pair, 1e-9), 1, MOST_PAIRS_IN_A_MATCH))

    def _by_pairing(self, counts: Mapping[Pairing, int]) -> Floats:
        matrix = np.zeros((len(self._names), len(self._names)))
        for (first, second), count in counts.items():
            matrix[self._number[first], self._number[second]] += count
        return matrix + matrix.T
