"""Counts stored games by the pair, and weighs the pairs of engines that played an opening more than once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, cast

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.reader import LAST_ID
from ..store.tallies import PairGroup, has_one_opening, pairs_in_order, pairs_of_replayed_pairings, totals
from .evidence import DRAWN, RESULT_OF_WINNER, UNPLAYED, WON, Evidence, PairKind
from .openings import NOT_COMPARED, Moves, PairsByOpening, weigh_together
from .pair_statistics import PAIR_SCORES, HeadToHead, head_to_head
from .results import Pairing, pairing_of


class Tally:
    """A run's results. `groups` count every pair, and `replayed` has the pairings that played an opening again."""

    def __init__(
        self, groups: Iterable[tuple[PairGroup, int]], replayed: Mapping[Pairing, PairsByOpening], one_opening: bool
    ) -> None:
        self._groups = list(groups)
        self.replayed = replayed
        self.one_opening = one_opening

    @cached_property
    def games(self) -> Counter[tuple[str, str, str | None, str]]:
        """Every game, by (white, black, winner, reason)."""
        games: dict[tuple[str, str, str | None, str], int] = {}
        for (white, black, _, winner, reason, return_winner, return_reason), count in self._groups:
            game = white, black, winner, reason
            games[game] = games.get(game, 0) + count
            if return_reason:
                game = black, white, return_winner, return_reason
                games[game] = games.get(game, 0) + count
        return Counter(games)

    @cached_property
    def evidence(self) -> Evidence:
        """The effective number of pairs of each kind."""
        evidence: dict[PairKind, float] = {}
        for group, count in self._groups:
            kind = _kind_of(group)
            evidence[kind] = evidence.get(kind, 0) + count
        for weights in weigh_together(self.replayed.values()):
            evidence.update(cast(Evidence, weights))
        return evidence

    @cached_property
    def games_by_engine(self) -> Counter[str]:
        games: dict[str, int] = defaultdict(int)
        for (white, black, _, _, _, _, return_reason), pairs in self._groups:
            count = 2 * pairs if return_reason else pairs
            games[white] += count
            games[black] += count
        return Counter(games)

    @property
    def players(self) -> Set[str]:
        return self.games_by_engine.keys()

    @property
    def duplicates(self) -> int:
        return sum(pairs.duplicates for pairs in self.replayed.values())

    def head_to_head(self, first: str, second: str) -> HeadToHead | None:
        """The result of these two engines' whole pairs, if they have any."""

        def by_score(kinds: Evidence) -> list[float]:
            counts = [0.0] * len(PAIR_SCORES)
            for kind, count in kinds.items():
                if {*kind[:2]} == {first, second} and kind[-1] != UNPLAYED:
                    counts[_half_points(kind, first)] += count
            return counts

        weights, replayed = by_score(self.evidence), self.replayed.get(pairing_of(first, second))
        counts = by_score(cast(Evidence, replayed.without_repeats())) if replayed else weights
        return head_to_head(first, second, [round(count) for count in counts], weights)


def tally(runs: Sequence[RunReader], up_to: int = LAST_ID) -> Tally:
    scan = Scan()
    if len(runs) == 1 and up_to == LAST_ID and runs[0].keeps_totals:
        scan.add(pairs_of_replayed_pairings(runs[0]))
        return Tally(totals(runs[0]), scan.replayed, has_one_opening(runs[0]))
    scan.add(chain.from_iterable(pairs_in_order(run, up_to) for run in runs))
    return scan.tally()


def tally_stages(run: RunReader, period: int, ids_per_stage: int) -> Iterator[Tally]:
    """The tally so far after each stretch of ids, which holds until the next. Ids `period` apart share a stretch."""
    scan = Scan()
    for _, pairs in groupby(pairs_in_order(run, LAST_ID, period, ids_per_stage), itemgetter(0)):
        scan.add(pairs)
        yield scan.tally()


def _kind_of(group: PairGroup) -> PairKind:
    white, black, mover, winner, _, return_winner, return_reason = group
    return white, black, mover, RESULT_OF_WINNER[winner], RESULT_OF_WINNER[return_winner] if return_reason else UNPLAYED


def _half_points(kind: PairKind, engine: str) -> int:
    """What this engine took from a pair. A missing game is taken for a draw."""
    white, _, _, result, return_result = kind
    half_points = result + WON - (DRAWN if return_result == UNPLAYED else return_result)
    return half_points if engine == white else 2 * WON - half_points


class Scan:
    """A pass over the rows of `pairs_in_order`. A pairing's pairs are only put by until it replays an opening."""

    def __init__(self) -> None:
        self.replayed: dict[Pairing, PairsByOpening] = {}
        self._put_by: dict[Pairing, dict[int, tuple[int, Moves, PairKind]]] = defaultdict(dict)
        self._groups: dict[PairGroup, int] = defaultdict(int)
        self._meanings: dict[PairGroup, tuple[Pairing, PairKind, int]] = {}
        self._openings: set[int] = set()

    def add(self, rows: Iterable[tuple[Any, ...]]) -> None:
        for _, white, black, opening, mover, moves, winner, reason, return_moves, return_winner, return_reason in rows:
            group = white, black, mover, winner, reason, return_winner, return_reason
            self._groups[group] += 1
            if not (meaning := self._meanings.get(group)):
                pairing, kind = pairing_of(white, black), _kind_of(group)
                meaning = self._meanings[group] = pairing, kind, _half_points(kind, pairing[0])
            pairing, kind, half_points = meaning
            hashes = NOT_COMPARED
            if reason not in FORFEIT_REASONS and return_reason not in FORFEIT_REASONS:
                hashes = hash(moves), hash(return_moves) if return_reason else None
            self._add(pairing, hash(opening), (half_points, hashes if white < black else hashes[::-1], kind))

    def tally(self) -> Tally:
        return Tally(self._groups.items(), self.replayed, one_opening=len(self._openings) == 1)

    def _add(self, pairing: Pairing, opening: int, pair: tuple[int, Moves, PairKind]) -> None:
        self._openings.add(opening)
        if pairing not in self.replayed:
            if opening not in self._put_by[pairing]:
                self._put_by[pairing][opening] = pair
                return
            self.replayed[pairing] = PairsByOpening()
            for earlier_opening, earlier in self._put_by.pop(pairing).items():
                self.replayed[pairing].add(earlier_opening, *earlier)
        self.replayed[pairing].add(opening, *pair)
