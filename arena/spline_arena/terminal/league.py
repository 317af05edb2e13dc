"""What a league's commands say."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from textwrap import indent

from rich.text import Text

from ..league import events
from ..model.engine_record import EngineRecord
from ..model.events import Event
from ..model.league_state import Entrant
from ..model.tournament import Tournament
from ..presentation.entries import by_family, describe_placement
from ..ratings.results import Entry, Placement
from ..support.text import plural, printable, shorten
from .commentary import Commentary
from .console import note, results, warn
from .layout import Block, paragraph, plain_table, print_blocks
from .printer import Printer

LONGEST_REASON_IN_LINES = 12
_STYLES = {"active": "", "retired": "dim", "disqualified": "red"}


class AdmissionPrinter(Printer):
    """What becomes of each entry is the result, so it goes to stdout."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, events.Admission):
            results().print(Text(printable(describe_admission(event), keep="\n")), soft_wrap=True)
        else:
            super().__call__(event)


class LeagueCommentary(Commentary):
    """Any run's commentary and, for a league, its comings and goings and the closing words for each newcomer."""

    def __init__(self) -> None:
        super().__init__()
        self._closing_words: list[Block] = []

    def __call__(self, event: Event) -> None:
        match event:
            case events.EntryJoined(name):
                note(f"{name} has joined")
            case events.EntryLeft(record) if record.status == "disqualified":
                warn(_why_it_is_out(record))
            case events.EntryLeft(record):
                note(f"{record.name} has retired")
            case events.WaitingForEntries():
                note("Waiting for two active entries")
            case events.NewcomersRated(placements):
                self._closing_words = [_closing_words(placements)]
            case events.AllPlaced():
                self._closing_words = [paragraph("Every entry is placed. To play on, give --games or --time.")]
            case events.Admission():
                note(describe_admission(event))
            case _:
                super().__call__(event)

    def print_closing_words(self) -> None:
        if any(self._closing_words):
            results().print()
            print_blocks(self._closing_words)


def print_entries(league: Tournament, entries: Sequence[Entry], entrants: Mapping[str, Entrant]) -> None:
    terms = [league.board, str(league.limit)]
    terms += ["in the sandbox"] * league.sandbox + ["newest versions only"] * league.newest_only
    terms += [plural(len(entrants), "entrant")] if league.roster else []
    terms += [f"deadline {league.deadline.replace('T', ' ')}"] if league.deadline else []
    title = paragraph(f"{league.name}: {', '.join(terms)}", "bold")
    grouped = [entry for versions in by_family(entries).values() for entry in versions]
    reasons = [_reason_block(entry.record) for entry in grouped if entry.record.status == "disqualified"]
    print_blocks([title, _table(grouped, entrants) if entries else paragraph("It has no entries yet."), *reasons])


def _table(entries: Sequence[Entry], entrants: Mapping[str, Entrant]) -> Block:
    labels = {alias: entrant.label for alias, entrant in entrants.items() if entrant.people}
    rows = [_row(entry) | {"Entrant": labels.get(entry.record.family or "", "")} for entry in entries]
    return plain_table(rows, [_STYLES[entry.record.status] for entry in entries], right={"Games"})


def _row(entry: Entry) -> dict[str, str]:
    record, standing = entry
    return {
        "Entry": record.name,
        "Status": record.status_text,
        "μ ± 2σ": f"{standing.mu:4.1f} ± {2 * standing.sigma:.1f}" if standing else "",
        "Games": f"{entry.games:,}" if entry.games else "",
        "Added": datetime.fromisoformat(record.arrived).strftime("%Y-%m-%d %H:%M") if record.arrived else "",
        "Revision": _revision(record),
        "Options": shorten(record.options_text, 100),
        "Note": shorten(record.note or "", 100),
    }


def _revision(record: EngineRecord) -> str:
    """Its commit, after the name by which that was asked for."""
    typed, commit = record.program.revision, record.revision or ""
    return commit if commit.startswith(typed) else f"{typed} = {commit}".removesuffix(" = ")


def _closing_words(placements: Sequence[Placement]) -> Block:
    return [Text(printable(describe_placement(placement))) for placement in placements]


def _reason_block(record: EngineRecord) -> Block:
    return [Text(line) for line in printable(_why_it_is_out(record), keep="\n").split("\n")]


def describe_admission(admission: events.Admission) -> str:
    record = admission.record
    if admission.is_new and record.failure:
        return _why_it_is_out(record)
    remarks = [f"it replaces {', '.join(admission.replaced)}"] if admission.replaced else []
    if admission.is_new:
        remarks += [f"{record.replaced_by} is newer, and counts"] if record.replaced_by else []
        return "; ".join(filter(None, [f"Added {record.name}", record.options_text, record.note, *remarks]))
    if admission.replaced:
        return f"Nothing added: {record.name} has these files, and plays again; {remarks[0]}"
    state = "" if record.status == "active" else f", and still {record.status_text}"
    cause = record.failure.summary if record.failure else record.reason
    return f"Nothing added: {record.name} is unchanged{state}{f': {cause}' if cause else ''}"


def _why_it_is_out(record: EngineRecord) -> str:
    assert record.failure
    details = record.failure.details.splitlines()
    if (more := len(details) - LONGEST_REASON_IN_LINES) > 1:
        # A compiler's first lines tell the most, and a dialogue's last.
        kept = LONGEST_REASON_IN_LINES // 2
        details[kept : kept + more] = [f"... {plural(more, 'more line')}; arena league list --format json has all"]
    first = f"{record.name} was {record.status_text}: {record.failure.summary}"
    return "\n".join([first, *(indent(line, "  ") for line in details)])
