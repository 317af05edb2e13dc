"""What the ratings ask of a run. SQLite does the grouping, so memory does not grow with the number of games."""

from collections.abc import Iterator

from .reader import RunReader
from .rows import Row

_GROUPS = """
SELECT white, black, opening, (id - 1) % ? / ? AS stage, winner, reason, min(moves), max(moves), count(*)
FROM games WHERE id <= ? GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6
"""


def game_groups(run: RunReader, period: int, ids_per_stage: int, up_to: int) -> Iterator[Row]:
    """White, Black, opening, stage, winner and reason, in that order; the least and greatest moves; the count."""
    return run.query(_GROUPS, (period, ids_per_stage, up_to))


def results_in_order(run: RunReader, up_to: int) -> Iterator[Row]:
    """White, Black and the winner of each game."""
    return run.query("SELECT white, black, winner FROM games WHERE id <= ? ORDER BY id", (up_to,))
