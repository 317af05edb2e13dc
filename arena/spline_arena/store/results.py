"""What the formats ask of a run."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.records import FORFEIT_REASONS
from .reader import LAST_ID, RunReader

_WHITE_HALF_POINTS = {"white": 2, None: 1, "black": 0}

_POINTS = """
SELECT round, white, black, total(CASE winner WHEN 'white' THEN 1 WHEN 'black' THEN 0 ELSE 0.5 END), count(*)
FROM games GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
_PAIRS = """
SELECT a.id, a.opening, a.moves, b.moves, a.winner, b.winner, a.reason, b.reason
FROM games a JOIN games b ON b.id = a.id + 1 WHERE a.id > ? AND a.id < ? AND a.id % 2 = 1 ORDER BY a.id
"""


class PlayedPair(NamedTuple):
    """Two games from one opening. `half_points`, from 0 to 4, are those of the engine that had White first."""

    first_id: int
    half_points: int
    opening: str
    moves: tuple[int | None, int | None]
    """A hash of each game's moves. Both are None if either game was forfeited, as a forfeit is never a mere repeat."""


def points_by_round(run: RunReader) -> Iterator[tuple[int, str, str, float, int]]:
    """The round, White, Black, White's points and the number of games."""
    return run.query(_POINTS)


def forfeited_colours(run: RunReader, up_to: int) -> Iterator[tuple[int, str, str]]:
    """The id of each forfeited game, the colour at fault and the reason."""
    loser = "CASE winner WHEN 'white' THEN 'black' ELSE 'white' END"
    forfeited = f"reason IN {FORFEIT_REASONS}"
    return run.query(f"SELECT id, {loser}, reason FROM games WHERE id <= ? AND {forfeited} ORDER BY id", (up_to,))


def played_pairs(run: RunReader, after: int = 0, up_to: int = LAST_ID) -> Iterator[PlayedPair]:
    """The colour-swapped pairs with both games stored, in schedule order, with ids above `after` and up to `up_to`."""
    for first_id, opening, moves, return_moves, winner, return_winner, *reasons in run.query(_PAIRS, (after, up_to)):
        half_points = _WHITE_HALF_POINTS[winner] + 2 - _WHITE_HALF_POINTS[return_winner]
        has_forfeit = any(reason in FORFEIT_REASONS for reason in reasons)
        hashes = (None, None) if has_forfeit else (hash(moves), hash(return_moves))
        yield PlayedPair(first_id, half_points, opening, hashes)
