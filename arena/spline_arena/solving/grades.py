"""The grades of a run, and their file. It lies beside the database, whose one writer may still be at work."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import chain
from statistics import NormalDist
from typing import Any

from ..store import RunReader
from ..support.errors import ArenaError
from ..support.text_file import replace_text

FORMAT_VERSION = 1
GRADES_FILE = "grades.jsonl"

_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Mistake:
    """A move that threw a win away, and the moves known to keep it. Ply 1 is the first move of the game."""

    ply: int
    move: str
    winning: list[str]


@dataclass(frozen=True)
class GameGrade:
    """Plies `first_ply` to `last_ply` are the engines' own. The first `unsolved` of them were beyond `time_ms`."""

    id: int
    white: str
    black: str
    first_ply: int
    last_ply: int
    unsolved: int
    time_ms: int | None
    decisions: list[int]
    mistakes: list[Mistake]

    def mover(self, ply: int) -> str:
        return self.white if ply % 2 else self.black


@dataclass
class EngineGrade:
    name: str
    moves: int = 0
    graded: int = 0
    decisions_by_ply: Counter[int] = field(default_factory=Counter)
    mistakes_by_ply: Counter[int] = field(default_factory=Counter)

    @property
    def decisions(self) -> int:
        return self.decisions_by_ply.total()

    @property
    def mistakes(self) -> int:
        return self.mistakes_by_ply.total()

    @property
    def rate(self) -> float | None:
        return self.mistakes / self.decisions if self.decisions else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the rate, which stays honest at no mistakes."""
        if not self.decisions:
            return 0.0, 1.0
        centre = self.mistakes + _Z_95**2 / 2
        spread = _Z_95 * math.sqrt(self.mistakes * (1 - self.mistakes / self.decisions) + _Z_95**2 / 4)
        total = self.decisions + _Z_95**2
        return max((centre - spread) / total, 0.0), min((centre + spread) / total, 1.0)


def grades_by_engine(names: Iterable[str], games: Iterable[GameGrade]) -> list[EngineGrade]:
    """The totals of each engine, from the lowest rate of mistakes to the highest."""
    engines = {name: EngineGrade(name) for name in names}
    for game in games:
        for ply in range(game.first_ply, game.last_ply + 1):
            engine = engines[game.mover(ply)]
            engine.moves += 1
            engine.graded += ply >= game.first_ply + game.unsolved
        for ply in game.decisions:
            engines[game.mover(ply)].decisions_by_ply[ply] += 1
        for mistake in game.mistakes:
            engines[game.mover(mistake.ply)].mistakes_by_ply[mistake.ply] += 1
    return sorted(engines.values(), key=lambda engine: (engine.rate is None, engine.rate, -engine.decisions))


def stream_grades(run: RunReader) -> Iterator[GameGrade]:
    """The graded games in order, one at a time; none if this run was never graded."""
    path = run.folder / GRADES_FILE
    try:
        with path.open("rb") as file:
            heading = json.loads(file.readline())
            if (version := heading["format_version"]) > FORMAT_VERSION:
                raise ArenaError(f"{path} has format version {version}; upgrade spline-arena to open it")
            if heading["run_started"] == run.started:
                yield from (_read_game(json.loads(line)) for line in file)
    except FileNotFoundError:
        return
    except (ValueError, KeyError, TypeError):
        raise ArenaError(f"{path} is damaged; delete it, and arena grade will make it again") from None


def read_grades(run: RunReader) -> dict[int, GameGrade]:
    return {game.id: game for game in stream_grades(run)}


def write_grades(run: RunReader, games: Iterable[GameGrade]) -> None:
    """A heading, then a game a line. The file appears whole or not at all."""
    heading = {"format_version": FORMAT_VERSION, "run_started": run.started}
    lines = chain([heading], map(asdict, games))
    replace_text(run.folder / GRADES_FILE, (json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def _read_game(fields: dict[str, Any]) -> GameGrade:
    return GameGrade(**{**fields, "mistakes": [Mistake(**mistake) for mistake in fields["mistakes"]]})
