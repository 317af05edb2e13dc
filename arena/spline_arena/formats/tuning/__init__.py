"""Better option values by self-play: trials of a pair of games each, then a check of the result against the start.

Every run loads this module, so those of the package that need numpy are imported only by a tuning.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from spline_protocol.messages import Option

from ...model.keys import LONGEST_NAME
from ...model.records import GameRecord, Match
from ...model.tournament import Tournament
from ...store import RunReader
from ...support.bundled import has_fresh_openings
from ...support.errors import BadInput
from ...support.text import shell_command
from ..base import Format, Lengthening
from ..conclusion import Conclusion
from .ranges import settle_ranges

TUNED, START = " (tuned)", " (start)"
"""After the engine's name, these name the two sides of the check."""
TRIALS, CHECK = 1, 2
CHECK_SHARE, SHORTEST_CHECK = 0.2, 100
OPTIONS_IN_THE_STATUS = 2


class Tuning(Format):
    name = "tuning"
    title = "Tuning"
    usual_games = 2000
    exact_engines = 1
    plans_ahead = True
    can_be_lengthened = True

    @classmethod
    def complete(cls, tournament: Tournament) -> Tournament:
        [engine] = tournament.engines
        usual_check = max(2 * round(CHECK_SHARE * tournament.games / 2), SHORTEST_CHECK)
        name = engine.name.removesuffix(TUNED)[: LONGEST_NAME - len(TUNED)]  # A run's config.yaml has the suffix.
        engines = replace(engine, name=name + TUNED), replace(engine, name=name + START)
        return replace(tournament, engines=engines, check=tournament.check or usual_check)

    @classmethod
    def settle(cls, tournament: Tournament, declared: Mapping[str, Mapping[str, Option]]) -> Tournament:
        engine = tournament.engines[0]
        return replace(tournament, tune=settle_ranges(tournament.tune, declared[engine.name], engine))

    def __init__(self, run: RunReader) -> None:
        from .search import Search

        super().__init__(run)
        matches = list(run.matches())
        self._search = search = Search(run, [match for match in matches if match.round == TRIALS])
        # A check that came before the tuning was lengthened no longer counts.
        is_checked = search.planned == search.pairs and matches[-1].round == CHECK
        self._checked = matches[-1].first_options if is_checked else None
        # The check's openings are the last of the run's, and no trial plays them.
        self._check_openings = min(self.tournament.check // 2, run.count_openings() // 2)
        self._trial_openings = run.count_openings() - self._check_openings

    def next_matches(self) -> Sequence[Match]:
        search, tuned = self._search, self.tournament.names[0]
        if search.planned == search.pairs:
            return self._check() if search.is_complete and not self._checked else []
        first_id, opening = self.run.last_planned_id() + 1, search.planned % self._trial_openings
        return [search.propose(Match(TRIALS, tuned, tuned, first_id, 2, opening))]

    def lengthened(self, games: int) -> Lengthening:
        if any(match.round == CHECK for match in self.run.unfinished_matches()):
            resume = shell_command("arena", "resume", self.run.folder)
            raise BadInput(f"the tuning's check has begun, so finish it before you lengthen the tuning: {resume}")
        lengths = (*self.tournament.earlier_lengths, self.tournament.games)
        checks = [game_id for match in self.run.matches() if match.round == CHECK for game_id in match.ids]
        return Lengthening(replace(self.tournament, games=games, earlier_lengths=lengths), superseded=checks)

    def planned_games(self) -> int:
        return self.tournament.games + (self.tournament.check if self._checked or not self.run.finished else 0)

    def observe(self, games: Sequence[GameRecord]) -> None:
        self._search.catch_up()

    def status(self) -> str:
        if self._search.is_complete:
            return "checking the tuned values"
        return ", ".join(map(" ".join, self._search.best[:OPTIONS_IN_THE_STATUS]))

    def conclusion(self) -> Conclusion:
        from .verdict import conclusion_of

        return conclusion_of(self.run, self._search, self._checked)

    def _check(self) -> list[Match]:
        """The check, unless no value moved: a match for each pass through its openings, or one on fresh ones."""
        games, (tuned, start) = self.tournament.check, self.tournament.names
        sides = self._search.tuned(), self._search.start
        if sides[0] == sides[1]:
            return []
        self._checked = sides[0]
        one_pass = games if has_fresh_openings(self.tournament.openings) else 2 * self._check_openings or games
        return self._numbered(
            Match(CHECK, tuned, start, 0, min(one_pass, games - done), self._trial_openings, *sides)
            for done in range(0, games, one_pass)
        )
