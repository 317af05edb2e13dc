"""Takes hand-ins into a contest: each becomes a version of its entrant's alias, with the newest last."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from contextvars import copy_context
from datetime import datetime
from pathlib import Path
from time import sleep
from typing import NamedTuple

from ..league.admission import Admissions
from ..league.events import EntryAdded, EntryUnchanged
from ..league.membership import StatusChange, add_entries, admitting, checked_note, require_a_league, retire
from ..league.turns import CoresTurn
from ..model.contest import Entrant, HandIn, entrants_of
from ..model.engine_record import EngineRecord
from ..model.events import Advanced, Building, Event, Listener, Warned
from ..model.tournament import BUILTIN_ENGINES
from ..process.group import ProcessGroup, started_groups
from ..process.machine import usable_cores
from ..programs.archives import file_times_in
from ..programs.files import archive_suffix, digest_of, files_within
from ..programs.git import GitFailed, last_commit_before, require_own_objects
from ..programs.limits import Allowance, SourceRefused
from ..programs.sources import Source, find_source, revision_source
from ..store import RunEditor, contest
from ..support.errors import BadInput
from ..support.text import local_time, printable
from .downloads import Found, find_hand_ins, is_a_clone
from .owners import CANVAS
from .roster import find_entrant

# A zip file keeps times to the nearest two seconds.
SECONDS_OF_DOUBT = 2


class Taken(NamedTuple):
    """What became of a hand-in. `remarks` are sentences about what in it does not count."""

    entrant: Entrant
    found: Found
    outcome: EntryAdded | EntryUnchanged
    remarks: list[str]


class Intake(NamedTuple):
    """`not_taken` has the reason for each path. `others` are the organiser's own entries, such as yardsticks."""

    taken: list[Taken]
    not_taken: dict[str, str]
    others: list[EngineRecord]


def add_hand_ins(
    folder: Path,
    typed: Sequence[str],
    name: str | None,
    note: str | None,
    listener: Listener,
    settings: Sequence[str] = (),
) -> Intake:
    """Take hand-ins, or downloads of them. With a `name`, they are that entrant's, or else the organiser's own."""
    note = checked_note(note)
    with RunEditor.reopen(folder) as run:
        people = contest.roster(run)
        owner = find_entrant(people, name) if name else None
        bundled = [word for word in typed if word in BUILTIN_ENGINES and not os.path.lexists(word) and not owner]
        if (name and not owner) or len(bundled) == len(typed):
            if len(bundled) < len(typed):
                listener(Warned(f"{name} is nobody on the roster, so this is an entry of your own, which gets no mark"))
            return Intake([], {}, add_entries(folder, typed, name, note, listener, settings))
        if settings:
            raise BadInput("--set: a hand-in plays as it came; for an entry of your own, give it a --name")
        named = [word for word in typed if word not in bundled]
        paths = {word: Path(os.path.expanduser(word)) for word in named}
        revisions = {word: find_source(word) for word, path in paths.items() if not os.path.lexists(path)}
        if missing := [word for word, source in revisions.items() if not source.path]:
            raise BadInput(f"{missing[0]}: there is no such file or folder; a command needs a --name of its own")
        paths |= {word: source.path for word, source in revisions.items() if source.path}
        others = add_entries(folder, bundled, None, note, listener) if bundled else []
        taker = Taker(run, note, listener, {source.path: source for source in revisions.values()})
        with admitting(run, taker.hear) as admissions, CoresTurn(run.folder, listener), admissions.scratch() as scratch:
            places = [path for path in paths.values() if not path.samefile(run.folder)]
            download = find_hand_ins(places, people, scratch, owner.people if owner else ())
            found, not_taken = download.hand_ins, {shown: why.reason for shown, why in download.not_taken.items()}
            taken = taker.take_all(admissions, found, not_taken, in_given_order=owner is not None)
    return Intake(taken, not_taken, others)


def withdraw(folder: Path, name: str, undo: bool) -> tuple[Entrant | None, StatusChange]:
    """Retire an entry, or else withdraw the entrant that `name` stands for, whose later hand-ins are not taken."""
    require_a_league(folder)
    with RunEditor.reopen(folder) as run:
        people, records = contest.roster(run), run.engine_records()
        entrants = entrants_of(people)
        entry = next((record for record in records if record.name == name), None)
        if entry and undo and (owner := entrants.get(entry.family or "")) and owner.withdrawn:
            raise BadInput(f"{owner.label} is withdrawn; undo that first, by giving their id in place of {name}")
        if entry or not (entrant := find_entrant(people, name)):
            return None, retire(folder, name, undo)
        contest.set_withdrawn(run, entrant.alias, not undo)
        has_entries = any(record.family == entrant.alias and record.spec for record in records)
    return entrant, retire(folder, entrant.alias, undo) if has_entries else StatusChange([], [])


class Taker:
    """Offers hand-ins to a league's admissions, whose listener must be its `hear`."""

    def __init__(
        self, run: RunEditor, note: str | None, listener: Listener, revisions: dict[Path | None, Source] | None = None
    ) -> None:
        self._run = run
        self._note = note
        self._listener = listener
        self._revisions = revisions or {}
        self._entrants = entrants_of(contest.roster(run))
        self._deadline = run.tournament.deadline
        self._outcomes: dict[str, EntryAdded | EntryUnchanged] = {}

    def hear(self, event: Event) -> None:
        if isinstance(event, EntryAdded | EntryUnchanged) and event.record.family in self._entrants:
            self._outcomes[event.record.name] = event
        elif not isinstance(event, Building):
            self._listener(event)

    def take_all(
        self, admissions: Admissions, hand_ins: Sequence[Found], not_taken: dict[str, str], in_given_order: bool
    ) -> list[Taken]:
        """On all cores, with each entrant's in turn. Those that cannot be taken are added to `not_taken`."""
        by_alias: dict[str, list[Found]] = defaultdict(list)
        for found in hand_ins:
            if self._entrants[found.people[0].alias].withdrawn:
                not_taken[found.shown] = f"{self._entrants[found.people[0].alias].label} is withdrawn"
            else:
                by_alias[found.people[0].alias].append(found)
        for alias, own in by_alias.items() if not in_given_order else ():
            own.sort(key=_age)
            if len(own) > 1 and _age(own[-1]) == _age(own[-2]) and _contents(own[-1].path) != _contents(own[-2].path):
                advice = f"add the one that counts with --name {self._entrants[alias].people[0].id}"
                not_taken |= {found.shown: f"nothing shows which of theirs is the newest; {advice}" for found in own}
                own.clear()
        total, taken = sum(map(len, by_alias.values())), list[Taken]()
        groups: set[ProcessGroup] = set()
        context = copy_context()
        context.run(started_groups.set, groups)
        with ThreadPoolExecutor(usable_cores()) as threads:
            jobs = [
                threads.submit(context.copy().run, self._take_in_turn, admissions, own, in_given_order)
                for own in by_alias.values()
            ]
            try:
                self._listener(Advanced("hand-ins", 0, total or None))
                for job in as_completed(jobs):
                    taken += job.result()
                    self._listener(Advanced("hand-ins", len(taken), total))
            except BaseException:
                admissions.cancel()
                threads.shutdown(wait=False, cancel_futures=True)
                while any(job.running() for job in jobs):
                    for group in list(groups):
                        group.send_kill()
                    sleep(0.01)
                raise
        places = {alias: place for place, alias in enumerate(self._entrants)}
        return sorted(taken, key=lambda each: places[each.entrant.alias])

    def _take_in_turn(self, admissions: Admissions, own: Sequence[Found], is_chosen: bool) -> list[Taken]:
        return [self._take(admissions, found, found is own[-1], is_chosen) for found in own]

    def _take(self, admissions: Admissions, found: Found, is_last: bool, is_chosen: bool) -> Taken:
        """Unless the organiser chose it, an old download that is added again brings no old version back."""
        entrant, made = self._entrants[found.people[0].alias], found.time
        deadline = entrant.deadline(self._deadline)
        with admissions.store_lock:
            earlier = contest.hand_ins(self._run, found.people[0].alias)
            sound = {
                each.name for each in self._run.engine_records(found.people[0].alias) if each.status != "disqualified"
            }
        leads = {each: _lead(found, made, each) for each in earlier}
        is_newer = all(lead > 0 for lead in leads.values())
        # A clone that has not changed may still give another commit, as its deadline can move.
        is_latest = is_last and (is_chosen or is_newer or (is_a_clone(found.path) and min(leads.values()) == 0))
        is_superseded = not is_chosen and any(lead < 0 for each, lead in leads.items() if each.entry in sound)
        source = self._revisions.get(found.path) or self._source_of(found.path, deadline)
        record = admissions.offer(source, found.people[0].alias, self._note, is_latest, is_superseded=is_superseded)
        outcome, remarks = self._outcomes[record.name], []
        if is_superseded and is_last and record.status == "retired":
            remarks.append(
                f"It is older than the one that counts. To change that, add it with --name {entrant.people[0].id}."
            )
        has_a_cut_off = is_a_clone(found.path) and found.path not in self._revisions
        if has_a_cut_off and record.spec and deadline and made > deadline.timestamp():
            remarks.append("Its commits after the deadline are left out.")
        is_known = any((each.entry, each.late) == (record.name, bool(found.late)) for each in earlier)
        if not is_known or (found.upload and is_newer):
            hand_in = HandIn(
                0, found.people[0].alias, printable(found.shown), local_time(made), bool(found.late), entry=record.name
            )
            with admissions.store_lock:
                contest.add_hand_in(self._run, hand_in)
        return Taken(entrant, found, outcome, remarks)

    def _source_of(self, path: Path, deadline: datetime | None) -> Source | str:
        """Text is the reason why it is no engine."""
        try:
            if not (deadline and is_a_clone(path)):
                return find_source(os.path.abspath(path))
            require_own_objects(path)
            if commit := last_commit_before(path, deadline):
                return revision_source(path, commit, path.name)
            return f"it has no commit from before the deadline, {deadline:%Y-%m-%d %H:%M %z}"
        except (BadInput, GitFailed) as error:
            return printable(str(error).replace(os.path.abspath(path), path.name), keep="\n")


def _age(found: Found) -> tuple[int, float, float]:
    """Sorts from the oldest. A download often gives all its files one time, and then an archive's own times tell."""
    packed = 0.0
    with suppress(SourceRefused):
        if archive_suffix(found.path) and found.path.is_file():
            packed = max(file_times_in(found.path, Allowance()).values(), default=0.0)
    return found.upload, found.time, packed


def _lead(found: Found, made: float, other: HandIn) -> float:
    """Above 0 if it is the newer, below if it is the older. Canvas's numbers tell, or else the times do."""
    if found.upload and (canvas := CANVAS.fullmatch(Path(other.source).name)):
        return found.upload - int(canvas["upload"])
    seconds = made - datetime.fromisoformat(other.received).timestamp()
    return seconds if abs(seconds) > SECONDS_OF_DOUBT else 0


def _contents(path: Path) -> set[str]:
    return {digest_of(file) for file in files_within(path) if not file.is_symlink()}
