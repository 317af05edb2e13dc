"""Each entrant's rank and marks. Without a roster, each name that is not a bundled engine's is an entrant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..model.contest import Person
from ..model.league_state import Entrant
from ..ratings.results import Entry, Ratings, entrants_ranks
from ..store import RunReader
from .marks import Mark


@dataclass(frozen=True)
class EntrantResult:
    """`rank` is among the `ranked` entrants whose counting version has games, and `marks` are that version's."""

    entrant: Entrant
    versions: list[Entry]
    rank: int | None = None
    ranked: int = 0
    marks: Sequence[Mark] = ()

    @property
    def name(self) -> str:
        return self.entrant.alias

    @property
    def current(self) -> Entry | None:
        return next((entry for entry in self.versions if entry.record is self.entrant.current), None)

    @property
    def people(self) -> Sequence[Person | None]:
        return self.entrant.people or [None]


def entrant_results(run: RunReader, ratings: Ratings | None, marks: Mapping[str, list[Mark]]) -> list[EntrantResult]:
    """Each entrant's result, best first, and then in the order of the roster or of their names."""
    standings = {standing.name: standing for standing in (ratings.standings if ratings else ()) if standing.rank}
    entrants = sorted(run.state().entrants.values(), key=lambda each: "" if each.people else each.alias)
    counting = {each.alias: each.counting.name for each in entrants if each.counting}
    by_entry = entrants_ranks(run.state(), standings.values())
    ranks = {alias: by_entry[name] for alias, name in counting.items() if name in by_entry}
    return [
        EntrantResult(
            entrant,
            [Entry(record, standings.get(record.name)) for record in entrant.versions],
            ranks.get(entrant.alias),
            len(ranks),
            marks.get(counting.get(entrant.alias, ""), []),
        )
        for entrant in sorted(entrants, key=lambda each: ranks.get(each.alias, len(ranks) + 1))
    ]
