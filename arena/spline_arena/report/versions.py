"""A league's versions on the page: each name's ratings in the order of their arrival."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from typing import NamedTuple

from ..model.engine_record import EngineRecord
from ..model.league_state import current_version
from ..presentation.entries import by_family
from ..ratings.results import Entry, Standing
from .charts import Axis, rating_axis

MOST_LABELS = 10


class Version(NamedTuple):
    """One entry in its family's chart, at `x` from 0 to 100."""

    record: EngineRecord
    standing: Standing | None
    added: datetime | None
    x: float
    is_labelled: bool
    is_current: bool


class Family(NamedTuple):
    name: str
    versions: list[Version]

    @property
    def rated(self) -> list[Version]:
        return [version for version in self.versions if version.standing]

    @property
    def axis(self) -> Axis:
        standings = (version.standing for version in self.versions)
        return rating_axis((standing.mu, standing.sigma) for standing in standings if standing)


@dataclass(frozen=True)
class Versions:
    """The page's section on versions. `older` are the entries that the switch hides."""

    charted: list[Family]
    uncharted: list[Version]
    older: frozenset[str]


def lay_out_versions(entries: Sequence[Entry], even_founders: bool = False) -> Versions | None:
    """The section on versions, or None if nobody has arrived since the start, as in any run but a league."""
    families = [versions for versions in by_family(entries).values() if even_founders or versions[-1].record.arrived]
    if not families:
        return None
    lineages = sorted(map(_family, families), key=_best_first)
    charted = [lineage for lineage in lineages if len(lineage.rated) > 1]
    uncharted = [version for lineage in lineages if len(lineage.rated) < 2 for version in lineage.versions[::-1]]
    older = (version.record.name for lineage in lineages for version in lineage.versions if not version.is_current)
    return Versions(charted, uncharted, frozenset(older))


def _best_first(family: Family) -> float:
    return next((-each.standing.mu for each in family.versions if each.is_current and each.standing), float("inf"))


def _family(entries: Sequence[Entry]) -> Family:
    current, labels_apart = current_version([entry.record for entry in entries]), ceil(len(entries) / MOST_LABELS)
    versions = [
        Version(
            entry.record,
            entry.standing,
            datetime.fromisoformat(entry.record.arrived) if entry.record.arrived else None,
            round(100 * (place + 0.5) / len(entries), 2),
            is_labelled=(len(entries) - 1 - place) % labels_apart == 0,
            is_current=entry.record is current,
        )
        for place, entry in enumerate(entries)
    ]
    return Family(current.family or current.name, versions)
