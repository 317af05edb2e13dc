"""One match, which ends as soon as it is clear whether the first engine is stronger than the second."""

from collections.abc import Iterable, Sequence
from math import ceil

from ..model.events import Advanced
from ..model.records import GameRecord
from ..ratings import HeadToHead, Ratings
from ..ratings.sprt import CAUTION, SequentialTest, Stop
from ..store import RunReader
from ..store.results import played_pairs
from ..support.bundled import has_fresh_openings
from ..support.text import plural
from .conclusion import Conclusion, Curve, Findings, Headline
from .fixed import FixedPairings


class Sprt(FixedPairings):
    """One match that stops once a sequential probability ratio test has a verdict.

    `test` is the state after every stored pair up to the first gap in the schedule, or up to the verdict.
    """

    name = "sprt"
    title = "SPRT"
    # A test ends by itself, and hardly any could end within the 40 games of another format's match.
    usual_games = 10_000
    exact_engines = 2
    verdicts = (Stop.H1, Stop.H0)

    def __init__(self, run: RunReader) -> None:
        super().__init__(run)
        book_size = self.tournament.games if has_fresh_openings(self.tournament.openings) else run.count_openings()
        self.test = SequentialTest(self.tournament.sprt, book_size)
        self._catch_up()

    def pairings(self) -> Iterable[tuple[str, str]]:
        first, second = self.tournament.names
        return [(first, second)]

    def observe(self, games: Sequence[GameRecord]) -> None:
        if any(game.id <= 2 * self.test.pairs + 2 for game in games):
            self._catch_up()

    @property
    def decided(self) -> bool:
        return self.test.stop is not None

    def progress(self, stored: int) -> Advanced:
        """The test's state, with no total: a bar towards the most games would promise a wait that seldom comes."""
        return Advanced(describe_progress(self, stored), stored)

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        return not self.decided and not self.test.all_split

    def head_to_head(self, ratings: Ratings) -> HeadToHead | None:
        """The test's own figures, which end at its verdict and allow for its stopping there."""
        first, second = self.tournament.names
        return self.test.sample.head_to_head(first, second, CAUTION)

    def conclusion(self) -> Conclusion:
        test, settings, players = self.test, self.tournament.sprt, " against ".join(self.tournament.names)
        verdict, *evidence = describe_sprt(self)
        h0, h1 = f"{settings.elo0:g} Elo", f"{settings.elo1:g} Elo"
        heading = f"SPRT of {players}: H0 {h0}, H1 {h1}, alpha {settings.alpha:g}, beta {settings.beta:g}"
        bounds = {f"H1: {h1}": test.upper, f"H0: {h0}": test.lower}
        return Conclusion(
            "SPRT",
            f"The log-likelihood ratio of {players}, pair by pair, with α {settings.alpha:g} and β {settings.beta:g}. "
            "The test ends at either bound.",
            [Curve("The log-likelihood ratio", test.path, bounds), Findings(heading, evidence, verdict)],
            {"sprt": sprt_as_json(self)},
            Headline(verdict),
            test.verdict,
        )

    def _catch_up(self) -> None:
        test = self.test
        for pair in played_pairs(self.run, after=2 * test.pairs):
            if test.stop or pair.first_id != 2 * test.pairs + 1:
                return
            test.add(pair)


def describe_sprt(sprt: Sprt) -> list[str]:
    """The verdict, then the figures behind it, as sentences."""
    test = sprt.test
    figures = (
        f"LLR {test.llr:+.2f} after {plural(2 * test.pairs, 'game')}; bounds {test.lower:+.2f}, {test.upper:+.2f}."
    )
    sentences = _verdict(sprt), figures, _short_book(sprt), _left_out(sprt)
    return [sentence for sentence in sentences if sentence]


def describe_progress(sprt: Sprt, stored: int) -> str:
    """A line that leaves room for a clock in 80 columns. It shows the bound that the LLR is heading for."""
    test = sprt.test
    llr = f"LLR {test.llr:+.2f}/{test.upper if test.llr >= 0 else test.lower:+.2f}"
    if (estimate := test.elo) is None:
        return f"{plural(stored, 'game')}: {llr}"
    elo, low, high = estimate
    error = "" if low is None or high is None else f" ±{(high - low) / 2:.0f}"
    parts = [f"{test.score:.1%}", f"Elo {elo:+.0f}{error}", llr]
    if (pairs := test.pairs_to_go()) is not None:
        games = int(float(f"{2 * ceil(pairs):.2g}"))
        parts.append(f"about {games:,} to go" if stored + games <= sprt.tournament.games else "no end in sight")
    return f"{plural(stored, 'game')}: {', '.join(parts)}"


def sprt_as_json(sprt: Sprt) -> dict[str, object]:
    test, settings = sprt.test, sprt.tournament.sprt
    elo, low, high = test.elo or (None, None, None)
    return {
        "verdict": test.verdict,
        "llr": test.llr,
        "stopped": test.stop,
        "summary": _verdict(sprt),
        "lower": test.lower,
        "upper": test.upper,
        **vars(settings),
        "games": 2 * test.pairs,
        "pairs": test.sample.counts,
        "repeated_pairs": test.repeats,
        "effective_pairs": sum(test.sample.weights()),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    }


def _verdict(sprt: Sprt) -> str:
    test, settings = sprt.test, sprt.tournament.sprt
    first, second = sprt.tournament.names
    if test.stop is Stop.H1:
        if settings.elo0 < 0:
            return f"H1 accepted: {first} is not {-settings.elo0:g} Elo or more weaker than {second}."
        margin = f" by more than {settings.elo0:g} Elo" if settings.elo0 else ""
        return f"H1 accepted: {first} is stronger than {second}{margin}."
    if test.stop is Stop.H0:
        if settings.elo1 > 0:
            return f"H0 accepted: {first} is not {settings.elo1:g} Elo or more stronger than {second}."
        margin = f" by more than {-settings.elo1:g} Elo" if settings.elo1 else ""
        return f"H0 accepted: {first} is weaker than {second}{margin}."
    if test.stop is Stop.ONLY_REPEATS:
        return "No verdict: the engines only repeat their earlier games or results. Use more openings."
    if not test.stop and 2 * test.pairs < sprt.tournament.games:
        return "No verdict yet."
    if test.all_split:
        return "No verdict: every pair was split, so the openings do not separate these engines."
    return f"No verdict within the limit of {plural(sprt.tournament.games, 'game')}."


def _short_book(sprt: Sprt) -> str | None:
    test, openings = sprt.test, sprt.test.sample.openings
    if test.verdict and 1 < openings < test.pairs / 2:
        return f"Each of the {openings:,} openings was played several times; more openings would make a surer test."
    return None


def _left_out(sprt: Sprt) -> str | None:
    test = sprt.test
    late_games = sprt.run.count() - 2 * test.pairs if test.stop else 0
    parts = [
        test.repeats and f"{plural(test.repeats, 'pair')} that repeated an earlier one",
        late_games and f"{plural(late_games, 'game')} played beyond its end",
    ]
    listed = " and ".join(part for part in parts if part)
    return f"The test leaves out {listed}." if listed else None
