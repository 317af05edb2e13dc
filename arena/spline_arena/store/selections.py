"""The games that a page or a list picks out of a run."""

from collections.abc import Collection, Iterator
from heapq import merge
from typing import NamedTuple

from ..model.grades import GameGrade
from ..model.records import FORFEIT_REASONS, GameRecord
from .reader import LAST_ID, RunReader

# The game's grade lists an error of this kind by the engine, or by either if none is named. White has the odd plies.
_ERRED = """EXISTS (
    SELECT 1 FROM grades, json_each(grade, '$.{}') WHERE game = games.id
    AND ? IN ('', CASE json_extract(value, '$.ply') % 2 WHEN 1 THEN white ELSE black END))"""
RESULT_CONDITIONS = {
    "": "1",
    "won": "CASE winner WHEN 'white' THEN white WHEN 'black' THEN black END = ?",
    "lost": "CASE winner WHEN 'white' THEN black WHEN 'black' THEN white END = ?",
    "white": "winner = 'white'",
    "black": "winner = 'black'",
    "draw": "winner IS NULL",
    "forfeit": f"reason IN {FORFEIT_REASONS}",
    "mistake": _ERRED.format("mistakes"),
    "blunder": _ERRED.format("blunders"),
}

# Multiples of the golden ratio: any first few pairs in this order are spread evenly over the schedule and, unlike
# every nth pair, do not keep step with the openings.
_SPREAD = "SELECT id FROM games ORDER BY (id + 1) / 2 * 2654435769 % 4294967296, id LIMIT ?"


def all_ids(run: RunReader) -> set[int]:
    """The id of every game, voided or not."""
    return set(run.column("SELECT id FROM games UNION ALL SELECT id FROM voided"))


def spread_ids(run: RunReader, count: int) -> list[int]:
    """Ids of whole pairs, of which any first few are spread evenly over the run."""
    return run.column(_SPREAD, count)


class GameFilter(NamedTuple):
    """Games of `engine` against `opponent`, where an empty name means anyone. `result` is in RESULT_CONDITIONS."""

    engine: str = ""
    opponent: str = ""
    result: str = ""


def matching_games(run: RunReader, wanted: GameFilter, with_voided: bool = False) -> Iterator[GameRecord]:
    """The games that pass the filter, in schedule order and one at a time."""
    condition, values = _condition(wanted)
    rated = run.games()
    if any(wanted):
        rated = run.games_with(run.column(f"SELECT id FROM games WHERE {condition} ORDER BY id", *values))
    void = set(run.column(f"SELECT id FROM voided WHERE {condition}", *values) if with_voided else ())
    return merge(rated, (game for game in run.voided_games() if game.id in void), key=lambda game: game.id)


def count_matching(run: RunReader, wanted: GameFilter, before: int = LAST_ID) -> int:
    """How many games pass the filter and have an id below `before`."""
    if not any(wanted) and before == LAST_ID:
        return run.count()
    condition, values = _condition(wanted)
    return run.number(f"SELECT count(*) FROM games WHERE id < ? AND {condition}", before, *values)


def matching_ids(run: RunReader, wanted: GameFilter, offset: int, limit: int) -> list[int]:
    condition, values = _condition(wanted)
    return run.column(f"SELECT id FROM games WHERE {condition} ORDER BY id LIMIT ? OFFSET ?", *values, limit, offset)


def _condition(wanted: GameFilter) -> tuple[str, list[str]]:
    engine, opponent, result = wanted
    players, values = "1", []
    if engine and opponent:
        players, values = "(white = ? AND black = ? OR white = ? AND black = ?)", [engine, opponent, opponent, engine]
    elif engine or opponent:
        players, values = "? IN (white, black)", [engine or opponent]
    return f"{players} AND {RESULT_CONDITIONS[result]}", values + [engine] * RESULT_CONDITIONS[result].count("?")


def latest_ids(run: RunReader, count: int) -> list[int]:
    """The games that ended last, newest first."""
    return run.column("SELECT id FROM games ORDER BY ended DESC, id DESC LIMIT ?", count)


def latest_ids_of(run: RunReader, engines: Collection[str], count: int) -> list[int]:
    marks = ", ".join("?" * len(engines))
    sql = f"SELECT id FROM games WHERE white IN ({marks}) OR black IN ({marks}) ORDER BY id DESC LIMIT ?"
    return run.column(sql, *engines, *engines, count)


def ungraded_ids(run: RunReader, count: int) -> list[int]:
    """The latest games that have no grade."""
    return run.column("SELECT id FROM games WHERE id NOT IN (SELECT game FROM grades) ORDER BY id DESC LIMIT ?", count)


def graded_ids(run: RunReader) -> list[int]:
    return run.column("SELECT game FROM grades")


def grades_of(run: RunReader, ids: Collection[int]) -> dict[int, GameGrade]:
    return {grade.id: grade for grade in map(run.grade, ids) if grade}
