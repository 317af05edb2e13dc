"""Each entrant's result: its rank, and the marks that follow from their terms and from the games in `marking/`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..model.contest import Person, Term
from ..model.file_names import MARKING, is_a_run
from ..model.league_state import Entrant
from ..model.records import GameRecord, Match
from ..ratings import marking
from ..ratings.results import Entry, Ratings, entrants_ranks
from ..store import RunReader, selections
from ..store.results import PlayedPair, played_pairs

FEWEST_GAMES_FOR_POINTS = 100
"""Marks that may take fewer are a trial, in which a weak entry is close too."""

Pairing = tuple[str, str]
"""An entry and a yardstick."""


@dataclass(frozen=True)
class Mark:
    """How an entry fared on one term. `last_id` is of the last game that it counts."""

    entry: str
    term: Term
    games: int
    score: float
    low: float
    high: float
    result: Literal["pass", "fail", "close"]
    last_id: int

    @property
    def goes_by_its_score(self) -> bool:
        """Whether it is close only because its games repeated themselves, as on too few openings."""
        return self.result == "close" and self.games < self.term.most_games

    @property
    def points(self) -> float | None:
        """The term's points, unless it failed. A close mark gets them too, but in a trial they are left open."""
        if self.goes_by_its_score:
            return (self.term.points or 0) if self.score >= self.term.share else 0
        if self.result == "fail" or not self.term.points:
            return 0
        return None if self.result == "close" and self.term.most_games < FEWEST_GAMES_FOR_POINTS else self.term.points


@dataclass(frozen=True)
class EntrantResult:
    """`rank` is among the `ranked` entrants whose counting version has games, and `marks` are that version's."""

    entrant: Entrant
    versions: list[Entry]
    rank: int | None = None
    ranked: int = 0
    terms: Sequence[Term] = ()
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

    @property
    def is_unmarked(self) -> bool:
        """Whether a mark is missing, or an upload waits that could replace the version."""
        counting = self.entrant.counting
        due = [term for term in self.terms if counting and term.yardstick != counting.name]
        return bool(self.terms and self.entrant.to_build) or len(self.marks) < len(due)

    @property
    def points(self) -> float | None:
        """The marks' sum. It is None if no term gives any, for a withdrawn entrant, and while any are open."""
        earned = [mark.points for mark in self.marks]
        is_open = self.is_unmarked or None in earned
        if is_open or self.entrant.withdrawn or all(term.points is None for term in self.terms):
            return None
        return round(sum(filter(None, earned)), 6)

    def points_of(self, person: Person | None) -> float | None:
        """Each member gets the entrant's points, unless they are withdrawn."""
        return None if person and person.withdrawn else self.points

    def mark_on(self, term: Term) -> Mark | None:
        return next((mark for mark in self.marks if mark.term == term), None)


def entrant_results(run: RunReader, ratings: Ratings | None, marks: Mapping[str, list[Mark]]) -> list[EntrantResult]:
    """Each entrant's result, best first, and then in the order of the roster or of their names."""
    standings = {standing.name: standing for standing in (ratings.standings if ratings else ()) if standing.rank}
    ranks, terms, results = entrants_ranks(run.state(), standings.values()), run.records(Term), []
    entrants = sorted(run.state().entrants.values(), key=lambda each: "" if each.people else each.alias)
    ranked = sum(each.counting.name in ranks for each in entrants if each.counting)
    for entrant in entrants:
        name = entrant.counting.name if entrant.counting else ""
        versions = [Entry(record, standings.get(record.name)) for record in entrant.versions]
        results.append(EntrantResult(entrant, versions, ranks.get(name), ranked, terms, marks.get(name, [])))
    return sorted(results, key=lambda result: result.rank or ranked + 1)


def marks_of(league: RunReader) -> dict[str, list[Mark]]:
    """The marks of each version that counts. A mark whose games are not all played yet is left out."""
    if not is_a_run(league.folder / MARKING):
        return {}
    counting, terms = {each.name for each in league.state().counting}, league.records(Term)
    with RunReader.open(league.folder / MARKING) as run:
        matches = matches_by_pairing(run)
        return {
            entry: [mark for term in terms if (mark := find_mark(run, matches[entry, term.yardstick], term))]
            for entry in counting
        }


def games_of(league: RunReader, marks: Sequence[Mark]) -> list[GameRecord]:
    """The games on which one entry's marks rest."""
    if not marks:
        return []
    with RunReader.open(league.folder / MARKING) as run:
        last = {mark.term.yardstick: mark.last_id for mark in sorted(marks, key=lambda mark: mark.last_id)}
        games = selections.matching_games(run, selections.GameFilter(marks[0].entry))
        return [game for game in games if game.id <= last.get(game.white, last.get(game.black, 0))]


def matches_by_pairing(run: RunReader) -> dict[Pairing, list[Match]]:
    matches = defaultdict(list)
    for match in run.matches():
        matches[match.first, match.second].append(match)
    return matches


def find_mark(run: RunReader, matches: Sequence[Match], term: Term) -> Mark | None:
    """The mark that a pairing's `matches` give, or None while it needs more games."""
    pairs = list(_pairs(run, matches))
    if not (verdict := marking.mark(pairs, term.share, term.most_games, run.count_openings())):
        return None
    return Mark(matches[0].first, term, *verdict, last_id=pairs[verdict.games // 2 - 1].first_id + 1)


def _pairs(run: RunReader, matches: Sequence[Match]) -> Iterator[PlayedPair]:
    """The pairs before the first unplayed game, as the games that end early are no fair sample."""
    for match in matches:
        gap = next(run.missing_ids(match), None)
        yield from played_pairs(run, match.first_id - 1, gap - 1 if gap else match.ids[-1])
        if gap:
            return
