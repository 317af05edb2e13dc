"""What a contest's commands say: the roster, what became of the hand-ins, and the marks."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from ..contest.intake import Intake, Taken
from ..contest.marks import Mark
from ..contest.results import EntrantResult, same_files
from ..contest.roster import RosterChange
from ..model.contest import Term
from ..model.league_state import LeagueState
from ..presentation.entrants import roster_rows
from ..presentation.figures import percent
from ..support.text import listing, printable, shell_command
from .console import note
from .layout import Block, paragraph, plain_table, print_blocks
from .league import describe_admission


def print_roster(state: LeagueState) -> None:
    """The table, and under it the reason for each newest hand-in that does not play."""
    people = roster_rows(state)
    rows = [
        {
            "ID": row["id"] or "",
            "Name": row["name"] or "",
            "Team": row["team"] or "",
            "Alias": row["alias"] or "",
            "Deadline": (row["deadline"] or "").replace("T", " "),
            "Newest hand-in": "withdrawn" if row["status"] == "withdrawn" else row["hand_in"] or "missing",
            "Counts": row["counts"] or "",
        }
        for row in people
    ]
    reasons = {
        row["alias"]: row["hand_in_reason"] for row in people if row["hand_in"] not in (None, "playing", "withdrawn")
    }
    lines = [Text(printable(f"{state.entrants[alias or ''].label}: {reason}")) for alias, reason in reasons.items()]
    print_blocks([plain_table(rows), lines])


def print_roster_change(change: RosterChange, state: LeagueState, folder: Path) -> None:
    withdrawn = {person.number for person in state.people if person.withdrawn}
    absent = [person for person in change.absent if person.number not in withdrawn]
    for heading, people in (("Added", change.added), ("Not in this list, and left as they were", absent)):
        if people:
            note(f"{heading}: {listing([f'{person.name} ({person.id})' for person in people])}")
    if absent:
        note(f"To withdraw one: {shell_command('arena', 'league', 'retire', folder, absent[0].id)}")


def print_intake(intake: Intake, state: LeagueState) -> None:
    lines = [_describe_taken(each) for each in intake.taken]
    not_taken = [f"Not taken: {shown}: {why.reason}" for shown, why in intake.not_taken.items()]
    if any(why.paths for why in intake.not_taken.values()):
        not_taken.append("To give one of these to an entrant, add it alone, with --name and their id.")
    offered = {each.entrant.alias for each in intake.taken}
    copies = [
        f"{listing([each.label for each in group])} handed in the same files."
        for group in same_files(state.entrants.values())
        if offered & {each.alias for each in group}
    ]
    added = [each.admission.record for each in intake.taken if each.admission.is_new]
    counts = {
        "added": sum(record.spec is not None for record in added),
        "turned away": sum(record.spec is None for record in added),
        "unchanged": len(intake.taken) - len(added),
        "not taken": len(intake.not_taken),
    }
    summary = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    missing = [entrant.label for entrant in state.entrants.values() if entrant.status == "missing"]
    ending = [f"Hand-ins: {summary}."] if summary else []
    ending += [f"Nothing yet from {listing(missing)}."] if missing and summary else []
    print_blocks([Text(printable(line, keep="\n")) for line in block] for block in (lines, not_taken, copies, ending))


def _describe_taken(taken: Taken) -> str:
    """It names the file, so that the organiser can see that it went to the right entrant."""
    entrant, hand_in, admission, is_cut_off, is_their_last = taken
    whose = f"{entrant.label}, from {Path(hand_in.source).name or hand_in.source}"
    lines = [f"{whose}{', late' if hand_in.marked_late else ''}: {describe_admission(admission)}"]
    if is_their_last and admission.record.replaced_by:
        lines.append(
            f"It is older than the one that counts. To change that, add it with --name {entrant.people[0].id}."
        )
    return "\n  ".join([*lines, *["Its commits after the deadline are left out."] * is_cut_off])


def print_marks(results: Sequence[EntrantResult], terms: Sequence[Term]) -> None:
    rows = []
    for result in results:
        entrant, marks = result.entrant, {mark.term: mark for mark in result.marks}
        for person in result.people:
            row = {"ID": person.id if person else "", "Name": person.name if person else result.name}
            row["Entry"] = entrant.counting.name if entrant.counting else f"({entrant.status_text})"
            rows.append(row | {f"v {term.label}": _mark_cell(marks.get(term)) for term in terms})
    counts = Counter((mark.term, mark.result) for result in results for mark in result.marks)
    totals: Block = []
    for term in terms:
        tallies = (f"{counts[term, result]:,} {result}" for result in ("pass", "fail", "close"))
        totals += paragraph(f"v {term.label}: {', '.join(tallies)}.")
    totals += paragraph("Each cell has the score, its 95% interval and the games. Close: too near the mark to tell.")
    print_blocks([plain_table(rows), totals])


def _mark_cell(mark: Mark | None) -> str:
    if mark is None:
        return "-"
    return f"{mark.result:5} {percent(mark.score):>4} ({100 * mark.low:.0f}-{100 * mark.high:.0f}; {mark.games:,})"
