"""The formats whose pairings are known from the start."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, pairwise

from ..model.records import Match
from ..ratings.evidence import REPLAYS_TO_TELL, TOO_REPETITIVE, Sample, pairs_between
from ..ratings.notes import SURE
from ..ratings.pair_statistics import HeadToHead
from ..ratings.results import Ratings
from ..store import RunReader
from ..store.results import played_pairs
from ..support.bundled import is_bundled_book
from ..support.text import plural
from .base import Format, new_match
from .conclusion import Conclusion, Findings, Verdict

SAME_MOVES = "the same moves"


class RoundRobin(Format):
    name = "round-robin"
    title = "Round robin"
    can_be_lengthened = True
    has_fixed_pairings = True

    def pairings(self) -> Iterable[tuple[str, str]]:
        return combinations(self.tournament.names, 2)

    def next_matches(self) -> Sequence[Match]:
        stretches = self._next_stretches()
        return self._numbered(new_match(1, *pair, *stretch) for pair in self.pairings() for stretch in stretches)

    def planned_games(self) -> int:
        return self._pairing_count * self.tournament.games

    def conclusion(self) -> Conclusion | None:
        if not self._was_cut_short():
            return None
        book = f"The book's {plural(self.run.count_openings(), 'opening')} had nothing more to tell"
        verdict = f"{book}, as the engines only repeated their games or results. Use more openings."
        heading = f"Stopped after {self.run.count():,} of {self.planned_games():,} games"
        return Conclusion("Openings", "", [Findings(heading, [verdict])], {})

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        is_close = any(1 - SURE < (standing.better_than_next or 0) < SURE for standing in ratings.standings)
        return is_close and not self._was_cut_short()

    def _next_stretches(self) -> list[tuple[int, int]]:
        """The number of games and the first opening of each match that every pairing plays next.

        A run that outlasts its book is planned in stages. If the replays so far show that the engines repeat
        themselves, it goes on to fresh openings, or on a user's own book it stops.
        """
        planned, wanted = self.run.last_planned_id() // self._pairing_count, self.tournament.games
        source, book = self.tournament.openings, 2 * self.run.count_openings()
        if planned >= wanted:
            return []
        the_rest = [(wanted - planned, planned // 2)]
        if source in ("random", "none"):
            return the_rest
        end = book + 2 * REPLAYS_TO_TELL
        if planned >= end:
            samples, end = self._samples(), 2 * planned
            if is_bundled_book(source) and any(sample.repetition >= TOO_REPETITIVE for sample in samples):
                return the_rest
            if not is_bundled_book(source) and all(sample.is_exhausted() for sample in samples):
                return []
        end = min(end, wanted)
        # The numbers past a bundled book's end are its fresh openings, so each pass through it is a match of its own.
        passes = range(planned - planned % book + book, end, book) if is_bundled_book(source) else ()
        return [(stop - start, start % book // 2) for start, stop in pairwise([planned, *passes, end])]

    def _samples(self) -> list[Sample]:
        samples: dict[tuple[str, str], Sample] = defaultdict(Sample)
        for pair in played_pairs(self.run):
            samples[pair.engines].add(pair)
        return list(samples.values())

    def _was_cut_short(self) -> bool:
        return self.run.finished and 0 < self.run.last_planned_id() < self.planned_games()

    @cached_property
    def _pairing_count(self) -> int:
        return sum(1 for _ in self.pairings())


class Gauntlet(RoundRobin):
    name = "gauntlet"
    title = "Gauntlet"

    def pairings(self) -> Iterable[tuple[str, str]]:
        challenger, *others = self.tournament.names
        return [(challenger, other) for other in others]


def verdict_of_a_match(runs: Sequence[RunReader], ratings: Ratings) -> Verdict | None:
    """The verdict on two engines. One is stronger if the Elo interval says so, with and without forfeited pairs."""
    if not (match := ratings.match):
        return None
    first, second, stronger = match.first, match.second, _stronger(match)
    if all(pair.has_the_same_moves for pair in pairs_between(runs, first, second)):
        return Verdict(f"{first} played {SAME_MOVES} as {second}.", SAME_MOVES)
    if forfeiters := [row for row in ratings.standings if row.forfeits]:
        played_out = (pair for pair in pairs_between(runs, first, second) if not pair.forfeited_by)
        on_the_board = Sample(played_out).head_to_head(first, second)
        if not on_the_board or stronger not in (None, _stronger(on_the_board)):
            return verdict_of_forfeits(max(forfeiters, key=lambda row: row.forfeits).name)
    if not stronger:
        return Verdict(f"Too close to call: these games cannot separate {first} from {second}.", "too close to call")
    sentence = f"{first} is {'stronger' if stronger == first else 'weaker'} than {second}."
    return Verdict(sentence, f"{stronger} wins", winner=stronger)


def _stronger(match: HeadToHead | None) -> str | None:
    if match and (match.elo_low or 0) > 0:
        return match.first
    return match.second if match and (match.elo_high or 0) < 0 else None


def verdict_of_forfeits(engine: str) -> Verdict:
    return Verdict(f"{engine} forfeits, so these games cannot show which is stronger.", f"{engine} forfeits")
