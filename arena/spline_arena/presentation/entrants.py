"""The organiser's rows for each person: the roster, and the marks as JSON and CSV."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..contest.flags import Lateness, flags_of, lateness_of
from ..contest.marks import EntrantResult, Mark
from ..model.contest import Person, Term
from ..model.league_state import Entrant, LeagueState
from ..solving.grades import EngineGrade
from ..store import RunReader
from .exports import rows_as_csv
from .hand_ins import describe_hand_in

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a CSV in the system's old encoding."""


def roster_rows(state: LeagueState) -> list[dict[str, str | None]]:
    """A row for each person, in the order of the roster."""
    rows = []
    for person in state.people:
        entrant = state.entrants[person.alias]
        is_extended = entrant.deadline and any(kind == "extend" for kind, _ in state.decided)
        rows.append(
            {key: getattr(person, key) for key in ("id", "name", "team", "alias")}
            | {"deadline": entrant.deadline.isoformat() if entrant.deadline and is_extended else person.deadline}
            | {"entry": entrant.current.name if entrant.current else None, "status": _status(entrant, person)}
            | _newest_cells(entrant, state)
        )
    return rows


def name_of(term: Term, terms: Sequence[Term], as_typed: bool = True) -> str:
    """A term's name: its yardstick, with its share if there are several terms against that."""
    is_one_of_several = sum(each.yardstick == term.yardstick for each in terms) > 1
    return (term.label if as_typed else term.yardstick) + (f" {100 * term.share:g}%" if is_one_of_several else "")


def marks_as_json(results: Sequence[EntrantResult]) -> dict[str, Any]:
    """A row for each person."""
    rows = [
        {
            "id": person and person.id,
            "name": person.name if person else result.name,
            "entry": result.entrant.counting and result.entrant.counting.name,
            "against": {name_of(mark.term, result.terms): _figures_of(mark) for mark in result.marks},
            "points": result.points_of(person),
        }
        for result in results
        for person in result.people
    ]
    return {"marks": rows}


def marks_as_csv(
    run: RunReader, results: Sequence[EntrantResult], grades: Mapping[str, EngineGrade], pages: Mapping[str, str]
) -> str:
    """A row for each person. `grades` are by entry, and the `pages`' file names by entrant."""
    state, flags, deadline = run.state(), flags_of(run), run.settings.deadline
    has_identifiers = any(person.identifier for person in state.people)
    rows = []
    for result in results:
        for person in result.people:
            row = ({"id": person.id} if person else {}) | _result_cells(result, grades) | {"page": pages[result.name]}
            if person:
                row |= {"name": person.name, "status": _status(result.entrant, person)}
                row |= {"team": person.team, "alias": person.alias}
                row |= {"identifier": person.identifier} if has_identifiers else {}
                row |= {"flags": "; ".join(flags[result.name])}
                row |= _time_cells(lateness_of(result.entrant, deadline))
            for term in result.terms:
                name = name_of(term, result.terms, as_typed=False)
                row |= {f"{name} {key}": cell for key, cell in _mark_cells(term, result.mark_on(term)).items()}
            row |= {"points": result.points_of(person)}
            rows.append(row | _newest_cells(result.entrant, state))
    return BYTE_ORDER_MARK + rows_as_csv(rows)


def _figures_of(mark: Mark) -> dict[str, object]:
    return {key: getattr(mark, key) for key in ("games", "score", "low", "high", "result")} | {"share": mark.term.share}


def _status(entrant: Entrant, person: Person) -> str:
    return "withdrawn" if person.withdrawn else entrant.status


def _time_cells(lateness: Lateness | None) -> dict[str, object]:
    hand_in, hours = lateness[:2] if lateness else (None, None)
    # It is rounded up, so that a few seconds late is not in time.
    late = hours and math.ceil(hours * 100) / 100
    return {"handed_in": hand_in and hand_in.time, "time_from": hand_in and hand_in.known_by, "hours_late": late}


def _mark_cells(term: Term, mark: Mark | None) -> dict[str, object]:
    figures = {key: mark and round(getattr(mark, key), 4) for key in ("score", "games", "low", "high")}
    return {"result": mark and mark.result, **figures, "share": round(term.share, 6)}


def _newest_cells(entrant: Entrant, state: LeagueState) -> dict[str, str | None]:
    """The version that counts, and how the newest hand-in stands."""
    newest = entrant.hand_ins[-1] if entrant.hand_ins else None
    return {
        "counts": entrant.counting.name if entrant.counting else None,
        "hand_in": entrant.status_of(newest) if newest else None,
        "hand_in_reason": describe_hand_in(entrant, newest, state.queue) if newest else None,
    }


def _result_cells(result: EntrantResult, grades: Mapping[str, EngineGrade]) -> dict[str, object]:
    record, standing = result.current or (None, None)
    grade = grades.get(record.name) if record else None
    if record:
        reason = record.failure.summary if record.failure else record.reason
    else:
        reason = "its hand-in is not built" if result.entrant.hand_ins else "nothing was handed in"
    return {
        "name": result.name,
        "entry": record and record.name,
        "status": result.entrant.status,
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
        "reason": reason,
        "page": None,
        "blunders": grade.blunders if grade and grade.estimated else None,
    }
