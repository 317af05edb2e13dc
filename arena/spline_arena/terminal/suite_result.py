"""The result of `arena suite`, as JSON and as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from ..presentation.figures import percent
from ..solving.suite import BlunderAt, EngineResult, Miss, SuiteResult
from ..support.text import plural
from .layout import Block, columns, paragraph

MISSES_SHOWN = 10
CAUTION = (
    "This is a regression check, not a rating: an engine that solves fewer positions can still win more games. "
    "For strength, use arena match."
)


def as_json(result: SuiteResult) -> dict[str, Any]:
    engine, *baselines = result.engines
    fields = {"positions": result.positions, "skipped": result.skipped, **_engine_as_json(engine, result.positions)}
    fields |= {"note": CAUTION, "estimated": result.estimated, "judge": result.judge}
    for baseline in baselines:
        fields["baseline"] = _engine_as_json(baseline, result.positions)
        fields["new_blunders"] = [blunder._asdict() for blunder in engine.unlike(baseline).blunders]
        fields["newly_failed"] = [miss._asdict() for miss in engine.unlike(baseline).misses]
        fields["newly_solved"] = [miss._asdict() for miss in baseline.unlike(engine).misses]
    return fields


def _engine_as_json(engine: EngineResult, positions: int) -> dict[str, Any]:
    return {
        "engine": engine.spec.name,
        "solved": positions - len(engine.misses),
        "failures": [miss._asdict() for miss in engine.misses],
        "blunders": [blunder._asdict() for blunder in engine.blunders],
    }


def as_text(result: SuiteResult) -> Iterator[Block]:
    if result.positions:
        yield from _proved(result)
    if result.estimated:
        yield from _estimated(result)
    if result.skipped:
        yield paragraph(f"Left out: {plural(result.skipped, 'position')} in which the side to move has no win.")
    yield paragraph(CAUTION)


def _proved(result: SuiteResult) -> Iterator[Block]:
    rows = []
    for spec, misses, _ in result.engines:
        solved = result.positions - len(misses)
        share = percent(solved / result.positions)
        rows.append(["", spec.name, str(spec.limit), f"{result.positions:,}", f"{solved:,}", share])
    yield columns(["", "Engine", "Limit", "Positions", "Solved", "Share"], rows)
    first, last = result.engines[0], result.engines[-1]
    if first is last:
        yield _list_misses(f"{first.spec.name} throws the win away in", first.misses)
    else:
        gain = f"{first.spec.name} newly solves {len(last.unlike(first).misses):,}"
        yield _list_misses(f"Against {last.spec.name}, {gain}, and newly fails", first.unlike(last).misses)


def _estimated(result: SuiteResult) -> Iterator[Block]:
    rows = [
        ["", spec.name, str(spec.limit), f"{result.estimated:,}", f"{len(blunders):,}"]
        for spec, _, blunders in result.engines
    ]
    caution = f"The solver has no proof for these positions, so their blunders are estimated, by {result.judge}."
    yield columns(["", "Engine", "Limit", "Positions", "Blunders"], rows) + paragraph(caution)
    first, last = result.engines[0], result.engines[-1]
    if first is last:
        yield _list_misses(f"{first.spec.name} blunders in", first.blunders)
    else:
        yield _list_misses(f"Unlike {last.spec.name}, {first.spec.name} blunders in", first.unlike(last).blunders)


def _list_misses(lead: str, misses: Sequence[Miss | BlunderAt]) -> Block:
    lines = paragraph(f"{lead} {plural(len(misses), 'position')}{':' if misses else '.'}", "bold")
    for miss in misses[:MISSES_SHOWN]:
        advice = f"wins: {' '.join(miss.winning)}" if isinstance(miss, Miss) else f"better: {miss.better}"
        lines.append(Text(f"  {' '.join(miss.moves) or 'the empty board'}"))
        lines += paragraph(f"played {miss.played}; {advice}", bullet="    ")
    if len(misses) > MISSES_SHOWN:
        lines += paragraph(f"... and {len(misses) - MISSES_SHOWN:,} more; --format json lists all.")
    return lines
