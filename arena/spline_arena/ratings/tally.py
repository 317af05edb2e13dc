"""Counts stored games. SQLite does the grouping, so memory does not grow with the number of games."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..records import FORFEIT_REASONS
from ..store import Run

LAST_ID = 2**63 - 1

Evidence = Counter[tuple[str, str, int]]
"""Games by (the engine to move after the opening, its opponent, 1, 0 or -1 as the former won, drew or lost)."""

_GROUPS = """
SELECT white, black, opening, (id - 1) / ? AS stage, winner, reason, min(moves), max(moves), count(*)
FROM games WHERE id <= ? GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6
"""
_START = itemgetter(0, 1, 2)
_START_AND_STAGE = itemgetter(0, 1, 2, 3)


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


def tally(runs: Sequence[Run], up_to: int = LAST_ID) -> Tally:
    return tally_stages(runs, LAST_ID, up_to).get(0, Tally())


def tally_stages(runs: Sequence[Run], ids_per_stage: int, up_to: int = LAST_ID) -> dict[int, Tally]:
    """What each stretch of ids adds to the tally of those before it."""
    stages: dict[int, Tally] = defaultdict(Tally)
    rows = heapq.merge(*(run.query(_GROUPS, (ids_per_stage, up_to)) for run in runs), key=_START_AND_STAGE)
    for start, group in groupby(rows, _START):
        _count_start(stages, *start, group)
    return stages


def _count_start(
    stages: dict[int, Tally], white: str, black: str, opening: str, rows: Iterable[tuple[Any, ...]]
) -> None:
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
