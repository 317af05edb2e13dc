"""Leagues with a real store, runner and matchmaking, whose games are looked up or drawn from TrueSkill's model."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from spline_arena.books.openings import read_book
from spline_arena.formats import Format
from spline_arena.model.engine_record import EngineRecord
from spline_arena.model.events import ignore
from spline_arena.model.records import GameRecord, GameTask, Match, Opening
from spline_arena.model.tournament import EngineSpec, Tournament
from spline_arena.model.variation import read_variation
from spline_arena.ratings.fit import NOISE
from spline_arena.running.executors.backlog import Backlog
from spline_arena.running.executors.base import Executor
from spline_arena.running.runner import Runner
from spline_arena.store import RunWriter
from spline_rules import get_game

BOOK = list(read_book("hard", get_game()) or ())

Player = Callable[[GameTask], GameRecord]


def by_skill(skills: Mapping[str, float], seed: int) -> Player:
    chooser = Random(seed)

    def play(task: GameTask) -> GameRecord:
        winner = "white" if chooser.gauss(skills[task.white] - skills[task.black], NOISE) > 0 else "black"
        return _won_game(task.opening, winner)._replace(id=task.id, white=task.white, black=task.black)

    return play


@cache
def _won_game(opening: Opening, winner: str) -> GameRecord:
    chooser = Random(0)
    while True:
        variation = read_variation(get_game(), opening)
        while not (outcome := variation.position.outcome):
            variation = variation.then(chooser.choice(variation.position.legal_moves()))
        if outcome.winner == winner:
            plies = len(variation.moves) - len(opening)
            times, reports = [1] * plies, [None] * plies
            return GameRecord(0, 1, "", "", [*variation.moves], len(opening), winner, "line", times, reports)


class SimulatedLeague(Executor):
    """`player` stands in for the engines and the referee. Two cores' games are under way at a time."""

    def __init__(
        self, folder: Path, founders: Iterable[str], player: Player, seed: int, book: Sequence[Opening] = BOOK
    ) -> None:
        self._player, self._chooser, self._book = player, Random(seed), book
        engines = tuple(EngineSpec(name, ("none",)) for name in founders)
        self.run = RunWriter.create(folder, Tournament(engines, format="league", seed=seed), book)

    def add(self, name: str, family: str | None = None) -> None:
        self.run.add_engine(EngineRecord(name, EngineSpec(name, ("none",)), arrived=self.run.started, family=family))

    def follow(self, schedule: Format) -> None:
        Runner(self.run, schedule, self, ignore).play_to_the_end()

    def play_match(self, first: str, second: str, games: int) -> None:
        """A match that no format chose."""
        start = self._chooser.randrange(len(self._book) - games)
        match = Match(1, first, second, self.run.last_planned_id() + 1, games, start)
        colours = (first, second), (second, first)
        tasks = (GameTask(match.first_id + n, *colours[n % 2], self._book[start + n // 2]) for n in range(games))
        self.run.add_matches([match])
        self.run.add([*map(self._player, tasks)])

    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        under_way = []
        while True:
            while len(under_way) < 2 and (batch := backlog.take(None, seconds=1, players=2)):
                under_way.append(batch)
            if not under_way:
                return
            yield [*map(self._player, under_way.pop(0).tasks)]

    def prepare(self) -> NoReturn:
        raise NotImplementedError("there are no engines to prepare")

    def close(self) -> None:
        self.run.__exit__(None, None, None)


@contextmanager
def scratch_league(*settings: Any) -> Iterator[SimulatedLeague]:
    """A league that is thrown away afterwards. One transaction holds it all, which is quicker."""
    with TemporaryDirectory() as folder, SimulatedLeague(Path(folder), *settings) as league, league.run.transaction():
        yield league
