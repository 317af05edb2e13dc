"""One match, which ends as soon as a sequential probability ratio test has a verdict on the first engine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil

from ..model.events import Advanced
from ..model.records import GameRecord
from ..model.tournament import Tournament
from ..ratings.pair_statistics import HeadToHead
from ..ratings.results import Ratings
from ..ratings.sprt import CAUTION, SequentialTest, Stop
from ..store.results import played_pairs
from ..support.bundled import has_fresh_openings
from ..support.text import plural
from .conclusion import Conclusion, Curve, Findings, Verdict
from .fixed import SAME_MOVES, RoundRobin, verdict_of_forfeits


class Sprt(RoundRobin):
    name = "sprt"
    title = "SPRT"
    # A test ends by itself, and hardly any could end within the 40 games of another format's match.
    usual_games = 10_000
    exact_engines = 2
    verdicts = (Stop.H1, Stop.H0)

    @classmethod
    def complete(cls, tournament: Tournament) -> Tournament:
        return replace(tournament, seeds_by_pair=True)

    @cached_property
    def test(self) -> SequentialTest:
        """The state after every stored pair up to the first gap in the schedule, or up to the verdict."""
        is_endless = has_fresh_openings(self.tournament.openings)
        test = SequentialTest(self.tournament.sprt, self.tournament.games if is_endless else self.run.count_openings())
        self._catch_up(test)
        return test

    def observe(self, games: Sequence[GameRecord]) -> None:
        if any(game.id <= 2 * self.test.pairs + 2 for game in games):
            self._catch_up(self.test)

    @property
    def decided(self) -> bool:
        return self.test.stop is not None

    def progress(self, stored: int) -> Advanced:
        """The test's state, with no total: a bar towards the most games would promise a wait that seldom comes."""
        return Advanced(_describe_progress(self, stored), stored)

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        return not self.decided and not self.test.all_split

    def head_to_head(self, ratings: Ratings) -> HeadToHead | None:
        """The test's own figures, which end at its verdict and allow for its stopping there."""
        first, second = self.tournament.names
        return None if self.test.stop is Stop.FORFEITS else self.test.sample.head_to_head(first, second, CAUTION)

    def conclusion(self) -> Conclusion:
        test, settings, players = self.test, self.tournament.sprt, " against ".join(self.tournament.names)
        verdict = _verdict(test, self.tournament, self.run.finished)
        h0, h1 = f"{settings.elo0:g} Elo", f"{settings.elo1:g} Elo"
        heading = f"SPRT of {players}: {plural(2 * test.pairs, 'game')}"
        bounds = {f"H1: {h1}": test.upper, f"H0: {h0}": test.lower}
        return Conclusion(
            "SPRT",
            f"The log-likelihood ratio of {players}, pair by pair, with α {settings.alpha:g} and β {settings.beta:g}. "
            "The test ends at either bound, and games that end later are not a part of it.",
            [Curve("The log-likelihood ratio", test.path, bounds), Findings(heading, _evidence(self))],
            {"sprt": _as_json(test, verdict.sentence)},
            verdict=verdict._replace(games=2 * test.pairs),
        )

    def _catch_up(self, test: SequentialTest) -> None:
        for pair in played_pairs(self.run, after=2 * test.pairs):
            if test.stop or pair.first_id != 2 * test.pairs + 1:
                return
            test.add(pair)


def _verdict(test: SequentialTest, tournament: Tournament, finished: bool) -> Verdict:
    first, second = tournament.names
    if test.verdict:
        brief, sentence = _finding(test, first, second)
        return Verdict(f"{test.verdict} accepted: {sentence}.", f"{test.verdict}, {brief}", test.verdict)
    if not (test.stop or finished):
        return Verdict("No verdict yet.", "no verdict yet")
    # A stored test can have ended at a bound that only the second engine's forfeits had brought it to.
    if test.has_many_forfeits or (test.forfeits[1] and not test.stop and 2 * test.pairs < tournament.games):
        return verdict_of_forfeits(first if test.forfeits[0] > test.forfeits[1] else second)
    if test.has_the_same_moves:
        doubt = "but from too few openings to rule out a difference"
        return Verdict(f"No verdict: {first} played {SAME_MOVES} as {second}, {doubt}.", f"no verdict, {SAME_MOVES}")
    if test.stop is Stop.ONLY_REPEATS:
        advice = "the engines only repeat their earlier games or results. Use more openings."
        return Verdict(f"No verdict: {advice}", "no verdict, only repeats")
    if test.all_split:
        cause = "every pair was split, so the openings do not separate these engines."
        return Verdict(f"No verdict: {cause}", "no verdict, all split")
    if 2 * test.pairs < tournament.games:
        return Verdict(f"No verdict in the {plural(2 * test.pairs, 'game')} that the test played.", "no verdict")
    return Verdict(f"No verdict within the limit of {plural(tournament.games, 'game')}.", "no verdict")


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


def _evidence(sprt: Sprt) -> list[str]:
    test, settings, openings = sprt.test, sprt.tournament.sprt, sprt.test.sample.openings
    sentences = [
        f"LLR {test.llr:+z.2f}; the bounds are {test.lower:+.2f} for H0 ({settings.elo0:g} Elo) and "
        f"{test.upper:+.2f} for H1 ({settings.elo1:g} Elo)."
    ]
    effects = ("those games count as losses", "the test leaves those out")
    for name, pairs, effect in zip(sprt.tournament.names, test.forfeits, effects, strict=True):
        if pairs:
            sentences.append(f"{name} forfeited in {plural(pairs, 'pair')}; {effect}.")
    if test.repeats:
        sentences.append(f"The test leaves out {plural(test.repeats, 'pair')} that repeated an earlier one.")
    if test.verdict and 1 < openings < test.sample.pairs / 2:
        sentences.append(f"Each of the {openings:,} openings was played several times; more would make a surer test.")
    return sentences


def _describe_progress(sprt: Sprt, stored: int) -> str:
    """A line that leaves room for a clock in 80 columns. It shows the bound that the LLR is heading for."""
    test = sprt.test
    llr = f"LLR {test.llr:+z.2f}/{test.upper if test.llr >= 0 else test.lower:+.2f}"
    if test.has_the_same_moves:
        return f"{plural(stored, 'game')}: {SAME_MOVES} so far, {llr}"
    if (estimate := test.elo) is None:
        return f"{plural(stored, 'game')}: {llr}"
    elo, low, high = estimate
    error = "" if low is None or high is None else f" ±{(high - low) / 2:.0f}"
    parts = [f"{test.score:.1%}", f"Elo {elo:+.0f}{error}", llr]
    if (pairs := test.pairs_to_go()) is not None:
        games = int(float(f"{2 * ceil(pairs):.2g}"))
        parts.append(f"about {games:,} to go" if stored + games <= sprt.tournament.games else "no end in sight")
    return f"{plural(stored, 'game')}: {', '.join(parts)}"


def _as_json(test: SequentialTest, summary: str) -> dict[str, object]:
    elo, low, high = test.elo or (None, None, None)
    return {
        "verdict": test.verdict,
        "llr": test.llr,
        "stopped": test.stop,
        "same_moves": test.has_the_same_moves,
        "summary": summary,
        "lower": test.lower,
        "upper": test.upper,
        **vars(test.settings),
        "games": 2 * test.pairs,
        "pairs": test.sample.counts,
        "repeated_pairs": test.repeats,
        "effective_pairs": sum(test.sample.weights()),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    }
