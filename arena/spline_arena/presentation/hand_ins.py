"""What an entrant is told of its own hand-ins, on its page and by `arena submit`."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ..model.contest import Entrant, HandIn
from ..model.engine_record import EngineRecord
from ..store import RunReader, contest

Status = Literal["waiting", "building", "accepted", "refused"]


class HandInReport(TypedDict):
    """`number` counts the entrant's own. `summary` is one sentence, and `details` are the rest of a refusal."""

    number: int
    name: str
    received: str
    size: int
    entry: str | None
    status: Status
    summary: str
    details: str
    log: str


def report_hand_ins(run: RunReader, entrant: Entrant, queue: Sequence[HandIn]) -> list[HandInReport]:
    """Oldest first. `queue` has everybody's that are yet to become entries, in order."""
    own = contest.hand_ins(run, entrant.alias)
    records = {record.name: record for record in run.engine_records(entrant.alias)}
    places = {each.number: place for place, each in enumerate((each for each in queue if not each.log), start=1)}
    reports = []
    for number, hand_in in enumerate(own, start=1):
        status, words = _outcome(hand_in, entrant, records, places)
        summary, _, details = words.replace(os.path.abspath(run.folder) + os.sep, "").partition("\n")
        reports.append(
            HandInReport(
                number=number,
                # The path of what the organiser added may tell of the organiser's folders.
                name=os.path.basename(hand_in.source.rstrip("/")),
                received=hand_in.received,
                size=hand_in.size,
                entry=hand_in.entry,
                status=status,
                summary=summary,
                details=details,
                log=hand_in.log,
            )
        )
    return reports


def _outcome(
    hand_in: HandIn, entrant: Entrant, records: Mapping[str, EngineRecord], places: Mapping[int, int]
) -> tuple[Status, str]:
    if not (record := records.get(hand_in.entry or "")):
        if entrant.withdrawn:
            return "refused", "It is not built, as you have been withdrawn."
        if hand_in.log:
            return "building", "It is being built and tried."
        place = places.get(hand_in.number, len(places) + 1)
        return "waiting", "It is next in the queue." if place == 1 else f"It is number {place:,} in the queue."
    if record.status == "disqualified":
        reason = (record.reason or "").partition("\nTo reproduce:")[0]
        return "refused", f"{record.name} was {record.status_text}: {reason}"
    if record.status == "active":
        return "accepted", f"It plays as {record.name}, which is the version that counts."
    return "accepted", f"It became {record.name}, which is retired{f': {record.reason}' if record.reason else ''}."
