"""Some of a run's games, for figures that need whole games and so would be slow to take from all of a large run."""

from collections.abc import Iterator

from ..model.records import GameRecord
from .reader import RunReader

SPREAD_PAIRS = 750
LATEST_PAIRS = 250


def sample_of_games(run: RunReader) -> Iterator[GameRecord]:
    """Every game of a small run. Of a large one, pairs at even steps, and the latest so that no newcomer is missed."""
    if run.count() <= 2 * (SPREAD_PAIRS + LATEST_PAIRS):
        yield from run.games()
        return
    earlier_pairs = run.last_id() // 2 - LATEST_PAIRS
    for step in range(SPREAD_PAIRS):
        first_id = 2 * (step * earlier_pairs // SPREAD_PAIRS) + 1
        yield from filter(None, (run.game(first_id), run.game(first_id + 1)))
    yield from run.games(after=2 * earlier_pairs)
