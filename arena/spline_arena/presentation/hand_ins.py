"""What became of a hand-in, in words for the organiser's roster, the entrant's page and `arena submit`."""

import os
from collections.abc import Sequence
from typing import Any

from ..model.contest import HandIn
from ..model.league_state import Entrant
from ..store import RunReader, contest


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


def report_hand_in(run: RunReader, entrant: Entrant, number: int, queue: Sequence[HandIn]) -> dict[str, Any]:
    """What an entrant is told of its own hand-in of that number, as JSON. `details` are the rest of a refusal."""
    hand_in = entrant.by_arrival[number - 1]
    status: str = entrant.status_of(hand_in)
    record = entrant.version_of(hand_in)
    if status not in ("waiting", "building"):
        status = "accepted" if record and not record.failure and status != "late" else "refused"
    return {
        "number": number,
        # The path of what the organiser added may tell of the organiser's folders.
        "name": os.path.basename(hand_in.source.rstrip("/")),
        "received": hand_in.time,
        "size": hand_in.size,
        "entry": hand_in.entry,
        "status": status,
        "summary": describe_hand_in(entrant, hand_in, queue),
        "details": record.failure.for_its_entrant().details if record and record.failure else "",
        "log": contest.logs_of(run, [hand_in]).get(hand_in.number, ""),
    }
