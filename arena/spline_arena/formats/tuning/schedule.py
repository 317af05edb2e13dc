"""A tuning's schedule: the trials, a pair of games each, and then the check of the tuned values against the start."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from spline_protocol.messages import Option

from ...model.records import GameRecord, Match
from ...model.tournament import Tournament
from ...store import RunReader
from ...store.results import played_pairs
from ...support.bundled import has_fresh_openings
from ...support.errors import BadInput
from ...support.text import shell_command
from ..base import Format, Lengthening
from ..conclusion import Conclusion
from .ranges import settle_ranges

# Every run loads this module, and should not wait for the numpy that these bring.
if TYPE_CHECKING:
    from ...ratings.libraries import Floats
    from .surface import Trial
    from .verdict import TuningState

TUNED, START = "tuned", "start"
TRIALS, CHECK = 1, 2
CHECK_SHARE, SHORTEST_CHECK = 0.2, 100
MOST_PATH_POINTS = 200
OPTIONS_IN_THE_STATUS = 2


class Tuning(Format):
    """The format of a tuning. The optimiser hears of the trials in schedule order, up to the first that is missing."""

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
        engines = replace(engine, name=TUNED), replace(engine, name=START)
        return replace(tournament, engines=engines, check=tournament.check or usual_check)

    @classmethod
    def settle(cls, tournament: Tournament, declared: Mapping[str, Mapping[str, Option]]) -> Tournament:
        return replace(tournament, tune=settle_ranges(tournament.tune, declared[TUNED], tournament.engines[0]))

    def __init__(self, run: RunReader) -> None:
        from .space import Space

        super().__init__(run)
        self._space = Space(self.tournament.tune)
        self._pairs = self.tournament.games // 2
        self._optimiser = self._space.optimiser(self._pace(0))
        self._trials: dict[int, Trial] = {}
        self._path: list[tuple[int, Floats]] = [(0, self._optimiser.best)]
        matches = list(run.matches())
        self._unheard = {match.first_id: match for match in matches if match.round == TRIALS}
        # A check that came before the tuning was lengthened no longer counts.
        is_checked = len(self._unheard) == self._pairs and matches[-1].round == CHECK
        self._checked = matches[-1].first_options if is_checked else None
        # The check's openings are the last of the run's, and no trial plays them.
        self._check_openings = min(self.tournament.check // 2, run.count_openings() // 2)
        self._trial_openings = run.count_openings() - self._check_openings
        self._catch_up()

    def next_matches(self) -> Sequence[Match]:
        if len(self._trials) + len(self._unheard) < self._pairs:
            return [self._trial(self.run.last_planned_id() + 1)]
        return [] if self._unheard or self._checked else self._check()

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
        if self._unheard:
            self._catch_up()

    def status(self) -> str:
        from .space import spell

        if len(self._trials) == self._pairs:
            return "checking the tuned values"
        values = zip(self._space.names[:OPTIONS_IN_THE_STATUS], self._space.values(self._optimiser.best), strict=False)
        return ", ".join(f"{name} {spell(value)}" for name, value in values)

    def conclusion(self) -> Conclusion:
        from .verdict import conclusion_of

        return conclusion_of(self.run, self._state())

    def _state(self) -> TuningState:
        from .verdict import TuningState

        path = [*self._path, (2 * len(self._trials), self._optimiser.best)]
        return TuningState(self._space, self._trials, path, self._check_openings, self._checked)

    def _pace(self, heard: int) -> int:
        """The tuning's length in pairs as it was at this trial, so that lengthening it changes no earlier step."""
        return next((games // 2 for games in self.tournament.earlier_lengths if games // 2 > heard), self._pairs)

    def _trial(self, first_id: int) -> Match:
        from ...ratings.libraries import np

        dice = np.random.default_rng([self.tournament.seed, first_id])
        first, second = (self._space.settings(self._space.values(p, dice)) for p in self._optimiser.propose(dice))
        opening = (len(self._trials) + len(self._unheard)) % self._trial_openings
        self._unheard[first_id] = match = Match(TRIALS, TUNED, TUNED, first_id, 2, opening, first, second)
        return match

    def _check(self) -> list[Match]:
        """A match for each pass through its openings, or one that goes on to fresh ones. None if nothing moved."""
        from .verdict import tuned_values

        games, space = self.tournament.check, self._space
        sides = space.settings(tuned_values(self.run, self._state())), space.settings(space.start)
        if sides[0] == sides[1]:
            return []
        self._checked = sides[0]
        one_pass = games if has_fresh_openings(self.tournament.openings) else 2 * self._check_openings or games
        return self._numbered(
            Match(CHECK, TUNED, START, 0, min(one_pass, games - done), self._trial_openings, *sides)
            for done in range(0, games, one_pass)
        )

    def _catch_up(self) -> None:
        from .surface import Trial

        for pair in played_pairs(self.run, after=next(reversed(self._trials), -1) + 1):
            if pair.first_id != next(iter(self._unheard), None):
                return
            match = self._unheard.pop(pair.first_id)
            first, second = map(self._space.point, (match.first_options, match.second_options))
            self._trials[pair.first_id] = trial = Trial(first, second, pair.half_points / 4)
            self._optimiser.learn(trial)
            self._optimiser.pairs = self._pace(len(self._trials))
            if len(self._trials) % (self._pairs // MOST_PATH_POINTS + 1) == 0:
                self._path.append((2 * len(self._trials), self._optimiser.best))
