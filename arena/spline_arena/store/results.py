"""The results of a run's games, as the formats and the ratings ask for them."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from spline_rules import Game, RulesError

from ..model.records import FORFEIT_REASONS
from ..model.variation import up_to_symmetry
from .reader import LAST_ID, RunReader
from .rows import Row

WHITE_HALF_POINTS = {"white": 2, None: 1, "black": 0}
OPENINGS_REMEMBERED = 32_768

_POINTS = """
SELECT round, white, black, total(CASE winner WHEN 'white' THEN 1 WHEN 'black' THEN 0 ELSE 0.5 END), count(*)
FROM games WHERE id <= ? GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
_PAIRS = """
SELECT a.id, a.white, a.black, a.opening, a.moves, b.moves, a.winner, b.winner, a.reason, b.reason
FROM games a JOIN games b ON b.id = a.id + 1 WHERE a.id > ? AND a.id < ? AND a.id % 2 = 1 ORDER BY a.id
"""


class PlayedPair(NamedTuple):
    """Two games from one opening. `half_points`, from 0 to 4, are those of the engine that had White first."""

    first_id: int
    half_points: int
    opening: Hashable
    """The position, up to symmetry."""
    moves: tuple[int, int]
    """A hash of each game's moves after the opening. A forfeit is never a mere repeat, so it has its id instead."""
    start: str
    """The moves that led to the opening."""
    engines: tuple[str, str]
    """White and Black of the first game."""
    forfeited_by: tuple[str, ...] = ()

    @property
    def has_the_same_moves(self) -> bool:
        return self.moves[0] == self.moves[1]

    def seen_by(self, engine: str) -> "PlayedPair":
        """The pair as if this engine had had White first."""
        if engine == self.engines[0]:
            return self
        return self._replace(half_points=4 - self.half_points, moves=self.moves[::-1], engines=self.engines[::-1])


def rated_games(run: RunReader, up_to: int) -> Iterator[Row]:
    """The games in schedule order. An engine's games against itself, as in a tuning, say nothing of its rating."""
    columns = "id, white, black, opening, moves, winner, reason"
    return run.query(f"SELECT {columns} FROM games WHERE id <= ? AND white != black ORDER BY id", (up_to,))


def planned_pairs(run: RunReader) -> Iterator[Row]:
    """Two engines, and the number of pairs in the matches in which the first had White first."""
    return run.query("SELECT first, second, sum((games + 1) / 2) FROM matches GROUP BY 1, 2")


def points_by_round(run: RunReader, up_to: int) -> Iterator[tuple[int, str, str, float, int]]:
    """The round, White, Black, White's points and the number of games."""
    return run.query(_POINTS, (up_to,))


def forfeits(run: RunReader, up_to: int = LAST_ID) -> Iterator[tuple[int, str, str, str]]:
    """The id, the engine at fault, the reason and the winning colour of each forfeited game."""
    columns = "id, CASE winner WHEN 'white' THEN black ELSE white END, reason, winner"
    return run.query(f"SELECT {columns} FROM games WHERE id <= ? AND reason IN {FORFEIT_REASONS} ORDER BY id", (up_to,))


def played_pairs(run: RunReader, after: int = 0, up_to: int = LAST_ID) -> Iterator[PlayedPair]:
    """The colour-swapped pairs with both games stored, in schedule order, with ids above `after` and up to `up_to`."""
    opening_of = opening_finder(run)
    for row in run.query(_PAIRS, (after, up_to)):
        first_id, white, black, start, moves, return_moves, winner, return_winner, reason, return_reason = row
        half_points = WHITE_HALF_POINTS[winner] + 2 - WHITE_HALF_POINTS[return_winner]
        hashes = (
            first_id if reason in FORFEIT_REASONS else hash(moves),
            first_id + 1 if return_reason in FORFEIT_REASONS else hash(return_moves),
        )
        forfeited_by: tuple[str, ...] = ()
        if reason in FORFEIT_REASONS:
            forfeited_by += (black if winner == "white" else white,)
        if return_reason in FORFEIT_REASONS:
            forfeited_by += (white if return_winner == "white" else black,)
        yield PlayedPair(first_id, half_points, opening_of(start), hashes, start, (white, black), forfeited_by)


def opening_finder(run: RunReader) -> Callable[[str], Hashable]:
    """A function from an opening's moves to its position. Without a plug-in's rules, the moves must stand for it."""
    try:
        return partial(_position_after, run.tournament.rules)
    except RulesError:
        return str


@lru_cache(OPENINGS_REMEMBERED)
def _position_after(game: Game, moves: str) -> Hashable:
    return up_to_symmetry(game.start().after(moves.split()))
