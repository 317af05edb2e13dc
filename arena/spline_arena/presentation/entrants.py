"""How each entrant of a league stands: its versions, rank, marks and flags. This is for the organiser.

Without a roster, each name that is not a bundled engine's is an entrant.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..model.contest import Entrant, HandIn, Mark, Person, entrants_of
from ..model.engine_record import EngineRecord
from ..programs.files import SCRIPT_SUFFIXES, SOURCE_SUFFIXES
from ..ratings import Ratings
from ..solving.grades import EngineGrade
from ..store import RunReader, contest, selections
from ..support.text import listing
from .entries import Entry, by_family, current_version, entries_of
from .exports import inert_in_a_spreadsheet
from .search_stats import HABITUAL_SHARE, measure_games, overruns

GAMES_LOOKED_AT_FOR_OVERRUNS = 60
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a CSV in the system's old encoding."""


@dataclass(frozen=True)
class EntrantResult:
    """How one entrant stands.

    `name` is what its entries are called. `rank` is among the `ranked` entrants that are active and have games.
    """

    name: str
    entrant: Entrant | None
    versions: list[Entry]
    rank: int | None
    ranked: int
    marks: list[Mark]
    """Those of the version that counts."""

    @property
    def current(self) -> Entry | None:
        return current_version(self.versions) if self.versions else None

    @property
    def counting(self) -> EngineRecord | None:
        """The version that counts, unless none is active."""
        return self.current.record if self.current and self.current.record.status == "active" else None

    @property
    def people(self) -> Sequence[Person | None]:
        return self.entrant.people if self.entrant else [None]

    @property
    def status(self) -> str:
        if self.entrant and self.entrant.withdrawn:
            return "withdrawn"
        return self.current.record.status if self.current else "missing"

    @property
    def status_text(self) -> str:
        return self.current.record.status_text if self.current and self.status == "disqualified" else self.status


def entrant_results(run: RunReader, ratings: Ratings | None = None) -> list[EntrantResult]:
    """Best first, and then in the order of the roster or of their names."""
    records, entrants = run.engine_records(), entrants_of(contest.roster(run))
    entries = entries_of(records, ratings) if ratings else [Entry(record, None) for record in records]
    families = by_family([entry for entry in entries if not entry.record.is_bundled])
    names = list(entrants) or sorted(families)
    current = {name: current_version(families[name]) for name in names if name in families}
    active = {name: entry for name, entry in current.items() if entry.record.status == "active"}
    places = {name: entry.standing.rank or 0 for name, entry in active.items() if entry.standing}
    ranks = {name: rank for rank, name in enumerate(sorted(places, key=places.__getitem__), start=1)}
    marks = defaultdict(list)
    for mark in contest.marks(run):
        marks[mark.entry].append(mark)
    return [
        EntrantResult(
            name,
            entrants.get(name),
            families.get(name, []),
            ranks.get(name),
            len(ranks),
            marks[active[name].record.name] if name in active else [],
        )
        for name in dict.fromkeys([*ranks, *names])
    ]


def same_files(results: Iterable[EntrantResult]) -> list[list[EntrantResult]]:
    """The groups of entrants who handed in the same source files, whatever those are called.

    They must be the current version of at least one, so a copy is still found after its original has been improved.
    """
    groups: dict[object, dict[str, EntrantResult]] = defaultdict(dict)
    current = set()
    for result in results:
        for record in (version.record for version in result.versions if version.record.digest):
            files = record.program.fingerprint.items()
            code = frozenset(digest for name, digest in files if Path(name).suffix in SOURCE_SUFFIXES + SCRIPT_SUFFIXES)
            groups[code or record.digest][result.name] = result
            if result.current and record is result.current.record:
                current.add(code or record.digest)
    shared = {tuple(group): list(group.values()) for key, group in groups.items() if key in current and len(group) > 1}
    return list(shared.values())


def flags_of(run: RunReader, results: Sequence[EntrantResult]) -> dict[str, list[str]]:
    """What the organiser should look at before marking, for each entrant of a contest."""
    flags: dict[str, list[str]] = {result.name: [] for result in results}
    hand_ins: dict[str | None, list[HandIn]] = defaultdict(list)
    for hand_in in contest.hand_ins(run):
        hand_ins[hand_in.entry].append(hand_in)
    for group in same_files(results):
        for result in group:
            others = [person.id for other in group if other is not result for person in other.people if person]
            flags[result.name].append(f"same files as {listing(others or ['another entrant'])}")
    for result in results:
        if not result.current:
            continue
        record, own = result.current.record, flags[result.name]
        if hand_ins[record.name] and all(hand_in.late for hand_in in hand_ins[record.name]):
            own.insert(0, "late")
        if (newest := result.versions[-1].record).status == "disqualified" and newest is not record:
            own.append(f"its newest version, {newest.name}, does not play")
        if any("spline_engine" in (version.record.reason or "") for version in result.versions):
            own.append("tried to use the bundled engines")
        if record.spec:
            ids = selections.latest_ids_of(run, [record.name], GAMES_LOOKED_AT_FOR_OVERRUNS)
            games = [*filter(None, map(run.game, ids))]
            stats = measure_games(games, {record.name: record.spec.limit})[record.name]
            passed = [what for what, _ in overruns(record.name, stats)]
            lost = sum(
                game.reason == "time" and bool(game.fault and game.fault.engine == record.name) for game in games
            )
            passed += ["time"] if lost > max(HABITUAL_SHARE * len(games), 1) else []
            own += [f"overruns its {what}" for what in dict.fromkeys(passed)]
            own += [] if record.spec.limit.is_timed else ["no time limit"]
    return flags


def marks_as_json(results: Sequence[EntrantResult], yardsticks: Mapping[str, str]) -> dict[str, Any]:
    """A row for each person. `yardsticks` gives the name to show for each yardstick's entry."""
    figures = ("games", "score", "low", "high", "result")
    rows = [
        {
            "id": person and person.id,
            "name": person.name if person else result.name,
            "entry": result.counting and result.counting.name,
            "against": {
                name: {key: getattr(mark, key) for key in figures}
                for entry, name in yardsticks.items()
                for mark in result.marks
                if mark.yardstick == entry
            },
        }
        for result in results
        for person in result.people
    ]
    return {"marks": rows}


def marks_as_csv(
    results: Sequence[EntrantResult],
    grades: Mapping[str, EngineGrade],
    pages: Mapping[str, str],
    flags: Mapping[str, Sequence[str]],
) -> str:
    """A row for each person. `grades` are by entry, and the `pages`' file names and the `flags` by entrant."""
    yardsticks = list(dict.fromkeys(mark.yardstick for result in results for mark in result.marks))
    has_identifiers = any(person and person.identifier for result in results for person in result.people)
    rows = []
    for result in results:
        marks = {mark.yardstick: mark for mark in result.marks}
        for person in result.people:
            row = ({"id": person.id} if person else {}) | _result_cells(result, grades) | {"page": pages[result.name]}
            if person:
                row |= {"name": person.name, "team": person.team, "alias": person.alias}
                row |= {"identifier": person.identifier} if has_identifiers else {}
                row |= {"flags": "; ".join(flags[result.name])}
            for name in yardsticks:
                mark = marks.get(name)
                row |= {f"{name} result": mark and mark.result, f"{name} score": mark and round(mark.score, 4)}
            rows.append(row)
    return as_csv(rows)


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """The rows as a CSV that a spreadsheet opens safely."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for cells in (list[object](rows[0]), *(list(row.values()) for row in rows)):
        writer.writerow(inert_in_a_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)
    return BYTE_ORDER_MARK + text.getvalue()


def _result_cells(result: EntrantResult, grades: Mapping[str, EngineGrade]) -> dict[str, object]:
    record, standing = result.current or (None, None)
    grade = grades.get(record.name) if record else None
    return {
        "name": result.name,
        "entry": record and record.name,
        "status": result.status,
        "rank": result.rank,
        "mu": standing and round(standing.mu, 3),
        "sigma": standing and round(standing.sigma, 3),
        "games": standing.total.games if standing else 0,
        "score": standing and round(standing.total.share or 0, 4),
        "forfeits": standing.forfeits if standing else 0,
        "mistakes": grade.mistakes if grade and grade.moves else None,
        "decisions": grade.decisions if grade and grade.moves else None,
        "versions": len(result.versions),
        "added": record and record.arrived,
        "reason": (record.reason or "").partition("\n")[0] if record else "nothing was handed in",
        "page": None,
        "blunders": grade.blunders if grade and grade.estimated else None,
    }
