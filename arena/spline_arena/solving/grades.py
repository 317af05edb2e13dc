"""The grades of a run, and their file. It lies beside the database, whose one writer may still be at work."""

import json
import math
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from statistics import NormalDist
from typing import Any

from ..errors import ArenaError
from ..store import Run

FORMAT_VERSION = 1
GRADES_FILE = "grades.json"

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


def read_grades(run: Run) -> dict[int, GameGrade]:
    """The graded games by id; none if this run was never graded."""
    path = run.folder / GRADES_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise ArenaError(f"{path} has format version {stored['format_version']}; upgrade spline-arena to open it")
        if stored["run_started"] != run.started:
            return {}
        return {game["id"]: _read_game(game) for game in stored["games"]}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        raise ArenaError(f"{path} is damaged; delete it, and arena grade will make it again") from None


def write_grades(run: Run, games: Iterable[GameGrade]) -> None:
    """The file appears whole or not at all."""
    stored = {"format_version": FORMAT_VERSION, "run_started": run.started, "games": [asdict(game) for game in games]}
    draft = run.folder / f"{GRADES_FILE}.{os.getpid()}.draft"
    try:
        draft.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")
        draft.replace(run.folder / GRADES_FILE)
    except BaseException:
        if draft.exists():
            draft.unlink()
        raise


def _read_game(fields: dict[str, Any]) -> GameGrade:
    return GameGrade(**{**fields, "mistakes": [Mistake(**mistake) for mistake in fields["mistakes"]]})
