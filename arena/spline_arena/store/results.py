"""What the formats ask of a run."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.records import FORFEIT_REASONS
from .reader import RunReader

_WHITE_HALF_POINTS = {"white": 2, None: 1, "black": 0}

_POINTS = """
SELECT round, white, black, total(CASE winner WHEN 'white' THEN 1 WHEN 'black' THEN 0 ELSE 0.5 END), count(*)
FROM games GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
_PAIRS = """
SELECT a.id, a.opening, a.moves, b.moves, a.winner, b.winner, a.reason, b.reason
FROM games a JOIN games b ON b.id = a.id + 1 WHERE a.id > ? AND a.id % 2 = 1 ORDER BY a.id
"""


class PlayedPair(NamedTuple):
    """`half_points` are those of the engine that had White first. The opening and the moves are only for comparing."""

    first_id: int
    half_points: int
    opening: str
    moves: tuple[str, str]
    has_forfeit: bool


def points_by_round(run: RunReader) -> Iterator[tuple[int, str, str, float, int]]:
    """The round, White, Black, White's points and the number of games."""
    return run.query(_POINTS)


def forfeited_colours(run: RunReader, up_to: int) -> Iterator[tuple[int, str, str]]:
    """The id of each forfeited game, the colour at fault and the reason."""
    loser = "CASE winner WHEN 'white' THEN 'black' ELSE 'white' END"
    forfeited = f"reason IN {FORFEIT_REASONS}"
    return run.query(f"SELECT id, {loser}, reason FROM games WHERE id <= ? AND {forfeited} ORDER BY id", (up_to,))


def played_pairs(run: RunReader, after: int = 0) -> Iterator[PlayedPair]:
    """The colour-swapped pairs of which both games are stored, in schedule order."""
    for first_id, opening, moves, return_moves, winner, return_winner, reason, return_reason in run.query(
        _PAIRS, (after,)
    ):
        half_points = _WHITE_HALF_POINTS[winner] + 2 - _WHITE_HALF_POINTS[return_winner]
        has_forfeit = reason in FORFEIT_REASONS or return_reason in FORFEIT_REASONS
        yield PlayedPair(first_id, half_points, opening, (moves, return_moves), has_forfeit)
