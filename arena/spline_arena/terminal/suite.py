"""A suite's result as text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ..presentation.figures import percent
from ..presentation.suite import CAUTION
from ..solving.suite import Miss, SuiteResult
from ..support.text import plural
from .layout import Block, columns, paragraph

MISSES_SHOWN = 10


def as_text(result: SuiteResult) -> Iterator[Block]:
    rows = []
    for spec, misses in zip(result.engines, result.misses, strict=True):
        solved = result.positions - len(misses)
        share = percent(solved / result.positions)
        rows.append(["", spec.name, str(spec.limit), f"{result.positions:,}", f"{solved:,}", share])
    table = columns(["", "Engine", "Limit", "Positions", "Solved", "Share"], rows)
    if result.skipped:
        skipped = plural(result.skipped, "position")
        table += paragraph(f"Left out: {skipped} in which the solver proved no win, or no verdict.")
    yield table
    name = result.engines[0].name
    if len(result.engines) == 1:
        yield _list_misses(f"{name} throws the win away in", result.misses[0])
    else:
        baseline, gained = result.engines[1].name, len(result.missed_only_by(1, 0))
        yield _list_misses(
            f"Against {baseline}, {name} newly solves {gained:,}, and newly fails", result.missed_only_by(0, 1)
        )
    yield paragraph(CAUTION)


def _list_misses(lead: str, misses: Sequence[Miss]) -> Block:
    lines = paragraph(f"{lead} {plural(len(misses), 'position')}{':' if misses else '.'}", "bold")
    for moves, played, winning in misses[:MISSES_SHOWN]:
        lines.append(Text(f"  {' '.join(moves) or 'the empty board'}"))
        lines += paragraph(f"played {played}; wins: {' '.join(winning)}", bullet="    ")
    if len(misses) > MISSES_SHOWN:
        lines += paragraph(f"... and {len(misses) - MISSES_SHOWN:,} more; --format json lists all.")
    return lines
