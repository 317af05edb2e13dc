"""Games between simulated engines of known skill, on TrueSkill's scale."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from math import floor, inf, log, sqrt
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

from spline_arena.formats import Format
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.events import ignore
from spline_arena.model.records import GameRecord, GameTask, Match
from spline_arena.model.tournament import EngineSpec, Tournament
from spline_arena.ratings.evidence import DRAWN, LOST, RESULT_OF_WINNER, WON
from spline_arena.ratings.pair_model import NOISE
from spline_arena.running.executors.backlog import Backlog
from spline_arena.running.executors.base import Executor
from spline_arena.running.runner import Runner
from spline_arena.store import RunWriter
from spline_arena.store.results import PlayedPair
from spline_arena.store.tallies import keep_totals
from spline_rules import get_game

PLIES = 14
WINNERS = {result: winner for winner, result in RESULT_OF_WINNER.items()}


class SimulatedOpening(NamedTuple):
    mover: int
    white_lead: float


class SimulatedPair(NamedTuple):
    """The opening's place in the book, White's result in each game, and a number that stands for each game's moves."""

    opening: int
    results: tuple[int, int]
    moves: tuple[float, float]

    @property
    def half_points(self) -> int:
        return self.results[0] + WON - self.results[1]

    def as_stored(self) -> PlayedPair:
        return PlayedPair(0, self.half_points, str(self.opening), (hash(self.moves[0]), hash(self.moves[1])))


@dataclass(frozen=True)
class World:
    """How openings and engines behave.

    `decided` is the share of openings that one side wins whoever plays, and `spread` is the deviation of the others'
    biases. `preference` is the deviation of the gap between two engines from one opening to another. `variety` is the
    chance that an engine varies a move, so at 0 it is deterministic.
    """

    advantage: float = 0
    colour: float = 0
    spread: float = 0
    decided: float = 0
    margin: float = 0
    mixed_movers: bool = False
    preference: float = 0
    variety: float = 1

    def opening(self, chooser: Random) -> SimulatedOpening:
        mover = chooser.randrange(2) if self.mixed_movers else 0
        if chooser.random() < self.decided:
            return SimulatedOpening(mover, chooser.choice((-inf, inf)))
        return SimulatedOpening(mover, chooser.gauss(self.colour + self.advantage * (1 - 2 * mover), self.spread))

    def play(self, chooser: Random, white_gap: float, opening: SimulatedOpening) -> int:
        return self._result(white_gap + opening.white_lead + chooser.gauss(0, NOISE))

    def play_pair(self, chooser: Random, gap: float, opening: SimulatedOpening) -> tuple[int, int]:
        return self.play(chooser, gap, opening), self.play(chooser, -gap, opening)

    def match(self, chooser: Random, gap: float, book: Sequence[SimulatedOpening]) -> Iterator[SimulatedPair]:
        """Pairs without end, round and round the book. Over many openings, games are as in TrueSkill's model."""
        noise = sqrt(NOISE**2 - self.preference**2)

        def games_from(number: int) -> tuple[int, Iterator[tuple[int, float]], Iterator[tuple[int, float]]]:
            own_gap, bias = chooser.gauss(gap, self.preference) if self.preference else gap, book[number].white_lead
            return number, self._games(chooser, bias + own_gap, noise), self._games(chooser, bias - own_gap, noise)

        for number, games, return_games in cycle(map(games_from, range(len(book)))):
            results, moves = zip(next(games), next(return_games), strict=True)
            yield SimulatedPair(number, results, moves)

    def _games(self, chooser: Random, lead: float, noise: float) -> Iterator[tuple[int, float]]:
        """The result and the moves of each game from one start.

        Every ply adds its share of the noise. A game follows the usual line, luck and all, until a move is varied.
        """
        while self.variety == 1:
            luck = chooser.gauss(0, noise)
            yield self._result(lead + luck), luck
        usual = [chooser.gauss(0, noise / sqrt(PLIES)) for _ in range(PLIES)]
        while True:
            same = min(floor(log(1 - chooser.random(), 1 - self.variety)), PLIES) if self.variety else PLIES
            luck = sum(usual[:same]) + chooser.gauss(0, noise * sqrt(1 - same / PLIES))
            yield self._result(lead + luck), luck

    def _result(self, lead: float) -> int:
        return DRAWN if abs(lead) < self.margin else WON if lead > 0 else LOST


class SimulatedLeague(Executor):
    """A real store and runner, with the engines and the referee simulated. Two cores' games are under way at a time.

    Rating never replays a game, so the moves need only be as long and as varied as real ones.
    """

    def __init__(self, folder: Path, founders: Mapping[str, float], world: World, seed: int) -> None:
        self.skills, self._world, self._chooser = dict(founders), world, Random(seed)
        self._cells = get_game().geometry.names
        openings = (world.opening(self._chooser) for _ in range(1000))
        self._book = {tuple(self._chooser.sample(self._cells, 8 + opening.mover)): opening for opening in openings}
        tournament = Tournament(tuple(EngineSpec(name, ("none",)) for name in founders), format="league", seed=seed)
        self._openings = list(self._book)
        self.run = RunWriter.create(folder, tournament, self._openings)
        keep_totals(self.run)

    def add(self, name: str, skill: float, family: str | None = None) -> None:
        self.skills[name] = skill
        self.run.add_engine(EngineRecord(name, EngineSpec(name, ("none",)), arrived=self.run.started, family=family))

    def follow(self, schedule: Format) -> None:
        Runner(self.run, schedule, self, ignore).play_to_the_end()

    def play_match(self, first: str, second: str, games: int) -> None:
        """A match that no format chose."""
        start = self._chooser.randrange(len(self._openings) - games)
        match = Match(1, first, second, self.run.last_planned_id() + 1, games, start)
        colours = (first, second), (second, first)
        tasks = (GameTask(match.first_id + n, *colours[n % 2], self._openings[start + n // 2]) for n in range(games))
        self.run.add_matches([match])
        self.run.add(self._games(tasks))

    def _games(self, tasks: Iterable[GameTask]) -> list[GameRecord]:
        records = []
        for game_id, white, black, opening in tasks:
            winner = WINNERS[
                self._world.play(self._chooser, self.skills[white] - self.skills[black], self._book[opening])
            ]
            moves, reason = [*opening, *self._chooser.choices(self._cells, k=PLIES)], "line" if winner else "repetition"
            figures = [10_000] * PLIES, [None] * PLIES
            records.append(GameRecord(game_id, 1, white, black, moves, len(opening), winner, reason, *figures))
        return records

    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        under_way = []
        while True:
            while len(under_way) < 2 and (batch := backlog.take(None, seconds=1, players=2)):
                under_way.append(batch)
            if not under_way:
                return
            yield self._games(under_way.pop(0).tasks)

    def prepare(self) -> NoReturn:
        raise NotImplementedError("there are no engines to prepare")

    def close(self) -> None:
        self.run.__exit__(None, None, None)
