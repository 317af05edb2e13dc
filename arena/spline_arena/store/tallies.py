"""What the ratings and a league's matchmaking ask of a run."""

from collections.abc import Iterator

from .reader import RunReader
from .rows import Row


def rated_games(run: RunReader, up_to: int) -> Iterator[Row]:
    """The games in schedule order. An engine's games against itself, as in a tuning, say nothing of its rating."""
    columns = "id, white, black, opening, moves, winner, reason"
    return run.query(f"SELECT {columns} FROM games WHERE id <= ? AND white != black ORDER BY id", (up_to,))


def planned_pairs(run: RunReader) -> Iterator[Row]:
    """Two engines, and the number of pairs in the matches in which the first had White first."""
    return run.query("SELECT first, second, sum((games + 1) / 2) FROM matches GROUP BY 1, 2")


def active_names(run: RunReader) -> set[str]:
    return {name for name, record in run.state().entries.items() if record.status == "active"}
