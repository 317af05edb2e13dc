"""What a contest's commands say: the roster, what became of the hand-ins, and the marks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.text import Text

from ..contest.hand_ins import Intake, Taken
from ..league.events import EntryAdded
from ..model.contest import Mark
from ..presentation.entrants import EntrantResult, same_files
from ..presentation.figures import percent
from ..support.text import listing, printable
from .layout import Block, paragraph, plain_table, print_blocks
from .league import describe_admission


def print_roster(results: Sequence[EntrantResult]) -> None:
    rows = [
        {
            "ID": person.id,
            "Name": person.name,
            "Team": person.team or "",
            "Alias": person.alias,
            "Deadline": (person.deadline or "").replace("T", " "),
            "Entry": result.current.record.name if result.current else "",
            "Status": result.status_text,
        }
        for result in results
        for person in result.people
        if person
    ]
    print_blocks([plain_table(rows)])


def print_intake(intake: Intake, results: Sequence[EntrantResult]) -> None:
    lines = [_describe_taken(each) for each in intake.taken]
    not_taken = [f"Not taken: {shown}: {reason}" for shown, reason in intake.not_taken.items()]
    if any(reason.startswith("it fits") for reason in intake.not_taken.values()):
        not_taken.append("To give one of these to an entrant, add it alone, with --name and their id.")
    offered = {each.entrant.alias for each in intake.taken}
    copies = [
        f"{listing([each.entrant.label for each in group if each.entrant])} handed in the same files."
        for group in same_files(results)
        if offered & {each.name for each in group}
    ]
    added = [each.outcome.record for each in intake.taken if isinstance(each.outcome, EntryAdded)]
    counts = {
        "added": sum(record.spec is not None for record in added),
        "turned away": sum(record.spec is None for record in added),
        "unchanged": len(intake.taken) - len(added),
        "not taken": len(intake.not_taken),
    }
    summary = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    missing = [result.entrant.label for result in results if result.entrant and result.status == "missing"]
    ending = [f"Hand-ins: {summary}."] if summary else []
    ending += [f"Nothing yet from {listing(missing)}."] if missing and summary else []
    print_blocks([Text(printable(line, keep="\n")) for line in block] for block in (lines, not_taken, copies, ending))


def _describe_taken(taken: Taken) -> str:
    """It names the file, so that the organiser can see that it went to the right entrant."""
    whose = f"{taken.entrant.label}, from {Path(taken.found.shown).name or taken.found.shown}"
    said = f"{whose}{', late' if taken.found.late else ''}: {describe_admission(taken.outcome)}"
    return "\n  ".join([said, *taken.remarks])


def print_marks(results: Sequence[EntrantResult], yardsticks: Mapping[str, str]) -> None:
    rows, counts = [], {entry: Counter[str]() for entry in yardsticks}
    for result in results:
        marks = {mark.yardstick: mark for mark in result.marks}
        for entry in yardsticks.keys() & marks.keys():
            counts[entry][marks[entry].result] += 1
        for person in result.people:
            row = {"ID": person.id if person else "", "Name": person.name if person else result.name}
            row["Entry"] = result.counting.name if result.counting else f"({result.status_text})"
            rows.append(row | {f"v {name}": _mark_cell(marks.get(entry)) for entry, name in yardsticks.items()})
    totals: Block = []
    for entry, name in yardsticks.items():
        totals += paragraph(
            f"v {name}: {', '.join(f'{counts[entry][key]:,} {key}' for key in ('pass', 'fail', 'close'))}."
        )
    totals += paragraph("Each cell has the score, its 95% interval and the games. Close: too near the mark to tell.")
    print_blocks([plain_table(rows), totals])


def _mark_cell(mark: Mark | None) -> str:
    if mark is None:
        return "-"
    return f"{mark.result:5} {percent(mark.score):>4} ({100 * mark.low:.0f}-{100 * mark.high:.0f}; {mark.games:,})"
