"""One match, which ends as soon as it is clear whether the first engine is stronger than the second."""

from collections.abc import Iterator, Sequence

from ..model.records import FORFEIT_REASONS, GameRecord, Match
from ..store import RunReader
from .base import Format
from .stopping_rule import SequentialTest

_PAIRS = """
SELECT a.id, a.opening, a.moves, b.moves, a.winner, b.winner, a.reason, b.reason
FROM games a JOIN games b ON b.id = a.id + 1 WHERE a.id > ? AND a.id % 2 = 1 ORDER BY a.id
"""
_WHITE_HALF_POINTS = {"white": 2, None: 1, "black": 0}


class Sprt(Format):
    """`test` is the state after every stored pair up to the first gap in the schedule, or up to the verdict."""

    def __init__(self, run: RunReader) -> None:
        super().__init__(run)
        [(book_size,)] = run.query("SELECT count(*) FROM openings")
        self.test = SequentialTest(self.tournament.sprt, book_size)
        self._catch_up()

    def rounds(self) -> Iterator[Sequence[Match]]:
        first, second = self.tournament.names
        yield [self._match(1, first, second)]

    def planned_games(self) -> int:
        return self.tournament.games

    def observe(self, games: Sequence[GameRecord]) -> None:
        if any(game.id <= 2 * self.test.pairs + 2 for game in games):
            self._catch_up()

    @property
    def decided(self) -> bool:
        return self.test.stop is not None

    def status(self) -> str:
        return f"LLR {self.test.llr:+.2f} ({self.test.lower:+.2f}, {self.test.upper:+.2f})"

    def _catch_up(self) -> None:
        test = self.test
        for first_id, opening, moves, return_moves, winner, return_winner, *reasons in self.run.query(
            _PAIRS, (2 * test.pairs,)
        ):
            if test.stop or first_id != 2 * test.pairs + 1:
                return
            half_points = _WHITE_HALF_POINTS[winner] + 2 - _WHITE_HALF_POINTS[return_winner]
            forfeited = reasons[0] in FORFEIT_REASONS or reasons[1] in FORFEIT_REASONS
            test.add(half_points, hash(opening), None if forfeited else hash((moves, return_moves)))
