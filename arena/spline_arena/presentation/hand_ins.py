"""What became of a hand-in, in words for the organiser's roster, the entrant's page and `arena submit`."""

import os
from collections.abc import Sequence
from typing import Literal, TypedDict

from ..model.contest import HandIn
from ..model.league_state import Entrant
from ..store import RunReader, contest

Status = Literal["waiting", "building", "accepted", "refused"]
_UNDER_WAY: dict[str, Status] = {"waiting": "waiting", "building": "building"}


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


def describe_hand_in(entrant: Entrant, hand_in: HandIn, queue: Sequence[HandIn]) -> str:
    """One sentence on its status. `queue` has everybody's that are next to be built."""
    record = entrant.version_of(hand_in)
    match entrant.status_of(hand_in):
        case "refused" if record and record.failure:
            return f"{record.name} was {record.status_text}: {record.failure.summary}"
        case "playing":
            return f"It plays as {hand_in.entry}{', which is the version that counts' * (record == entrant.counting)}."
        case "withdrawn":
            return "It does not play, as its entrant has been withdrawn."
        case "late":
            return "It came after the deadline, and does not count unless the organiser gives more time."
        case "building":
            return "It is being built and tried."
        case "waiting" if hand_in == entrant.to_build[0]:
            place = 1 + sum(each.number < hand_in.number and not each.is_building for each in queue)
            return "It is next in the queue." if place == 1 else f"It is number {place:,} in the queue."
        case "waiting":
            return "It waits for another of this entrant's hand-ins."
        case _ if record and record.replaced_by:
            return f"It became {record.name}, and {record.replaced_by} counts in its place."
        case _ if record:
            return f"It is {record.name}, which the organiser has retired."
    return "It is not built, as a newer hand-in plays."


def report_hand_ins(run: RunReader, entrant: Entrant, queue: Sequence[HandIn]) -> list[HandInReport]:
    """What an entrant is told of each of its hand-ins, in the order of their arrival."""
    logs, reports = contest.logs_of(run, entrant.hand_ins), []
    for number, hand_in in enumerate(sorted(entrant.hand_ins, key=lambda each: each.number), start=1):
        status, record = entrant.status_of(hand_in), entrant.version_of(hand_in)
        is_accepted = record and not record.failure and status != "late"
        reports.append(
            HandInReport(
                number=number,
                # The path of what the organiser added may tell of the organiser's folders.
                name=os.path.basename(hand_in.source.rstrip("/")),
                received=hand_in.time,
                size=hand_in.size,
                entry=hand_in.entry,
                status=_UNDER_WAY.get(status, "accepted" if is_accepted else "refused"),
                summary=describe_hand_in(entrant, hand_in, queue),
                details=record.failure.for_its_entrant().details if record and record.failure else "",
                log=logs.get(hand_in.number, ""),
            )
        )
    return reports
