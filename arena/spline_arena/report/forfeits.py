"""Who forfeited, and the reports that the page has room for."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass

from ..model.records import GameRecord
from ..store import RunReader, selections

REPORTS_OF_A_KIND = 3
MOST_REPORTS = 40


@dataclass(frozen=True)
class Forfeits:
    counts: dict[str, Counter[str]]
    """By engine, then by reason."""
    reported: list[GameRecord]

    @property
    def total(self) -> int:
        return sum(reasons.total() for reasons in self.counts.values())


def find_forfeits(run: RunReader, only: Container[str] | None = None) -> Forfeits:
    """Count the forfeits, and choose some to report. Each engine and reason gets one report before any gets two."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    candidates = []
    for game_id, engine, reason in selections.forfeits(run):
        if only is not None and engine not in only:
            continue
        counts[engine][reason] += 1
        if counts[engine][reason] <= REPORTS_OF_A_KIND:
            candidates.append((counts[engine][reason], game_id))
    ids = [game_id for _, game_id in sorted(candidates)[:MOST_REPORTS]]
    return Forfeits(dict(counts), [game for game in run.games_with(sorted(ids)) if game.fault])
