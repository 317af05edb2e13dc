"""Some of a run's games, for figures that need whole games and so would be slow to take from all of a large run."""

from collections.abc import Iterator
from itertools import islice

from ..model.records import GameRecord
from .reader import RunReader

MOST_PAIRS, FEWEST_PAIRS = 1000, 100
MOST_MOVES = 50_000
GAMES_TO_JUDGE_LENGTH = 20


def sample_of_games(run: RunReader) -> Iterator[GameRecord]:
    """Every game of a small run. Of a large one, pairs at even steps, and the latest so that no newcomer is missed."""
    pairs = _affordable_pairs(run)
    if run.count() <= 2 * pairs:
        yield from run.games()
        return
    latest = pairs // 4
    spread, earlier = pairs - latest, run.last_id() // 2 - latest
    yield from run.games_with(2 * (step * earlier // spread) + game for step in range(spread) for game in (1, 2))
    yield from run.games(after=2 * earlier)


def _affordable_pairs(run: RunReader) -> int:
    lengths = [len(game.times_us) for game in islice(run.games(), GAMES_TO_JUDGE_LENGTH)]
    pairs = MOST_MOVES * len(lengths) // (2 * sum(lengths) or 1)
    return min(max(pairs, FEWEST_PAIRS), MOST_PAIRS)
