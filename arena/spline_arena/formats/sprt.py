"""One match, which ends as soon as it is clear whether the first engine is stronger than the second."""

from collections.abc import Iterable, Sequence

from ..model.events import Advanced
from ..model.records import GameRecord
from ..ratings import Ratings
from ..store import RunReader
from ..store.results import played_pairs
from .conclusion import Conclusion, Curve, Findings, Headline
from .fixed import FixedPairings
from .sprt_verdict import describe_progress, describe_sprt, sprt_as_json
from .stopping_rule import SequentialTest, Stop


class Sprt(FixedPairings):
    """`test` is the state after every stored pair up to the first gap in the schedule, or up to the verdict."""

    name = "sprt"
    title = "SPRT"
    # A test ends by itself, and hardly any could end within the 40 games of another format's match.
    usual_games = 10_000
    exact_engines = 2
    verdicts = (Stop.H1, Stop.H0)

    def __init__(self, run: RunReader) -> None:
        super().__init__(run)
        self.test = SequentialTest(self.tournament.sprt, run.count_openings())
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
        """With no total, as a bar towards the most games would promise a wait that hardly ever comes."""
        return Advanced(describe_progress(self, stored), stored)

    def longer_run_would_help(self, ratings: Ratings) -> bool:
        return not self.decided and not self.test.all_split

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
            test.add(pair.half_points, hash(pair.opening), None if pair.has_forfeit else hash(pair.moves))
