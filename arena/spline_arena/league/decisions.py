"""The organiser's decisions about entries and games. They take effect at once, even while the league plays."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.engine_record import EngineRecord
from ..model.league_state import LeagueState
from ..store import RunEditor, contest, selections
from ..store.results import forfeits
from ..support.errors import BadInput
from .names import checked_note, entries_called


class StatusChange(NamedTuple):
    """The entries that were retired, those that became active, and those whose return a newer version stops."""

    retired: list[str]
    active: list[str]
    still_out: list[EngineRecord]


def change_between(before: LeagueState, after: LeagueState) -> StatusChange:
    change = StatusChange([], [], [])
    for old, new in zip(before.entries.values(), after.entries.values(), strict=True):
        was_out, is_out = (("retire", new.name) in state.decided for state in (before, after))
        if new.status == "active":
            change.active.extend([new.name] if old.status != "active" else [])
        elif old.status == "active" or is_out > was_out:
            change.retired.append(new.name)
        elif was_out > is_out or old.status != new.status:
            change.still_out.append(new)
    return change


def retire(run: RunEditor, name: str, undo: bool = False) -> StatusChange:
    """Retire one entry, or all the versions of a family.

    `undo` clears the last such decision. If there is none, it brings back the newest that was set aside or replaced.
    """
    with run.transaction():
        before = run.state()
        admitted = [record for record in entries_called(name, list(before.entries.values())) if record.spec]
        if not undo:
            in_play = (
                each.name for each in admitted if not each.failure and ("retire", each.name) not in before.decided
            )
            run.decide("retire", in_play)
        elif not admitted:
            raise BadInput(f"{name} was turned away before it could play; mend it and add it again")
        elif not run.undo("retire", [record.name for record in admitted]):
            _bring_back(run, admitted[-1])
        return change_between(before, run.state())


def _bring_back(run: RunEditor, record: EngineRecord) -> None:
    if (owner := run.state().entrants.get(record.family or "")) and owner.withdrawn:
        raise BadInput(f"{owner.label} is withdrawn; undo that first, by giving their id in place of {record.name}")
    if record.failure:
        run.set_failure(record.name, None)
    if run.state().entries[record.name].replaced_by:
        contest.prefer(run, record.name)


def choose(run: RunEditor, name: str, undo: bool) -> EngineRecord | None:
    """Make a version count, whatever else its entrant hands in. Returns the one that now does."""
    with run.transaction():
        state = run.state()
        record, *others = [state.entries[name]] if name in state.entries else entries_called(name, run.engine_records())
        owner = state.entrants.get(record.family or "")
        if others:
            raise BadInput(f"{name} has several versions; name one, such as {others[-1].name}")
        if not owner or owner.withdrawn:
            raise BadInput(f"{owner.label} is withdrawn" if owner else f"{record.name} is no entrant's")
        if undo:
            if not run.undo("choose", [record.name]):
                raise BadInput(f"{record.name} was not chosen, so there is nothing to undo")
        elif record.failure or ("retire", record.name) in state.decided:
            remedy = "; to bring it back, use arena league retire --undo" if record.spec else ""
            raise BadInput(f"{record.name} was {record.status_text}, and cannot count{remedy}")
        elif not (record.counts and ("choose", record.name) in state.decided):
            run.decide("choose", [record.name])
        return run.state().entrants[owner.alias].counting


def void_games(run: RunEditor, ids: Sequence[range], reason: str | None) -> tuple[int, list[str]]:
    """Take games out of the ratings or, with no `reason`, put them back. A range may have gaps.

    Return how many changed, and the entries that are set aside and forfeited one of those that are now void.
    """
    reason = checked_note(reason, "--reason")
    with run.transaction():
        known = selections.all_ids(run)
        if missing := [span for span in ids if known.isdisjoint(span)]:
            raise BadInput(f"{run.folder} has no game {'-'.join(map(str, sorted({missing[0][0], missing[0][-1]})))}")
        wanted = sorted({game_id for span in ids for game_id in span if game_id in known})
        if reason is None:
            return run.restore_games(wanted), []
        forfeiters = {engine for game_id, engine, *_ in forfeits(run) if any(game_id in span for span in ids)}
        changed = run.void_games(wanted, reason)
        return changed, [each.name for each in run.engine_records() if each.failure and each.name in forfeiters]
