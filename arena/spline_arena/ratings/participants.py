"""Who is rated, and whom the scale is fixed on."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..model.engine_record import EngineRecord


class Participants(NamedTuple):
    """The engines of a table, with what the ratings need to know of their arrival."""

    names: list[str]
    """The founders, who were there from the start, by name; then the others in the order of their arrival."""
    founders: int
    disqualified: frozenset[str]
    families: dict[str, str]

    @staticmethod
    def of(records: Iterable[EngineRecord]) -> "Participants":
        admitted = [record for record in records if record.spec]
        founders = sorted({record.name for record in admitted if record.arrived is None})
        names = list(dict.fromkeys([*founders, *(record.name for record in admitted)]))
        disqualified = frozenset(record.name for record in admitted if record.status == "disqualified")
        families = {record.name: record.family or record.name for record in admitted}
        return Participants(names, len(founders), disqualified, families)

    def previous_versions(self, players: Collection[str]) -> dict[str, str]:
        """For each engine that has one, the last of its family to have arrived before it and played soundly."""
        previous, latest = {}, dict[str, str]()
        for name in self.names:
            if self.families[name] in latest:
                previous[name] = latest[self.families[name]]
            if name in players and name not in self.disqualified:
                latest[self.families[name]] = name
        return previous

    def anchors(self, players: Collection[str]) -> list[str]:
        """The engines that average 25: the founders or, with none, the first to arrive. So arrivals move nobody.

        One that has no games, or has only forfeited them, would widen every other engine's interval.
        """
        sound = {name for name in players if name not in self.disqualified} or set(players or self.names)
        founders = [name for name in self.names[: self.founders] if name in sound]
        return founders or [name for name in self.names if name in sound][:1]
