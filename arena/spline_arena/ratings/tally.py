"""Counts stored games by the pair, and finds those that only repeat another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.reader import LAST_ID
from ..store.tallies import PairGroup, pairs_in_order, totals
from .evidence import RESULT_OF_WINNER, UNPLAYED, WON, Evidence
from .pair_statistics import PAIR_SCORES

_VARIED = None


class Tally:
    def __init__(self, groups: Iterable[tuple[PairGroup, int]]) -> None:
        self._groups = list(groups)

    @cached_property
    def games(self) -> Counter[tuple[str, str, str | None, str]]:
        """Every game, by (white, black, winner, reason)."""
        games: dict[tuple[str, str, str | None, str], int] = {}
        for (white, black, _, winner, reason, return_winner, return_reason, _, _), count in self._groups:
            game = white, black, winner, reason
            games[game] = games.get(game, 0) + count
            if return_reason:
                game = black, white, return_winner, return_reason
                games[game] = games.get(game, 0) + count
        return Counter(games)

    @cached_property
    def evidence(self) -> Evidence:
        evidence: dict[tuple[str, str, int, int, int], int] = {}
        for group, count in self._groups:
            white, black, mover, winner, _, return_winner, return_reason, repeats, return_repeats = group
            result = UNPLAYED if repeats else RESULT_OF_WINNER[winner]
            return_result = UNPLAYED if return_repeats or not return_reason else RESULT_OF_WINNER[return_winner]
            if result != UNPLAYED or return_result != UNPLAYED:
                kind = white, black, mover, result, return_result
                evidence[kind] = evidence.get(kind, 0) + count
        return Counter(evidence)

    @cached_property
    def games_by_engine(self) -> Counter[str]:
        games: dict[str, int] = defaultdict(int)
        for (white, black, _, _, _, _, return_reason, _, _), pairs in self._groups:
            count = 2 * pairs if return_reason else pairs
            games[white] += count
            games[black] += count
        return Counter(games)

    @property
    def players(self) -> Set[str]:
        return self.games_by_engine.keys()

    def duplicates_by_pairing(self) -> Counter[tuple[str, str]]:
        duplicates: Counter[tuple[str, str]] = Counter()
        for group, count in self._groups:
            if group[-2] or group[-1]:
                duplicates[group[:2]] += count * (group[-2] + group[-1])
        return duplicates

    def pair_counts(self, name: str) -> list[int]:
        """The whole pairs, less those that only repeat another, by the half points that this engine took."""
        counts = [0] * len(PAIR_SCORES)
        for (white, black, _, winner, _, return_winner, return_reason, *repeats), count in self._groups:
            if name in (white, black) and return_reason and not all(repeats):
                half_points = RESULT_OF_WINNER[winner] + WON - RESULT_OF_WINNER[return_winner]
                counts[half_points if name == white else 2 * WON - half_points] += count
        return counts


def tally(runs: Sequence[RunReader], up_to: int = LAST_ID) -> Tally:
    if len(runs) == 1 and up_to == LAST_ID and runs[0].keeps_totals:
        return Tally(totals(runs[0]))
    scan = _Scan()
    scan.add(chain.from_iterable(pairs_in_order(run, up_to) for run in runs))
    return scan.tally()


def tally_stages(run: RunReader, period: int, ids_per_stage: int) -> Iterator[Tally]:
    """The tally so far after each stretch of ids. Ids that are `period` apart share a stretch."""
    scan = _Scan()
    for _, pairs in groupby(pairs_in_order(run, LAST_ID, period, ids_per_stage), itemgetter(0)):
        scan.add(pairs)
        yield scan.tally()


class _Scan:
    """Forfeits aside, a pairing's games from one opening and colours are one game for as long as all are alike."""

    def __init__(self) -> None:
        self._moves_by_start: dict[int, int | None] = {}
        self._settled: Counter[PairGroup] = Counter()
        self._repeats_so_far: Counter[tuple[PairGroup, str]] = Counter()

    def add(self, pairs: Iterable[tuple[Any, ...]]) -> None:
        for _, white, black, opening, mover, moves, winner, reason, return_moves, return_winner, return_reason in pairs:
            repeats = self._repeats(white, black, opening, moves, reason)
            return_repeats = self._repeats(black, white, opening, return_moves, return_reason)
            group = white, black, mover, winner, reason, return_winner, return_reason, repeats, return_repeats
            if repeats or return_repeats:
                self._repeats_so_far[group, opening] += 1
            else:
                self._settled[group] += 1

    def tally(self) -> Tally:
        groups = self._settled.copy()
        for (group, opening), count in self._repeats_so_far.items():
            white, black = group[:2]
            repeats = group[-2] and self._moves_by_start[hash((white, black, opening))] is not _VARIED
            return_repeats = group[-1] and self._moves_by_start[hash((black, white, opening))] is not _VARIED
            groups[(*group[:-2], repeats, return_repeats)] += count
        return Tally(groups.items())

    def _repeats(self, white: str, black: str, opening: str, moves: str, reason: str | None) -> bool:
        if reason is None or reason in FORFEIT_REASONS:
            return False
        start, known = hash((white, black, opening)), self._moves_by_start
        if start not in known:
            known[start] = hash(moves)
        elif known[start] == hash(moves):
            return True
        else:
            known[start] = _VARIED
        return False
