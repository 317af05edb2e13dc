"""What `arena league host` says as it works: a line for each thing that an organiser may want to look up later."""

from time import monotonic, strftime

from ..league import events
from ..model.contest import entrants_of
from ..model.events import Event, Warned
from ..presentation.entries import describe_placement
from ..store import RunReader
from ..store.contest import roster
from .console import note, warn
from .league import describe_admission

SECONDS_BETWEEN_REPEATS = 600


class HostWatcher:
    def __init__(self, run: RunReader) -> None:
        self._run = run
        self._warned_at: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        match event:
            case events.EntryAdded(record) | events.EntryUnchanged(record):
                entrant = entrants_of(roster(self._run)).get(record.family or "")
                _log(f"{entrant.label if entrant else record.family}: {describe_admission(event)}")
            case events.EntryLeft(record) if record.status == "disqualified":
                _log(f"{record.name} was {record.status_text}: {record.reason}")
            case events.NewcomersRated(placements):
                for placement in placements:
                    if placement.placed:
                        _log(describe_placement(placement))
            case Warned(text) if monotonic() >= self._warned_at.get(text, float("-inf")) + SECONDS_BETWEEN_REPEATS:
                self._warned_at[text] = monotonic()
                warn(text)


def _log(text: str) -> None:
    first_line = text.partition("\n")[0]
    note(f"{strftime('%Y-%m-%d %H:%M:%S')}  {first_line}")
