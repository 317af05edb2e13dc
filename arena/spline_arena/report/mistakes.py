"""The grades of a run, summed up for the page."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..model.grades import GameGrade
from ..solving.grades import EngineGrade, grades_by_engine
from ..store import RunReader
from .charts import Axis, linear_axis


@dataclass(frozen=True)
class Grades:
    engines: list[EngineGrade]
    games: int
    embedded: dict[int, GameGrade]
    plies: range
    axis: Axis

    @property
    def moves(self) -> int:
        return sum(engine.moves for engine in self.engines)

    @property
    def graded_moves(self) -> int:
        return sum(engine.graded for engine in self.engines)


def summarise_grades(run: RunReader, embedded_ids: Collection[int]) -> Grades | None:
    return sum_up_grades(run.tournament.names, run.grades(), embedded_ids)


def sum_up_grades(
    names: Sequence[str],
    grades: Iterable[GameGrade],
    embedded_ids: Collection[int],
    only: Collection[str] | None = None,
) -> Grades | None:
    embedded, games = {}, 0

    def noting_embedded() -> Iterator[GameGrade]:
        nonlocal games
        for grade in grades:
            games += 1
            if grade.id in embedded_ids:
                embedded[grade.id] = grade
            yield grade

    engines = [engine for engine in grades_by_engine(names, noting_embedded()) if only is None or engine.name in only]
    if not games:
        return None
    plies = [ply for engine in engines for ply in engine.decisions_by_ply] or [1]
    axis = linear_axis([0, *(engine.interval[1] for engine in engines if engine.decisions)], least_step=0.01)
    return Grades(engines, games, embedded, range(min(plies), max(plies) + 1), axis)
