"""The grades of a run, summed up for the page."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..model.grades import GameGrade
from ..solving.grades import EngineGrade, Evidence, evidence_in, grades_by_engine
from ..solving.judge import LEAST_BLUNDER
from ..store import RunReader
from .charts import Axis, linear_axis


@dataclass(frozen=True)
class Grades:
    """The page's section on grades. `judges` are those whose estimates stand where the solver had no proof."""

    engines: list[EngineGrade]
    games: int
    plies: range
    axis: Axis
    judges: list[str]

    least_blunder = round(100 * LEAST_BLUNDER)

    @property
    def title(self) -> str:
        return "Mistakes" if not self.judges else "Mistakes and blunders" if self.has_proofs else "Blunders"

    @property
    def has_proofs(self) -> bool:
        """Whether mistakes are worth a table: where a judge was needed, only if the solver found a decision."""
        return not self.judges or any(engine.decisions for engine in self.engines)

    @property
    def by_blunders(self) -> list[EngineGrade]:
        judged = (engine for engine in self.engines if engine.estimated)
        return sorted(judged, key=lambda engine: engine.blunders / engine.estimated)


def summarise_grades(run: RunReader) -> Grades | None:
    return sum_up_grades(run.tournament.names, run.grades(), evidence_in(run))


def sum_up_grades(
    names: Sequence[str], grades: Iterable[GameGrade], evidence: Evidence, only: Collection[str] | None = None
) -> Grades | None:
    by_judge = Counter[str | None]()

    def counted() -> Iterator[GameGrade]:
        for grade in grades:
            by_judge[grade.judge] += 1
            yield grade

    totals = grades_by_engine(names, counted(), evidence)
    engines = [engine for engine in totals if only is None or engine.name in only]
    if not by_judge:
        return None
    plies = [ply for engine in engines for ply in engine.decisions_by_ply] or [1]
    axis = linear_axis([0, *(engine.interval[1] for engine in engines if engine.decisions)], least_step=0.01)
    return Grades(engines, by_judge.total(), range(min(plies), max(plies) + 1), axis, sorted(filter(None, by_judge)))
