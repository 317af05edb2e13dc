"""What a rating table holds. Names are as the user typed them, so whoever shows one must escape it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..model.engine_record import EngineRecord
from ..model.league_state import LeagueState
from .pair_statistics import HeadToHead

Pairing = tuple[str, str]
"""Two engines, in alphabetical order."""


def pairing_of(one: str, other: str) -> Pairing:
    return (one, other) if one < other else (other, one)


class Rating(NamedTuple):
    mu: float
    sigma: float


@dataclass(frozen=True)
class Results:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def share(self) -> float | None:
        """The share of the points, with half a point for a draw."""
        return (self.wins + self.draws / 2) / self.games if self.games else None

    def __add__(self, other: "Results") -> "Results":
        return Results(self.wins + other.wins, self.losses + other.losses, self.draws + other.draws)


@dataclass(frozen=True)
class Standing:
    """An engine's row, whose counts include duplicates. One with no games has no `rank`, and is listed last.

    `rank` is its place among all the rows. The one to show is in `Ratings.ranks`.

    `better_than_next` is a probability, and None where there is no next rank. `previous` is the version that a
    league's entry followed, and `better_than_previous` is None until both have games.
    """

    rank: int | None
    name: str
    mu: float
    sigma: float
    better_than_next: float | None
    as_white: Results
    as_black: Results
    forfeits: int
    previous: str | None = None
    better_than_previous: float | None = None

    @property
    def total(self) -> Results:
        return self.as_white + self.as_black


class Entry(NamedTuple):
    """A league's entry, and its place in the table if it has played."""

    record: EngineRecord
    standing: Standing | None

    @property
    def games(self) -> int:
        return self.standing.total.games if self.standing else 0


@dataclass(frozen=True)
class Ratings:
    standings: list[Standing]
    ranks: dict[str, int]
    """The rank that every view shows, by name. A contest ranks only the versions that count for its entrants."""
    crosstable: dict[tuple[str, str], Results]
    """By (engine, opponent), from the engine's side, for those that met."""
    endings: dict[str, int]
    """The number of games by reason, the commonest first."""
    duplicates: int
    """The games that count for little or nothing, as they only repeat another."""
    advantage: Rating | None
    """What having the move after the opening is worth. The sequential method has no such term."""
    anchor: str | None
    notes: list[str]
    colour: Rating | None = None
    """What having White is worth, where each side had the move after some of the openings."""
    match: HeadToHead | None = None
    """Of a table of two engines, once they have played a whole pair."""

    @property
    def games(self) -> int:
        return sum(self.endings.values())

    @property
    def white(self) -> Results:
        return sum((standing.as_white for standing in self.standings), Results())


class Placement(NamedTuple):
    """Where a league's newcomer stands. `rank` is the one in `Ratings.ranks`, of which there are `ranked`."""

    standing: Standing
    rank: int | None
    ranked: int
    placed: bool


def entrants_ranks(state: LeagueState, standings: Iterable[Standing]) -> dict[str, int]:
    """The rank of each entrant's counting version, by its name. Yardsticks and other versions take no place."""
    counting = {entrant.counting.name for entrant in state.entrants.values() if entrant.counting}
    ranked = (standing.name for standing in standings if standing.rank and standing.name in counting)
    return {name: rank for rank, name in enumerate(ranked, start=1)}
