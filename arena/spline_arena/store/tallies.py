"""What the ratings ask of a run: its games by the colour-swapped pair, one at a time or as running totals.

An engine's games against itself, as in a tuning, say nothing of its rating and are left out.

Only a run that is rated again and again as it grows keeps totals, as they add to the cost of storing each game.
"""

from collections.abc import Iterator

from ..model.records import FORFEIT_REASONS
from .editor import RunEditor
from .reader import LAST_ID, RunReader
from .rows import Row

PairGroup = tuple[str, str, int, str | None, str, str | None, str | None]
"""White and Black of the first game; who moves after the opening (White 0, Black 1); the first game's winner and
reason; and the return game's, both None if it is missing."""

# In all of these, `a` is a pair's first game, or its only one, and `b` is the return game.
_MOVER = "(length(a.opening) - length(replace(a.opening, ' ', '')) + (a.opening != '')) % 2"
_PARTNERS = "b.id = a.id + a.id % 2 * 2 - 1 AND (b.white, b.black, b.opening) = (a.black, a.white, a.opening)"
_EACH_PAIR_ONCE = "(a.id % 2 OR b.id IS NULL)"

_PAIRS = f"""
SELECT (a.id - 1) % ? / ? AS stage, a.white, a.black, a.opening, {_MOVER},
    a.moves, a.winner, a.reason, b.moves, b.winner, b.reason
FROM games a LEFT JOIN games b ON {_PARTNERS} AND b.id <= ?
WHERE a.id <= ? AND a.white != a.black AND {_EACH_PAIR_ONCE}
"""

_GROUP = "white, black, mover, winner, reason, return_winner, return_reason"
_START = "white, black, opening"
_OF_THIS_START = f"({_START}) = (NEW.white, NEW.black, NEW.opening)"
_KEEP_TOTALS = [
    # Whole pairs. A key cannot hold NULL, so the winner of a draw is ''.
    f"CREATE TABLE pair_totals ({_GROUP}, pairs, PRIMARY KEY ({_GROUP})) WITHOUT ROWID",
    "CREATE TABLE unpaired (id INTEGER PRIMARY KEY)",
    f"""
    CREATE TRIGGER count_pair AFTER INSERT ON games BEGIN
        INSERT INTO pair_totals
            SELECT a.white, a.black, {_MOVER}, coalesce(a.winner, ''), a.reason, coalesce(b.winner, ''), b.reason, 1
            FROM games a JOIN games b ON {_PARTNERS} WHERE a.id = NEW.id - 1 + NEW.id % 2
            ON CONFLICT ({_GROUP}) DO UPDATE SET pairs = pairs + 1;
        INSERT INTO unpaired SELECT a.id FROM games a LEFT JOIN games b ON {_PARTNERS}
            WHERE a.id = NEW.id AND b.id IS NULL;
        DELETE FROM unpaired WHERE id = (SELECT b.id FROM games a JOIN games b ON {_PARTNERS} WHERE a.id = NEW.id);
    END
    """,
    # While a start's games are all alike, `first_id` is the lowest of their ids and the others are in `repeats`.
    # Once they differ it is NULL. So between them, the two tables show which starts were played again.
    f"CREATE TABLE starts ({_START}, first_id, PRIMARY KEY ({_START})) WITHOUT ROWID",
    f"CREATE TABLE repeats ({_START}, id, PRIMARY KEY ({_START}, id)) WITHOUT ROWID",
    f"""
    CREATE TRIGGER find_repeats AFTER INSERT ON games WHEN NEW.reason NOT IN {FORFEIT_REASONS} BEGIN
        UPDATE starts SET first_id = NULL
            WHERE {_OF_THIS_START} AND NEW.moves != (SELECT moves FROM games WHERE id = first_id);
        DELETE FROM repeats WHERE (SELECT first_id FROM starts WHERE {_OF_THIS_START}) IS NULL AND {_OF_THIS_START};
        INSERT INTO repeats SELECT {_START}, max(first_id, NEW.id) FROM starts WHERE {_OF_THIS_START} AND first_id;
        INSERT INTO starts VALUES (NEW.white, NEW.black, NEW.opening, NEW.id)
            ON CONFLICT ({_START}) DO UPDATE SET first_id = min(first_id, NEW.id);
    END
    """,
]

_TOTALS = f"""
SELECT white, black, mover, nullif(winner, ''), reason, nullif(return_winner, ''), return_reason, pairs FROM pair_totals
UNION ALL SELECT a.white, a.black, {_MOVER}, a.winner, a.reason, NULL, NULL, 1 FROM games a WHERE id IN unpaired
"""
_REPLAYED = "SELECT white, black FROM starts WHERE first_id IS NULL UNION ALL SELECT white, black FROM repeats"
_OF_REPLAYED_PAIRINGS = f"""
WITH one_way AS ({_REPLAYED}), replayed AS (SELECT * FROM one_way UNION SELECT black, white FROM one_way)
{_PAIRS} AND (a.white, a.black) IN replayed ORDER BY a.id
"""


def results_in_order(run: RunReader, up_to: int) -> Iterator[Row]:
    """White, Black and the winner of each game."""
    return run.query("SELECT white, black, winner FROM games WHERE id <= ? AND white != black ORDER BY id", (up_to,))


def pairs_in_order(run: RunReader, up_to: int, period: int = 1, ids_per_stage: int = 1) -> Iterator[Row]:
    """By stage and id: the stage, White, Black, opening and mover, then the moves, winner and reason of each game."""
    order = "ORDER BY a.id" if period == 1 else "ORDER BY stage, a.id"
    return run.query(f"{_PAIRS} {order}", (period, ids_per_stage, up_to, up_to))


def planned_pairs(run: RunReader) -> Iterator[Row]:
    """Two engines, and the number of pairs in the matches in which the first had White first."""
    return run.query("SELECT first, second, sum((games + 1) / 2) FROM matches GROUP BY 1, 2")


def active_names(run: RunReader) -> set[str]:
    return {name for name, record in run.state().entries.items() if record.status == "active"}


def keep_totals(run: RunEditor) -> None:
    """Have a run count its games as they are stored. One that already has games goes on as it began."""
    with run.transaction() as connection:
        if not run.keeps_totals and not run.last_id():
            for statement in _KEEP_TOTALS:
                connection.execute(statement)


def recount_after_voiding(run: RunEditor) -> None:
    """The totals only add, so those of each two engines with a voided game are made again from their other games."""
    if not run.keeps_totals:
        return
    affected = "(white, black) IN (SELECT white, black FROM voided UNION SELECT black, white FROM voided)"
    with run.transaction() as connection:
        connection.execute(f"CREATE TEMP TABLE recounted AS SELECT * FROM games WHERE {affected}")
        connection.execute("DELETE FROM unpaired WHERE id IN (SELECT id FROM recounted UNION SELECT id FROM voided)")
        for table in ("games", "pair_totals", "starts", "repeats"):
            connection.execute(f"DELETE FROM {table} WHERE {affected}")
        connection.execute("INSERT INTO games SELECT * FROM recounted ORDER BY id")
        connection.execute("DROP TABLE recounted")


def totals(run: RunReader) -> Iterator[tuple[PairGroup, int]]:
    """The number of pairs in each group, of a run that keeps totals. A group may come more than once."""
    return ((row[:-1], row[-1]) for row in run.query(_TOTALS))


def pairs_of_replayed_pairings(run: RunReader) -> Iterator[Row]:
    """The rows of `pairs_in_order` for engines that played each other twice from some start. The run keeps totals."""
    [(any_replayed,)] = run.query(f"SELECT EXISTS ({_REPLAYED})")
    return run.query(_OF_REPLAYED_PAIRINGS, (1, 1, LAST_ID, LAST_ID)) if any_replayed else iter(())


def has_one_opening(run: RunReader) -> bool:
    """Whether there are games, and all of them began from the same opening."""
    [(openings,)] = run.query("SELECT count(*) FROM (SELECT DISTINCT opening FROM games LIMIT 2)")
    return bool(openings == 1)
