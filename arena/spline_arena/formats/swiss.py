"""A few rounds, in each of which engines meet others on the same number of points."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..model.records import Match
from ..model.tournament import Tournament
from ..store import RunReader
from ..support.text import plural
from .base import Format, new_match
from .conclusion import Conclusion, Headline, Ranking, RankingRow
from .match_scores import Round, read_rounds
from .swiss_pairing import Player, pair_round

SCORING = (
    "A match won, or a bye, is a point and a level match is half; the opponents’ points, then the game points, break "
    "ties."
)


class SwissStanding(NamedTuple):
    """An engine's row in the Swiss table. `opponents` has None for a bye."""

    name: str
    points: float
    opponents_points: float
    game_points: float
    opponents: list[str | None]


class Swiss(Format):
    name = "swiss"
    title = "Swiss"

    def next_matches(self) -> Sequence[Match]:
        names, games, total = self.tournament.names, self.tournament.games, _round_count(self.tournament)
        planned = self.run.last_planned_id()
        rounds = list(read_rounds(self.run, planned).values())
        if len(rounds) >= total:
            return []
        seeds = {name: seed for seed, name in enumerate(names)}
        table = standings_after(names, rounds)
        players = [Player(seeds[row.name], row.name, row.points, Counter(row.opponents)) for row in table]
        # A round that has games but no matches was begun in format 1, when every field was paired as one block.
        pairs = pair_round(players, total, in_blocks=self.run.last_id() <= planned)
        return self._numbered(
            new_match(len(rounds) + 1, first.name, second.name, games, first.met[second.name] * games // 2)
            for first, second in pairs
        )

    def planned_games(self) -> int:
        return _round_count(self.tournament) * _games_per_round(self.tournament)

    def conclusion(self) -> Conclusion:
        table = swiss_standings(self.run)
        leader, played = table[0], len(table[0].opponents)
        so_far = f"{played} of {plural(_round_count(self.tournament), 'round')}"
        headline = Headline(leader.name, f"tops the standings with {leader.points:g} of {plural(played, 'point')}.")
        return Conclusion(
            "Standings",
            f"After {so_far}. {SCORING}",
            [as_ranking(f"Swiss standings after {so_far}", table)],
            {"swiss": [row._asdict() for row in table]},
            headline if played else None,
        )


def _round_count(tournament: Tournament) -> int:
    return tournament.rounds or (len(tournament.engines) - 1).bit_length()


def swiss_standings(run: RunReader) -> list[SwissStanding]:
    """The standings after the last finished round, best first."""
    both_sides = 2 * _games_per_round(run.tournament)
    finished = [each for each in read_rounds(run).values() if sum(score.games for score in each.values()) == both_sides]
    return standings_after(run.tournament.names, finished)


def as_ranking(title: str, table: Sequence[SwissStanding]) -> Ranking:
    rows = [RankingRow(row.name, (*row[1:4], row.opponents.count(None)), row.opponents) for row in table]
    return Ranking(title, ("Points", "Opponents' points", "Game points", "Byes"), rows)


def _games_per_round(tournament: Tournament) -> int:
    return len(tournament.engines) // 2 * tournament.games


def standings_after(names: list[str], rounds: list[Round]) -> list[SwissStanding]:
    """The table after these rounds, best first. A bye counts once all the others have played in its round."""
    points, game_points = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0.0)
    opponents: dict[str, list[str | None]] = {name: [] for name in names}
    for scores in rounds:
        for (name, opponent), score in scores.items():
            points[name] += 0.5 if score.points == score.against else score.points > score.against
            game_points[name] += score.points
            opponents[name].append(opponent)
        if len(idle := set(names) - {name for name, _ in scores}) == 1:
            points[bye := idle.pop()] += 1
            opponents[bye].append(None)
    table = [
        SwissStanding(
            name, points[name], sum(points[o] for o in opponents[name] if o), game_points[name], opponents[name]
        )
        for name in names
    ]
    return sorted(table, key=lambda row: (row.points, row.opponents_points, row.game_points), reverse=True)
