"""The verdict on two engines: that of an SPRT, or of a match of fixed length."""

from collections.abc import Sequence

from ..model.tournament import Tournament
from ..ratings.evidence import Sample, pairs_between
from ..ratings.pair_statistics import HeadToHead
from ..ratings.results import Ratings
from ..ratings.sprt import SequentialTest, Stop
from ..store import RunReader
from ..support.text import plural
from .conclusion import Verdict

SAME_MOVES = "the same moves"


def verdict_of_a_test(test: SequentialTest, tournament: Tournament, finished: bool) -> Verdict:
    first, second = tournament.names
    if test.verdict:
        brief, sentence = _finding(test, first, second)
        return Verdict(f"{test.verdict} accepted: {sentence}.", f"{test.verdict}, {brief}", test.verdict)
    if not (test.stop or finished):
        return Verdict("No verdict yet.", "no verdict yet")
    # A stored test can have ended at a bound that only the second engine's forfeits had brought it to.
    if test.has_many_forfeits or (test.forfeits[1] and not test.stop and 2 * test.pairs < tournament.games):
        return _forfeits(first if test.forfeits[0] > test.forfeits[1] else second)
    if test.has_the_same_moves:
        doubt = "but from too few openings to rule out a difference"
        return Verdict(f"No verdict: {first} played {SAME_MOVES} as {second}, {doubt}.", f"no verdict, {SAME_MOVES}")
    if test.stop is Stop.ONLY_REPEATS:
        advice = "the engines only repeat their earlier games or results. Use more openings."
        return Verdict(f"No verdict: {advice}", "no verdict, only repeats")
    if test.all_split:
        cause = "every pair was split, so the openings do not separate these engines."
        return Verdict(f"No verdict: {cause}", "no verdict, all split")
    return Verdict(f"No verdict within the limit of {plural(tournament.games, 'game')}.", "no verdict")


def verdict_of_a_match(runs: Sequence[RunReader], ratings: Ratings) -> Verdict | None:
    """An engine is stronger if the Elo interval says so, both with the forfeited pairs and without them."""
    if not (match := ratings.match):
        return None
    first, second, stronger = match.first, match.second, _stronger(match)
    if all(pair.has_the_same_moves for pair in pairs_between(runs, first, second)):
        return Verdict(f"{first} played {SAME_MOVES} as {second}.", SAME_MOVES)
    if forfeiters := [row for row in ratings.standings if row.forfeits]:
        played_out = (pair for pair in pairs_between(runs, first, second) if not pair.forfeited_by)
        on_the_board = Sample(played_out).head_to_head(first, second)
        if not on_the_board or stronger not in (None, _stronger(on_the_board)):
            return _forfeits(max(forfeiters, key=lambda row: row.forfeits).name)
    if not stronger:
        return Verdict(f"Too close to call: these games cannot separate {first} from {second}.", "too close to call")
    sentence = f"{first} is {'stronger' if stronger == first else 'weaker'} than {second}."
    return Verdict(sentence, f"{stronger} wins", winner=stronger)


def _finding(test: SequentialTest, first: str, second: str) -> tuple[str, str]:
    """A word or two, and then a sentence. If the Elo interval says more than the hypothesis does, they say that."""
    elo0, elo1, estimate = test.settings.elo0, test.settings.elo1, test.elo
    assert estimate
    if test.has_the_same_moves:
        return SAME_MOVES, f"{first} plays {SAME_MOVES} as {second}"
    if test.verdict == Stop.H1:
        if elo0 < 0 and (estimate.low or 0) <= 0:
            return "not weaker", f"{first} is not {-elo0:g} Elo or more weaker than {second}"
        return "stronger", f"{first} is stronger than {second}{f' by more than {elo0:g} Elo' if elo0 > 0 else ''}"
    if elo1 > 0 and (estimate.high or 0) >= 0:
        return "not stronger", f"{first} is not {elo1:g} Elo or more stronger than {second}"
    return "weaker", f"{first} is weaker than {second}{f' by more than {-elo1:g} Elo' if elo1 < 0 else ''}"


def _stronger(match: HeadToHead | None) -> str | None:
    if match and (match.elo_low or 0) > 0:
        return match.first
    return match.second if match and (match.elo_high or 0) < 0 else None


def _forfeits(engine: str) -> Verdict:
    return Verdict(f"{engine} forfeits, so these games cannot show which is stronger.", f"{engine} forfeits")
