"""The score of each match so far, read back from the store."""

from collections import defaultdict
from typing import NamedTuple

from ..store import RunReader

_POINTS = """
SELECT round, white, black, total(CASE winner WHEN 'white' THEN 1 WHEN 'black' THEN 0 ELSE 0.5 END), count(*)
FROM games GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""


class Meeting(NamedTuple):
    """One engine's side of a match."""

    points: float = 0.0
    against: float = 0.0

    @property
    def games(self) -> int:
        return round(self.points + self.against)


Round = dict[tuple[str, str], Meeting]
"""By (engine, opponent), both ways round."""


def read_rounds(run: RunReader) -> dict[int, Round]:
    rounds: dict[int, Round] = defaultdict(dict)
    for number, white, black, points, games in run.query(_POINTS):
        before = rounds[number].get((white, black), Meeting())
        meeting = Meeting(before.points + points, before.against + games - points)
        rounds[number][white, black] = meeting
        rounds[number][black, white] = Meeting(meeting.against, meeting.points)
    return rounds
