"""Each entrant's rank, marks and flags. Without a roster, each name that is not a bundled engine's is an entrant."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..model.contest import Person
from ..model.engine_record import EngineRecord
from ..model.league_state import Entrant
from ..programs.files import SCRIPT_SUFFIXES, SOURCE_SUFFIXES
from ..ratings import Ratings, Standing
from ..running.search_stats import HABITUAL_SHARE, measure_games
from ..store import RunReader, selections
from ..support.text import listing
from .marks import Mark

GAMES_LOOKED_AT_FOR_OVERRUNS = 60


class Entry(NamedTuple):
    """A league's entry, and its place in the table if it has played."""

    record: EngineRecord
    standing: Standing | None

    @property
    def games(self) -> int:
        return self.standing.total.games if self.standing else 0


@dataclass(frozen=True)
class EntrantResult:
    """`rank` is among the `ranked` entrants whose counting version has games, and `marks` are that version's."""

    entrant: Entrant
    versions: list[Entry]
    rank: int | None = None
    ranked: int = 0
    marks: Sequence[Mark] = ()

    @property
    def name(self) -> str:
        return self.entrant.alias

    @property
    def current(self) -> Entry | None:
        return next((entry for entry in self.versions if entry.record is self.entrant.current), None)

    @property
    def people(self) -> Sequence[Person | None]:
        return self.entrant.people or [None]


def entrant_results(run: RunReader, ratings: Ratings | None, marks: Mapping[str, list[Mark]]) -> list[EntrantResult]:
    """Best first, and then in the order of the roster or of their names."""
    standings = {standing.name: standing for standing in (ratings.standings if ratings else ()) if standing.rank}
    entrants = sorted(run.state().entrants.values(), key=lambda each: "" if each.people else each.alias)
    counting = {each.alias: each.counting.name for each in entrants if each.counting}
    places = {alias: standings[name].rank or 0 for alias, name in counting.items() if name in standings}
    ranks = {alias: rank for rank, alias in enumerate(sorted(places, key=places.__getitem__), start=1)}
    return [
        EntrantResult(
            entrant,
            [Entry(record, standings.get(record.name)) for record in entrant.versions],
            ranks.get(entrant.alias),
            len(ranks),
            marks.get(counting.get(entrant.alias, ""), []),
        )
        for entrant in sorted(entrants, key=lambda each: ranks.get(each.alias, len(ranks) + 1))
    ]


def same_files(entrants: Iterable[Entrant]) -> list[list[Entrant]]:
    """The groups of entrants who handed in the same source files, whatever those are called.

    They must be the current version of at least one, so a copy is still found after its original has been improved.
    """
    groups: dict[object, dict[str, Entrant]] = defaultdict(dict)
    current = set()
    for entrant in entrants:
        for record in (record for record in entrant.versions if record.digest):
            files = record.program.fingerprint.items()
            code = frozenset(digest for name, digest in files if Path(name).suffix in SOURCE_SUFFIXES + SCRIPT_SUFFIXES)
            groups[code or record.digest][entrant.alias] = entrant
            if record is entrant.current:
                current.add(code or record.digest)
    shared = {tuple(group): list(group.values()) for key, group in groups.items() if key in current and len(group) > 1}
    return list(shared.values())


def flags_of(run: RunReader) -> dict[str, list[str]]:
    """What the organiser should look at before marking, by alias."""
    entrants = run.state().entrants
    flags: dict[str, list[str]] = {alias: [] for alias in entrants}
    for group in same_files(entrants.values()):
        for entrant in group:
            others = [person.id for other in group if other is not entrant for person in other.people]
            flags[entrant.alias].append(f"same files as {listing(others or ['another entrant'])}")
    for alias, entrant in entrants.items():
        if not (record := entrant.current):
            continue
        its_hand_ins = [hand_in for hand_in in entrant.hand_ins if hand_in.entry == record.name]
        if its_hand_ins and all(hand_in.marked_late or entrant.is_late(hand_in) for hand_in in its_hand_ins):
            flags[alias].insert(0, "late")
        if (latest := entrant.latest) and latest.failure and latest is not record:
            flags[alias].append(f"its newest version, {latest.name}, does not play")
        if any(each.failure and each.failure.kind == "bundled engines" for each in entrant.versions):
            flags[alias].append("tried to use the bundled engines")
        flags[alias] += _overruns(run, record)
    return flags


def _overruns(run: RunReader, record: EngineRecord) -> list[str]:
    if not record.spec:
        return []
    games = [*filter(None, map(run.game, selections.latest_ids_of(run, [record.name], GAMES_LOOKED_AT_FOR_OVERRUNS)))]
    passed = measure_games(games, {record.name: record.spec.limit})[record.name].overruns
    lost = sum(game.reason == "time" and bool(game.fault and game.fault.engine == record.name) for game in games)
    passed += ["time"] if lost > max(HABITUAL_SHARE * len(games), 1) else []
    flags = [f"overruns its {what}" for what in dict.fromkeys(passed)]
    return flags if record.spec.limit.is_timed else [*flags, "no time limit"]
