"""A few rounds, in each of which engines meet others on the same number of points."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.records import Match
from ..model.tournament import Tournament
from ..store import RunReader
from .base import Format
from .meetings import Round, read_rounds
from .swiss_pairing import Contender, pair_round


class SwissStanding(NamedTuple):
    """A match won, or a bye, is a point, and a level match is half. `opponents` has None for a bye."""

    name: str
    points: float
    opponents_points: float
    game_points: float
    opponents: list[str | None]


class Swiss(Format):
    def rounds(self) -> Iterator[Sequence[Match]]:
        names, total = self.tournament.names, round_count(self.tournament)
        for number in range(1, total + 1):
            finished = _finished_rounds(self.run)
            if len(finished) >= number:
                self._next_id += _games_per_round(self.tournament)
                continue
            table = _standings(names, finished)
            entrants = [Contender(names.index(row.name), row.name, row.points, Counter(row.opponents)) for row in table]
            yield [self._meeting(number, first, second) for first, second in pair_round(entrants, total)]

    def planned_games(self) -> int:
        return round_count(self.tournament) * _games_per_round(self.tournament)

    def _meeting(self, round_number: int, first: Contender, second: Contender) -> Match:
        pairs_played = first.met[second.name] * self.tournament.games // 2
        return self._match(round_number, first.name, second.name, first_opening=pairs_played)


def round_count(tournament: Tournament) -> int:
    return tournament.rounds or (len(tournament.engines) - 1).bit_length()


def swiss_standings(run: RunReader) -> list[SwissStanding]:
    """The standings after the last finished round, best first."""
    return _standings(run.tournament.names, _finished_rounds(run))


def _games_per_round(tournament: Tournament) -> int:
    return len(tournament.engines) // 2 * tournament.games


def _finished_rounds(run: RunReader) -> list[Round]:
    both_sides = 2 * _games_per_round(run.tournament)
    return [r for r in read_rounds(run).values() if sum(meeting.games for meeting in r.values()) == both_sides]


def _standings(names: list[str], rounds: list[Round]) -> list[SwissStanding]:
    points, game_points = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0.0)
    opponents: dict[str, list[str | None]] = {name: [] for name in names}
    for meetings in rounds:
        for (name, opponent), meeting in meetings.items():
            points[name] += 0.5 if meeting.points == meeting.against else meeting.points > meeting.against
            game_points[name] += meeting.points
            opponents[name].append(opponent)
        for name in set(names) - {name for name, _ in meetings}:
            points[name] += 1
            opponents[name].append(None)
    table = [
        SwissStanding(
            name, points[name], sum(points[o] for o in opponents[name] if o), game_points[name], opponents[name]
        )
        for name in names
    ]
    return sorted(table, key=lambda row: (row.points, row.opponents_points, row.game_points), reverse=True)
