"""What the page asks of a run."""

from collections.abc import Iterator

from ..model.records import FORFEIT_REASONS
from .reader import RunReader

_FORFEITS = """
SELECT id, CASE winner WHEN 'white' THEN black ELSE white END, reason
FROM games WHERE reason IN (?, ?, ?) ORDER BY id
"""
# Multiples of the golden ratio: any first few pairs in this order are spread evenly over the schedule and, unlike
# every nth pair, do not keep step with the openings.
_SPREAD = "SELECT id FROM games ORDER BY (id + 1) / 2 * 2654435769 % 4294967296, id LIMIT ?"


def forfeits(run: RunReader) -> Iterator[tuple[int, str, str]]:
    """The id, the engine at fault and the reason of each forfeited game."""
    return run.query(_FORFEITS, FORFEIT_REASONS)


def spread_ids(run: RunReader, count: int) -> list[int]:
    """Ids of whole pairs, of which any first few are spread evenly over the run."""
    return [game_id for (game_id,) in run.query(_SPREAD, (count,))]
