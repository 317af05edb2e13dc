"""One match, which ends as soon as it is clear whether the first engine is stronger than the second."""

from collections.abc import Iterator, Sequence

from ..model.records import GameRecord, Match
from ..store import RunReader
from ..store.results import played_pairs
from .base import Format
from .stopping_rule import SequentialTest


class Sprt(Format):
    """`test` is the state after every stored pair up to the first gap in the schedule, or up to the verdict."""

    def __init__(self, run: RunReader) -> None:
        super().__init__(run)
        self.test = SequentialTest(self.tournament.sprt, run.count_openings())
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
        for pair in played_pairs(self.run, after=2 * test.pairs):
            if test.stop or pair.first_id != 2 * test.pairs + 1:
                return
            test.add(pair.half_points, hash(pair.opening), None if pair.has_forfeit else hash(pair.moves))
