"""The marks, which follow from their terms and from the games in the league's `marking/`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..model.contest import Term
from ..model.file_names import MARKING, is_a_run
from ..model.league_state import Entrant
from ..model.records import GameRecord, Match
from ..ratings import marking
from ..store import RunReader, contest, selections
from ..store.results import PlayedPair, played_pairs

Pairing = tuple[str, str]
"""An entry and a yardstick."""


@dataclass(frozen=True)
class Mark:
    """How an entry fared on one term."""

    entry: str
    term: Term
    games: int
    score: float
    low: float
    high: float
    result: Literal["pass", "fail", "close"]
    last_id: int
    """Of the last game that it counts."""
    forfeits: tuple[GameRecord, ...] = ()
    """Those of its games that the entry forfeited."""

    @property
    def points(self) -> float:
        """The term's points, unless it failed. A mark that is too close to call gets them."""
        return 0 if self.result == "fail" else self.term.points or 0


def points_of(entrant: Entrant, marks: Sequence[Mark], terms: Sequence[Term]) -> float | None:
    """None if no term gives any, or while a mark is missing or an upload waits that could replace the version."""
    if all(term.points is None for term in terms) or entrant.withdrawn or is_unmarked(entrant, marks, terms):
        return None
    return round(sum(mark.points for mark in marks), 6)


def is_unmarked(entrant: Entrant, marks: Sequence[Mark], terms: Sequence[Term]) -> bool:
    due = [term for term in terms if entrant.counting and term.yardstick != entrant.counting.name]
    return bool(terms and entrant.to_build) or len(marks) < len(due)


def games_of(league: RunReader, marks: Sequence[Mark]) -> list[GameRecord]:
    """The games on which one entry's marks rest."""
    if not marks:
        return []
    with RunReader.open(league.folder / MARKING) as run:
        last = {mark.term.yardstick: mark.last_id for mark in sorted(marks, key=lambda mark: mark.last_id)}
        games = selections.matching_games(run, selections.GameFilter(marks[0].entry))
        return [game for game in games if game.id <= last.get(game.white, last.get(game.black, 0))]


def marks_of(league: RunReader) -> dict[str, list[Mark]]:
    """The marks of each version that counts. A mark whose games are not all played yet is left out."""
    terms, marks = contest.terms(league), defaultdict(list)
    if not (terms and is_a_run(league.folder / MARKING)):
        return {}
    counting = {each.counting.name for each in league.state().entrants.values() if each.counting}
    with RunReader.open(league.folder / MARKING) as run:
        matches, forfeits = matches_by_pairing(run), defaultdict(list)
        for game in selections.matching_games(run, selections.GameFilter(result="forfeit")):
            if game.fault:
                forfeits[game.fault.engine, game.black if game.white == game.fault.engine else game.white].append(game)
        for entry in counting:
            for term in terms:
                if mark := find_mark(run, matches[entry, term.yardstick], term)[1]:
                    own = (game for game in forfeits[entry, term.yardstick] if game.id <= mark.last_id)
                    marks[entry].append(replace(mark, forfeits=tuple(own)))
    return dict(marks)


def matches_by_pairing(run: RunReader) -> dict[Pairing, list[Match]]:
    matches = defaultdict(list)
    for match in run.matches():
        matches[match.first, match.second].append(match)
    return matches


def find_mark(run: RunReader, matches: Sequence[Match], term: Term) -> tuple[bool, Mark | None]:
    """Whether a pairing's `matches` need no more games, and then its mark, unless every game is void."""
    pairs = list(_pairs(run, matches))
    found = marking.mark(pairs, term.share, term.most_games, run.count_openings())
    # Voided games can leave a pairing short of the most games, with none left to play.
    is_planned = sum(match.games for match in matches) >= term.most_games
    is_done = found.finished or (is_planned and not any(next(run.missing_ids(match), None) for match in matches))
    if not is_done or found.score is None:
        return is_done, None
    last_id = pairs[found.games // 2 - 1].first_id + 1
    return True, Mark(matches[0].first, term, found.games, found.score, found.low, found.high, found.result, last_id)


def _pairs(run: RunReader, matches: Sequence[Match]) -> Iterator[PlayedPair]:
    """The pairs before the first unplayed game, as the games that end early are no fair sample."""
    for match in matches:
        gap = next(run.missing_ids(match), None)
        yield from played_pairs(run, match.first_id - 1, gap - 1 if gap else match.ids[-1])
        if gap:
            return
