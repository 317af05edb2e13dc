"""The score of each match so far, read back from the store."""

from collections import defaultdict
from typing import NamedTuple

from ..store import RunReader
from ..store.reader import LAST_ID
from ..store.results import points_by_round


class MatchScore(NamedTuple):
    """One engine's side of a match."""

    points: float = 0.0
    against: float = 0.0

    @property
    def games(self) -> int:
        return round(self.points + self.against)


Round = dict[tuple[str, str], MatchScore]
"""By (engine, opponent), both ways round."""


def read_rounds(run: RunReader, up_to: int = LAST_ID) -> dict[int, Round]:
    rounds: dict[int, Round] = defaultdict(dict)
    for number, white, black, points, games in points_by_round(run, up_to):
        before = rounds[number].get((white, black), MatchScore())
        score = MatchScore(before.points + points, before.against + games - points)
        rounds[number][white, black] = score
        rounds[number][black, white] = MatchScore(score.against, score.points)
    return rounds
