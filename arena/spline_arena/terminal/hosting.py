"""What `arena league host` says as it works: a line for each thing that an organiser may want to look up later."""

from time import monotonic, strftime

from ..league import events
from ..model.events import Event, Warned
from ..presentation.entries import describe_placement
from .console import note, warn
from .league import describe_admission

SECONDS_BETWEEN_REPEATS = 600


class HostPrinter:
    def __init__(self) -> None:
        self._warned_at: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        match event:
            case events.UploadBuilt(entrant, admission):
                _log(f"{entrant.label}: {describe_admission(admission)}")
            case events.EntryLeft(record) if record.failure:
                _log(f"{record.name} was {record.status_text}: {record.failure.summary}")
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
