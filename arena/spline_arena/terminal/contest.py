"""What a contest's commands say: the roster, what became of the hand-ins, and the marks."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..contest.downloads import Download, Unsettled
from ..contest.flags import flags_of, same_files
from ..contest.gradebook import Filled
from ..contest.intake import Intake, Taken
from ..contest.marks import FEWEST_GAMES_FOR_POINTS, EntrantResult, Mark
from ..contest.roster import RosterChange
from ..model.contest import Term
from ..model.league_state import Entrant, LeagueState
from ..presentation.entrants import name_of, roster_rows
from ..presentation.figures import percent
from ..store import RunReader
from ..support.dates import minute
from ..support.text import listing, plural, printable, shell_command
from .console import note
from .layout import Block, paragraph, plain_table, print_blocks
from .league import describe_admission, unwrapped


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
    lines = (f"{state.entrants[alias or ''].label}: {reason}" for alias, reason in reasons.items())
    print_blocks([plain_table(rows), unwrapped(lines)])


def print_roster_change(change: RosterChange, state: LeagueState, folder: Path) -> None:
    withdrawn = {person.number for person in state.people if person.withdrawn}
    absent = [person for person in change.absent if person.number not in withdrawn]
    for heading, people in (("Added", change.added), ("Not in this list, and left as they were", absent)):
        if people:
            note(f"{heading}: {listing([f'{person.name} ({person.id})' for person in people])}")
    if absent:
        note(f"To withdraw one: {shell_command('arena', 'league', 'retire', folder, absent[0].id)}")


def print_extension(entrants: Sequence[Entrant], is_for_everybody: bool) -> None:
    by_deadline, lines = defaultdict(list), []
    for entrant in entrants:
        by_deadline[entrant.deadline].append(entrant.label)
    for deadline, labels in by_deadline.items():
        who = "everybody" if is_for_everybody and len(by_deadline) == 1 else listing(labels)
        lines += [f"The deadline for {who} is {minute(deadline)}."] if deadline else []
    if waiting := [each.label for each in entrants if each.to_build]:
        lines.append(f"The host will now build the upload of {listing(waiting)}.")
    if any(hand_in.known_by == "commit" for each in entrants for hand_in in each.hand_ins):
        lines.append("To take their later commits, add the clones again.")
    print_blocks([unwrapped(lines)])


def print_preview(download: Download, state: LeagueState, folder: Path) -> None:
    rows = [
        {"Entrant": state.entrants[found.people[0].alias].label, "Hand-in": found.shown} for found in download.hand_ins
    ]
    summary = f"Nothing was added. It would take {plural(len(rows), 'hand-in')}, and leave {len(download.not_taken):,}."
    print_blocks([plain_table(rows) if rows else [], _unsettled(download.not_taken, folder), unwrapped([summary])])


def print_intake(intake: Intake, state: LeagueState, folder: Path) -> None:
    offered = {state.owner_of(each.hand_in).alias for each in intake.taken}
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
    taken = _taken(intake.taken, state, folder)
    print_blocks([taken, _unsettled(intake.not_taken, folder), unwrapped(copies), unwrapped(ending)])


def _taken(taken: Sequence[Taken], state: LeagueState, folder: Path) -> Block:
    """What became of each hand-in. It names the file, so that the organiser can see whose it was taken to be."""
    lines, newest = [], {state.owner_of(each.hand_in).alias: each.hand_in for each in taken}
    for hand_in, admission, is_cut_off in taken:
        owner = state.owner_of(hand_in)
        whose = f"{owner.label}, from {Path(hand_in.source).name or hand_in.source}"
        lines.append(f"{whose}{', marked late' if hand_in.marked_late else ''}: {describe_admission(admission)}")
        if hand_in is newest[owner.alias] and admission.record.replaced_by:
            command = shell_command("arena", "league", "choose", folder, admission.record.name)
            lines.append(f"  It is older than the one that counts, or that was chosen. To change that: {command}")
        if is_cut_off:
            lines.append("  Its commits after the deadline are left out.")
    return unwrapped(lines)


def _unsettled(not_taken: Mapping[str, Unsettled], folder: Path) -> Block:
    lines = []
    for shown, (reason, paths, person) in not_taken.items():
        lines.append(f"Not taken: {printable(shown)}: {reason}")
        if paths:
            command = shell_command("arena", "league", "add", folder, *map(Path, paths), "--name")
            whom = f"{person.name} ({person.id})" if person else "somebody"
            lines.append(f"  To give it to {whom}: {command} {shell_command(person.id) if person else 'ID'}")
    return unwrapped(lines)


def print_marks(results: Sequence[EntrantResult], terms: Sequence[Term], flags: Mapping[str, Sequence[str]]) -> None:
    rows = []
    for result in results:
        for person in result.people:
            entrant, points = result.entrant, result.points_of(person)
            row = {"ID": person.id if person else "", "Name": person.name if person else result.name}
            row["Entry"] = entrant.counting.name if entrant.counting else f"({entrant.status_text})"
            row |= {f"v {name_of(term, terms)}": _mark_cell(result.mark_on(term)) for term in terms}
            rows.append(row | {"Points": "" if points is None else f"{points:g}"})
    marks = [mark for result in results for mark in result.marks]
    counts = Counter((mark.term, mark.result) for mark in marks)
    totals: Block = []
    for term in terms:
        tallies = (f"{counts[term, result]:,} {result}" for result in ("pass", "fail", "close"))
        totals += paragraph(f"v {name_of(term, terms)}: {', '.join(tallies)}.")
    totals += paragraph("Each cell has the score, its 95% interval and the games. Close: too near the mark to tell.")
    if any(mark.goes_by_its_score and mark.term.points for mark in marks):
        totals += paragraph("Where a close mark ran out of openings and stopped early, its score decides the points.")
    if any(mark.points is None for mark in marks):
        totals += paragraph(f"With --games under {FEWEST_GAMES_FOR_POINTS}, a close mark leaves the points open.")
    print_blocks([plain_table(rows), totals, _flagged([each.entrant for each in results], flags)])


def note_changed_marks(
    before: Mapping[str, Sequence[Mark]], results: Sequence[EntrantResult], terms: Sequence[Term]
) -> None:
    """Says which marks differ from those that each entry had `before`."""
    changes, kept = defaultdict(list), {(term.yardstick, term.share) for term in terms}
    for result in results:
        now = {(mark.term.yardstick, mark.term.share): mark.result for mark in result.marks}
        for old in before.get(result.entrant.counting.name, ()) if result.entrant.counting else ():
            key = old.term.yardstick, old.term.share
            if (new := now.get(key, "open")) != old.result:
                change = f"goes from {old.result} to {new}" if key in kept else "is dropped"
                changes[f"{old.term.label}={100 * old.term.share:g}% {change}"].append(result.entrant.label)
    for change, labels in changes.items():
        note(f"The mark {change} for {listing(labels)}.")


def print_gradebook(filled: Filled, output: Path, run: RunReader) -> None:
    entrants = [each for each in run.state().entrants.values() if not each.withdrawn]
    most = sum(term.points or 0 for term in run.records(Term))
    groups = {
        "Only in the sheet, or withdrawn, and left as they were": filled.only_in_sheet,
        "Only on the roster, and so with no row": filled.only_on_roster,
        "Excused, and left as they were": filled.excused,
        "With another grade before": filled.replaced,
        "With no version that counts, and so no points": [each.label for each in entrants if not each.counting],
    }
    lines = [f"{heading}: {'; '.join(people)}" for heading, people in groups.items() if people]
    if filled.points_possible not in (None, most):
        lines.append(f"The marks are out of {most:g}, and the column is out of {filled.points_possible:g}.")
    wrote = f"Wrote {output}, with points under {filled.column} in {plural(filled.filled, 'row')}."
    print_blocks([unwrapped(lines), _flagged(entrants, flags_of(run)), unwrapped([wrote])])


def _flagged(entrants: Sequence[Entrant], flags: Mapping[str, Sequence[str]]) -> Block:
    labels = defaultdict(list)
    for entrant in (each for each in entrants if not each.withdrawn):
        for flag in flags.get(entrant.alias, ()):
            labels[flag].append(entrant.label)
    return unwrapped([f"Flagged '{flag}': {listing(those)}" for flag, those in labels.items()])


def _mark_cell(mark: Mark | None) -> str:
    if mark is None:
        return "-"
    return f"{mark.result:5} {percent(mark.score):>4} ({100 * mark.low:.0f}-{100 * mark.high:.0f}; {mark.games:,})"
