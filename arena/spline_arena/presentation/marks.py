"""Each entrant's result in a contest. An entrant is a name, with all of its versions."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..solving.grades import EngineGrade
from .entries import Entry, by_family, current_version
from .exports import inert_in_a_spreadsheet


class Mark(NamedTuple):
    """`rank` is among the `ranked` entrants whose current version is active and has games."""

    name: str
    versions: list[Entry]
    current: Entry
    rank: int | None
    ranked: int


def marks_of(entries: Sequence[Entry]) -> list[Mark]:
    """Best first. The bundled engines are nobody's."""
    families = by_family([entry for entry in entries if not entry.record.is_bundled])
    current = {name: current_version(versions) for name, versions in families.items()}
    in_the_table = {
        name: standing.rank or 0
        for name, (record, standing) in current.items()
        if standing and record.status == "active"
    }
    ranks = {name: rank for rank, name in enumerate(sorted(in_the_table, key=in_the_table.__getitem__), start=1)}
    order = [*ranks, *sorted(families.keys() - ranks.keys())]
    return [Mark(name, families[name], current[name], ranks.get(name), len(ranks)) for name in order]


def marks_as_csv(marks: Sequence[Mark], grades: Mapping[str, EngineGrade], pages: Mapping[str, str]) -> str:
    """`grades` are by entry, and the `pages`' file names by entrant."""
    rows = [_row(mark, grades.get(mark.current.record.name), pages[mark.name]) for mark in marks]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(mark: Mark, grade: EngineGrade | None, page: str) -> dict[str, object]:
    record, standing = mark.current
    cells = {
        "name": mark.name,
        "entry": record.name,
        "status": record.status,
        "rank": mark.rank,
        "mu": standing and round(standing.mu, 3),
        "sigma": standing and round(standing.sigma, 3),
        "games": mark.current.games,
        "score": standing and round(standing.total.share or 0, 4),
        "forfeits": standing.forfeits if standing else 0,
        "mistakes": grade.mistakes if grade and grade.moves else None,
        "decisions": grade.decisions if grade and grade.moves else None,
        "versions": len(mark.versions),
        "added": record.arrived,
        "reason": (record.reason or "").partition("\n")[0],
        "page": page,
    }
    return {key: inert_in_a_spreadsheet(cell) if isinstance(cell, str) else cell for key, cell in cells.items()}
