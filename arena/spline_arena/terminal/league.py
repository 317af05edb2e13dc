"""What a league's commands say."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from textwrap import indent
from time import monotonic, strftime

from rich.text import Text

from ..league.events import Admission, NewcomersRated, StatusChanged
from ..model.engine_record import EngineRecord
from ..model.events import Event, Warned
from ..model.league_state import Entrant
from ..model.tournament import Tournament
from ..presentation.entries import by_family, describe_placement
from ..ratings.results import Entry
from ..support.dates import minute
from ..support.text import plural, printable, shorten
from .commentary import Commentary
from .console import note, results, warn
from .layout import Block, paragraph, plain_table, print_blocks
from .printer import Printer

LONGEST_REASON_IN_LINES = 12
SECONDS_BETWEEN_REPEATS = 600
_STYLES = {"active": "", "retired": "dim", "disqualified": "red"}


class AdmissionPrinter(Printer):
    """What becomes of each entry is the result, so it goes to stdout."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Admission):
            print_blocks([unwrapped([describe_admission(event)])])
        else:
            super().__call__(event)


class LeagueCommentary(Commentary):
    """Any run's commentary and, for a league, its comings and goings and the closing words for each newcomer."""

    def __init__(self) -> None:
        super().__init__()
        self._closing_words: Block = []

    def __call__(self, event: Event) -> None:
        match event:
            case StatusChanged(record) if record.failure:
                warn(_why_it_is_out(record))
            case StatusChanged(record):
                note(f"{record.name} has {'joined' if record.status == 'active' else 'retired'}")
            case NewcomersRated(placements):
                lines = [*map(describe_placement, placements)]
                self._closing_words = unwrapped(lines or ["Every entry is placed. To play on, give --games or --time."])
            case Admission():
                note(describe_admission(event))
            case _:
                super().__call__(event)

    def print_closing_words(self) -> None:
        if self._closing_words:
            results().print()
            print_blocks([self._closing_words])


class HostPrinter:
    """Prints a line for each thing that an organiser may want to look up later."""

    def __init__(self) -> None:
        self._warned_at: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        match event:
            case Admission():
                _log(describe_admission(event))
            case StatusChanged(record) if record.failure:
                _log(_why_it_is_out(record))
            case NewcomersRated(placements):
                for placement in placements:
                    if placement.placed:
                        _log(describe_placement(placement))
            case Warned(text) if monotonic() >= self._warned_at.get(text, float("-inf")) + SECONDS_BETWEEN_REPEATS:
                self._warned_at[text] = monotonic()
                warn(text)


def _log(text: str) -> None:
    note(f"{strftime('%Y-%m-%d %H:%M:%S')}  {text.splitlines()[0]}")


def unwrapped(lines: Iterable[str]) -> Block:
    """Lines that are printed as they are, so that a command in one can be copied."""
    return [Text(printable(line, keep="\n")) for line in lines]


def print_entries(league: Tournament, entries: Sequence[Entry], entrants: Mapping[str, Entrant]) -> None:
    terms = [league.board, str(league.limit)]
    terms += ["in the sandbox"] * league.sandbox + ["newest versions only"] * league.newest_only
    terms += [plural(len(entrants), "entrant")] if league.roster else []
    terms += [f"deadline {minute(datetime.fromisoformat(league.deadline))}"] if league.deadline else []
    title = paragraph(f"{league.name}: {', '.join(terms)}", "bold")
    grouped = [entry for versions in by_family(entries).values() for entry in versions]
    reasons = [unwrapped([_why_it_is_out(entry.record)]) for entry in grouped if entry.record.failure]
    print_blocks([title, _table(grouped, entrants) if entries else paragraph("It has no entries yet."), *reasons])


def _table(entries: Sequence[Entry], entrants: Mapping[str, Entrant]) -> Block:
    labels = {alias: entrant.label for alias, entrant in entrants.items() if entrant.people}
    rows = [
        {
            "Entry": record.name,
            "Status": record.status_text,
            "μ ± 2σ": f"{standing.mu:4.1f} ± {2 * standing.sigma:.1f}" if standing else "",
            "Games": f"{standing.total.games:,}" if standing else "",
            "Added": datetime.fromisoformat(record.arrived).strftime("%Y-%m-%d %H:%M") if record.arrived else "",
            "Revision": _revision(record),
            "Options": shorten(record.options_text, 100),
            "Note": shorten(record.note or "", 100),
            "Entrant": labels.get(record.family or "", ""),
        }
        for record, standing in entries
    ]
    return plain_table(rows, [_STYLES[entry.record.status] for entry in entries], right={"Games"})


def _revision(record: EngineRecord) -> str:
    """Its commit, after the name by which that was asked for."""
    typed, commit = record.program.revision, record.revision or ""
    return commit if commit.startswith(typed) else f"{typed} = {commit}".removesuffix(" = ")


def describe_admission(admission: Admission) -> str:
    return ": ".join(filter(None, (admission.uploader, _outcome(admission))))


def _outcome(admission: Admission) -> str:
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
