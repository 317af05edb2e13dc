"""The result of `arena suite`, as JSON and as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from ..presentation.figures import percent
from ..solving.suite import BlunderAt, Miss, SuiteResult
from ..support.text import plural
from .layout import Block, columns, paragraph

CAUTION = (
    "This is a regression check, not a rating: an engine that solves fewer positions can still win more games. "
    "For strength, use arena match."
)


def as_json(result: SuiteResult) -> dict[str, Any]:
    fields = {"positions": result.positions, "skipped": result.skipped, **_engine_as_json(result, 0), "note": CAUTION}
    fields |= {"estimated": result.estimated, "judge": result.judge}
    if len(result.engines) > 1:
        fields["new_blunders"] = [blunder._asdict() for blunder in result.blundered_only_by(0, 1)]
        fields["baseline"] = _engine_as_json(result, 1)
        fields["newly_failed"] = [miss._asdict() for miss in result.missed_only_by(0, 1)]
        fields["newly_solved"] = [miss._asdict() for miss in result.missed_only_by(1, 0)]
    return fields


def _engine_as_json(result: SuiteResult, engine: int) -> dict[str, Any]:
    misses = result.misses[engine]
    return {
        "engine": result.engines[engine].name,
        "solved": result.positions - len(misses),
        "failures": [miss._asdict() for miss in misses],
        "blunders": [blunder._asdict() for blunder in result.blunders[engine]],
    }


MISSES_SHOWN = 10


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
    for spec, misses in zip(result.engines, result.misses, strict=True):
        solved = result.positions - len(misses)
        share = percent(solved / result.positions)
        rows.append(["", spec.name, str(spec.limit), f"{result.positions:,}", f"{solved:,}", share])
    yield columns(["", "Engine", "Limit", "Positions", "Solved", "Share"], rows)
    name = result.engines[0].name
    if len(result.engines) == 1:
        yield _list_misses(f"{name} throws the win away in", result.misses[0])
    else:
        baseline, gained = result.engines[1].name, len(result.missed_only_by(1, 0))
        yield _list_misses(
            f"Against {baseline}, {name} newly solves {gained:,}, and newly fails", result.missed_only_by(0, 1)
        )


def _estimated(result: SuiteResult) -> Iterator[Block]:
    rows = [
        ["", spec.name, str(spec.limit), f"{result.estimated:,}", f"{len(blunders):,}"]
        for spec, blunders in zip(result.engines, result.blunders, strict=True)
    ]
    caution = f"The solver has no proof for these positions, so their blunders are estimated, by {result.judge}."
    yield columns(["", "Engine", "Limit", "Positions", "Blunders"], rows) + paragraph(caution)
    name, *baseline = (spec.name for spec in result.engines)
    if baseline:
        yield _list_misses(f"Unlike {baseline[0]}, {name} blunders in", result.blundered_only_by(0, 1))
    else:
        yield _list_misses(f"{name} blunders in", result.blunders[0])


def _list_misses(lead: str, misses: Sequence[Miss | BlunderAt]) -> Block:
    lines = paragraph(f"{lead} {plural(len(misses), 'position')}{':' if misses else '.'}", "bold")
    for miss in misses[:MISSES_SHOWN]:
        advice = f"wins: {' '.join(miss.winning)}" if isinstance(miss, Miss) else f"better: {miss.better}"
        lines.append(Text(f"  {' '.join(miss.moves) or 'the empty board'}"))
        lines += paragraph(f"played {miss.played}; {advice}", bullet="    ")
    if len(misses) > MISSES_SHOWN:
        lines += paragraph(f"... and {len(misses) - MISSES_SHOWN:,} more; --format json lists all.")
    return lines
