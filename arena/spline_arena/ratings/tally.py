"""Counts stored games."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.tallies import game_groups

LAST_ID = 2**63 - 1

Row = tuple[Any, ...]
Evidence = Counter[tuple[str, str, int]]
"""Games by (the engine to move after the opening, its opponent, 1, 0 or -1 as the former won, drew or lost)."""

_START = itemgetter(0, 1, 2)


@dataclass
class Tally:
    games: Counter[tuple[str, str, str | None, str]] = field(default_factory=Counter)
    """Every game, by (white, black, winner, reason)."""
    evidence: Evidence = field(default_factory=Counter)

    @property
    def duplicates(self) -> int:
        return self.games.total() - self.evidence.total()

    def update(self, other: "Tally") -> None:
        self.games.update(other.games)
        self.evidence.update(other.evidence)


def tally(runs: Sequence[RunReader], up_to: int = LAST_ID) -> Tally:
    return _count([game_groups(run, 1, 1, up_to) for run in runs]).get(0, Tally())


def tally_stages(run: RunReader, period: int, ids_per_stage: int) -> list[Tally]:
    """What each stretch of ids adds to the tally of those before it. Ids that are `period` apart share a stretch."""
    stages = _count([game_groups(run, period, ids_per_stage, LAST_ID)])
    return [stages[number] for number in sorted(stages)]


def _count(sorted_rows: Iterable[Iterable[Row]]) -> dict[int, Tally]:
    stages: dict[int, Tally] = defaultdict(Tally)
    for (white, black, opening), group in groupby(heapq.merge(*sorted_rows, key=_START), _START):
        _count_start(stages, white, black, opening, group)
    return stages


def _count_start(stages: dict[int, Tally], white: str, black: str, opening: str, rows: Iterable[Row]) -> None:
    """Count one pairing's games from one opening and colours. Forfeits aside, they are one while all are alike."""
    mover, other, side = (black, white, "black") if len(opening.split()) % 2 else (white, black, "white")
    first = first_outcome = None
    held_back, varied = 0, False
    for _, _, _, stage, winner, reason, least_moves, greatest_moves, count in rows:
        counts = stages[stage]
        counts.games[white, black, winner, reason] += count
        outcome = mover, other, 0 if winner is None else 1 if winner == side else -1
        if varied or reason in FORFEIT_REASONS:
            counts.evidence[outcome] += count
        elif least_moves != greatest_moves or first not in (None, (least_moves, winner)):
            varied = True
            counts.evidence[outcome] += count
            if first_outcome:
                counts.evidence[first_outcome] += held_back
        elif first is None:
            first, first_outcome, held_back = (least_moves, winner), outcome, count - 1
            counts.evidence[outcome] += 1
        else:
            held_back += count
