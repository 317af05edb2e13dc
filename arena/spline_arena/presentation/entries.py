"""A league's entries, as its list, its page and its marks show them."""

from collections.abc import Mapping, Sequence

from ..model.engine_record import EngineRecord
from ..model.league_state import Entrant
from ..ratings.results import Entry, Placement, Ratings
from ..support.text import listing, plural
from .figures import chance


def entries_of(records: Sequence[EngineRecord], ratings: Ratings) -> list[Entry]:
    standings = {standing.name: standing for standing in ratings.standings if standing.rank}
    return [Entry(record, standings.get(record.name)) for record in records]


def by_family(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Each name's versions, oldest first."""
    families: dict[str, list[Entry]] = {}
    for entry in entries:
        families.setdefault(entry.record.family or entry.record.name, []).append(entry)
    return families


def entry_as_json(entry: Entry, entrants: Mapping[str, Entrant], ranks: Mapping[str, int]) -> dict[str, object]:
    record, standing = entry
    owner = entrants.get(record.family or "")
    return {
        **({"ids": [person.id for person in owner.people]} if owner and owner.people else {}),
        "name": record.name,
        "status": record.status,
        "reason": record.reason,
        "family": record.family,
        "version": record.version,
        "added": record.arrived,
        "note": record.note,
        "options": record.spec and record.spec.options,
        "revision": record.revision,
        "digest": record.digest,
        "folder": record.spec and record.spec.base,
        "games": entry.games,
        "rank": ranks.get(record.name),
        "mu": standing and standing.mu,
        "sigma": standing and standing.sigma,
    }


def describe_inactive(entries: Sequence[Entry]) -> list[str]:
    """Notes on the entries that stay in the table, though they play no more."""
    gone = {
        heading: [record.name for record, standing in entries if standing and record.status == status]
        for heading, status in (("Retired", "retired"), ("Set aside", "disqualified"))
    }
    return [f"{heading}: {listing(names)}." for heading, names in gone.items() if names]


def describe_placement(placement: Placement) -> str:
    row, rank, ranked, placed = placement
    rating = f"{row.mu:.1f}" + (f" ± {2 * row.sigma:.1f}" if row.sigma else "")
    place = f"#{rank} of {ranked}, " if rank else ""
    sentence = f"{row.name} is {place}at {rating} after {plural(row.total.games, 'game')}"
    sentence += "." if placed else ", and is not yet placed."
    if row.previous:
        sentence += f" Chance that it is stronger than {row.previous}: {chance(row.better_than_previous)}."
    return sentence
