"""A tuning's trials, and what they have shown."""

from collections import defaultdict
from collections.abc import Sequence

from ...model.records import Match, OptionValues
from ...ratings.libraries import Floats, np
from ...store import RunReader
from ...store.results import forfeits, played_pairs
from ...support.text import plural
from .space import Space, spell
from .surface import Trial, without_effect

MOST_PATH_POINTS = 200
DEEDS = {"crash": "crashed", "time": "lost on time", "illegal": "played an illegal move"}
# An option is blamed if the sides within its span of failures failed this many times as often as the sides overall.
TELLING_RATIO = 1.5


class Search:
    """Feeds an optimiser with a run's trials in schedule order, up to the first that is missing."""

    def __init__(self, run: RunReader, planned: Sequence[Match]) -> None:
        self._run = run
        self.space = Space(run.tournament.tune)
        self.start = self.space.settings(self.space.start)
        self.pairs = run.tournament.games // 2
        self.trials: dict[int, Trial] = {}
        """By the id of their first game."""
        self._waiting = {match.first_id: match for match in planned}
        self._optimiser = self.space.optimiser(self._pace())
        self._path = [(0, self._optimiser.best)]
        self.catch_up()

    @property
    def planned(self) -> int:
        return len(self.trials) + len(self._waiting)

    @property
    def is_complete(self) -> bool:
        return len(self.trials) == self.pairs

    @property
    def path(self) -> list[tuple[int, Floats]]:
        """The best point after so many games, up to the present."""
        return [*self._path, (2 * len(self.trials), self._optimiser.best)]

    @property
    def best(self) -> OptionValues:
        return self.space.settings(self.space.values(self._optimiser.best))

    def propose(self, match: Match) -> Match:
        """The match as the next trial, with values for each side."""
        dice = np.random.default_rng([self._run.tournament.seed, match.first_id])
        first, second = (self.space.settings(self.space.values(p, dice)) for p in self._optimiser.propose(dice))
        self._waiting[match.first_id] = trial = match._replace(first_options=first, second_options=second)
        return trial

    def catch_up(self) -> None:
        if not self._waiting:
            return
        for pair in played_pairs(self._run, after=next(reversed(self.trials), -1) + 1):
            if pair.first_id != next(iter(self._waiting), None):
                return
            match = self._waiting.pop(pair.first_id)
            first, second = map(self.space.point, (match.first_options, match.second_options))
            self.trials[pair.first_id] = trial = Trial(first, second, pair.half_points / 4)
            self._optimiser.learn(trial)
            self._optimiser.pairs = self._pace()
            if len(self.trials) % (self.pairs // MOST_PATH_POINTS + 1) == 0:
                self._path.append((2 * len(self.trials), self._optimiser.best))

    def tuned(self) -> OptionValues:
        """The best values, but for those of options that made no difference, which keep their start."""
        idle, start = self.idle_options(), dict(self.start)
        return tuple((name, start[name] if name in idle else value) for name, value in self.best)

    def idle_options(self) -> list[str]:
        if not self.is_complete:
            return []
        names, blamed = self.space.names, self.forfeits().values()
        return [names[at] for at in without_effect([*self.trials.values()]) if names[at] not in blamed]

    def forfeits(self) -> dict[str, str | None]:
        """A sentence for each reason for which trials were forfeited, and the option that it blames, if any."""
        failures: dict[str, dict[int, Floats]] = defaultdict(dict)
        for game_id, _, reason, winner in forfeits(self._run, up_to=max(self.trials, default=-1) + 1):
            is_first_game = game_id % 2 == 1
            if trial := self.trials.get(game_id if is_first_game else game_id - 1):
                failures[reason][game_id] = trial.first if is_first_game == (winner == "black") else trial.second
        return dict(self._describe_forfeits(reason, points) for reason, points in failures.items())

    def _describe_forfeits(self, reason: str, points: dict[int, Floats]) -> tuple[str, str | None]:
        space, trials = self.space, self.trials.values()
        first_id, first_point = next(iter(points.items()))
        first_values = ", ".join(f"{name} {value}" for name, value in space.settings(space.values(first_point)))
        failed = np.array(list(points.values()))
        sides = np.array([trial[:2] for trial in trials]).reshape(-1, len(first_point))
        least, most = failed.min(axis=0), failed.max(axis=0)
        share_within = ((least <= sides) & (sides <= most)).mean(axis=0)
        suspect, span = int(share_within.argmin()), ""
        if len(failed) > 2 and share_within[suspect] * TELLING_RATIO < 1:
            low, high = (spell(space.values(end)[suspect]) for end in (least, most))
            span = f", always with {space.names[suspect]} {low if low == high else f'from {low} to {high}'}"
        how_often = f"The engine {DEEDS[reason]} in {plural(len(failed), 'game')}{span}."
        blamed = space.names[suspect] if span else None
        return f"{how_often} The first was game {first_id}: {first_values}.", blamed

    def _pace(self) -> int:
        """The tuning's length in pairs as it was at the next trial, so that lengthening it changes no earlier step."""
        earlier = (games // 2 for games in self._run.tournament.earlier_lengths)
        return next((pairs for pairs in earlier if pairs > len(self.trials)), self.pairs)
