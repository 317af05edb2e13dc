"""The grades of a run, summed up for each engine."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import NormalDist

from ..model.grades import GameGrade as GameGrade
from ..model.grades import Mistake as Mistake

_Z_95 = NormalDist().inv_cdf(0.975)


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
