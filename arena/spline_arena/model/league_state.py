"""What counts and what plays in a league. `derive` works it out from the stored facts, and every view asks it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Literal, NamedTuple

from .contest import EVERYBODY, Decision, Facts, HandIn, Person
from .engine_record import EngineRecord
from .tournament import Tournament

HandInStatus = Literal["waiting", "building", "playing", "refused", "late", "replaced", "retired", "withdrawn"]
Decided = Mapping[tuple[str, str], Decision]
"""The newest decision of each kind about each subject."""


@dataclass(frozen=True)
class Entrant:
    """A person, or the members of a team. Where there is no roster, it is a name with its versions and no people."""

    alias: str
    people: tuple[Person, ...]
    deadline: datetime | None = None
    hand_ins: tuple[HandIn, ...] = ()
    """From the oldest to the newest."""
    versions: tuple[EngineRecord, ...] = ()
    """In the order of their arrival."""
    counting: EngineRecord | None = None
    to_build: tuple[HandIn, ...] = ()
    """The uploads that could still come to play, in the order of their building."""

    @property
    def withdrawn(self) -> bool:
        return bool(self.people) and all(person.withdrawn for person in self.people)

    @property
    def label(self) -> str:
        """What the organiser knows it by. This is never public."""
        if not self.people:
            return self.alias
        first = self.people[0]
        if first.team:
            return first.team if first.team.casefold().startswith("team ") else f"team {first.team}"
        return first.id if first.name == first.id else f"{first.name} ({first.id})"

    @property
    def by_arrival(self) -> list[HandIn]:
        """Its hand-ins as its page numbers them. Those numbers tell nothing of anybody else's."""
        return sorted(self.hand_ins, key=lambda hand_in: hand_in.number)

    @property
    def current(self) -> EngineRecord | None:
        return current_version(self.versions) if self.versions else None

    @property
    def latest(self) -> EngineRecord | None:
        """The version of its newest hand-in that was built."""
        built = [self.version_of(hand_in) for hand_in in self.hand_ins if hand_in.entry]
        return next(reversed(built or self.versions), None)

    @property
    def status(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        if self.hand_ins and not self.hand_ins[-1].entry and not self.counting:
            return self.status_of(self.hand_ins[-1])
        return self.current.status if self.current else "missing"

    @property
    def status_text(self) -> str:
        return self.current.status_text if self.current and self.status == "disqualified" else self.status

    def version_of(self, hand_in: HandIn) -> EngineRecord | None:
        return next((record for record in self.versions if record.name == hand_in.entry), None)

    def is_late(self, hand_in: HandIn) -> bool:
        is_proved = hand_in.known_by in ("receipt", "commit")
        return is_proved and self.deadline is not None and hand_in.moment > self.deadline

    def status_of(self, hand_in: HandIn) -> HandInStatus:
        record = self.version_of(hand_in)
        if record and record.failure:
            return "refused"
        if self.withdrawn:
            return "withdrawn"
        if record and record == self.counting:
            return "playing"
        if self.is_late(hand_in):
            return "late"
        if record:
            return "playing" if record.status == "active" else "replaced" if record.replaced_by else "retired"
        return "building" if hand_in.is_building else "waiting" if hand_in in self.to_build else "replaced"


class LeagueState(NamedTuple):
    entries: dict[str, EngineRecord]
    """By name, each with its status, and with its entrant's present alias as its family."""
    entrants: dict[str, Entrant]
    """By alias: those of the roster or, with none, each name that is not a bundled engine's."""
    queue: list[HandIn]
    """Each entrant's next upload to build, in the order of their arrival."""
    decided: Decided

    @property
    def people(self) -> list[Person]:
        return sorted((person for each in self.entrants.values() for person in each.people), key=lambda p: p.number)

    @property
    def active(self) -> set[str]:
        return {name for name, record in self.entries.items() if record.status == "active"}

    @property
    def counting(self) -> list[EngineRecord]:
        """The version that counts for each entrant that has one."""
        return [entrant.counting for entrant in self.entrants.values() if entrant.counting]

    def owner_of(self, hand_in: HandIn) -> Entrant:
        return next(each for each in self.entrants.values() if any(p.number in hand_in.people for p in each.people))


def current_version(versions: Sequence[EngineRecord]) -> EngineRecord:
    """The version that stands for them all: the one that counts, or else the last admitted, or else the last."""
    return max(reversed(versions), key=lambda record: (record.counts, record.spec is not None))


def derive(facts: Facts, settings: Tournament) -> LeagueState:
    decided: Decided = {(each.kind, each.subject): each for each in facts.decisions}
    teams: dict[str, tuple[Person, ...]] = defaultdict(tuple)
    for person in facts.people:
        teams[person.alias] += (replace(person, withdrawn=("withdraw", str(person.number)) in decided),)
    hand_ins, versions = _by_owner(facts)
    entries: dict[str, EngineRecord] = {}
    entrants = []
    for alias in dict.fromkeys([*teams, *versions]):
        people = teams.get(alias, ())
        entrant = Entrant(alias, people, _deadline(people, settings.deadline, decided), _in_order(hand_ins[alias]))
        entrants.append(entrant := _with_versions(entrant, versions[alias], decided, settings.newest_only))
        # The members of a team that has parted may share an entry. It plays if it does so for any of them.
        for record in entrant.versions:
            if record.name not in entries or (record.status == "active" and not entries[record.name].counts):
                entries[record.name] = record
    return LeagueState(
        {record.name: entries[record.name] for record in facts.entries},
        {each.alias: each for each in entrants if each.people or not (teams or each.versions[0].is_bundled)},
        sorted({each.to_build[0] for each in entrants if each.to_build}, key=lambda hand_in: hand_in.number),
        decided,
    )


def _by_owner(facts: Facts) -> tuple[dict[str, list[HandIn]], dict[str, list[EngineRecord]]]:
    """The hand-ins and the entries of each alias. What is nobody's stays with the family under which it came."""
    aliases = {person.number: person.alias for person in facts.people}
    families = {record.name: record.family or record.name for record in facts.entries}
    hand_ins, versions, owners = defaultdict(list), defaultdict(list), defaultdict[str | None, set[str]](set)
    for hand_in in facts.hand_ins:
        theirs = {aliases[number] for number in hand_in.people if number in aliases} or {families[hand_in.entry or ""]}
        owners[hand_in.entry] |= theirs
        for alias in theirs:
            hand_ins[alias].append(hand_in)
    for record in facts.entries:
        for alias in owners.get(record.name, [families[record.name]]):
            versions[alias].append(record)
    return hand_ins, versions


def _deadline(people: Sequence[Person], usual: str | None, decided: Decided) -> datetime | None:
    """The latest of the members' deadlines and of the extensions that cover them."""
    listed = [person.deadline or usual for person in people]
    if not listed or not all(listed):
        return None
    subjects = (EVERYBODY, *(str(person.number) for person in people))
    extended = [extension.value for subject in subjects if (extension := decided.get(("extend", subject)))]
    return max(datetime.fromisoformat(each) for each in (*listed, *extended) if each)


def _in_order(hand_ins: Iterable[HandIn]) -> tuple[HandIn, ...]:
    """Sorts by time, or by the course site's numbers where it gave them, as those times are only the downloads'."""
    by_time = sorted(hand_ins, key=lambda hand_in: (hand_in.moment, hand_in.number))
    by_upload = iter(sorted((each for each in by_time if each.upload), key=lambda hand_in: hand_in.upload))
    return tuple(next(by_upload) if hand_in.upload else hand_in for hand_in in by_time)


def _with_versions(entrant: Entrant, records: Sequence[EngineRecord], decided: Decided, newest_only: bool) -> Entrant:
    """The entrant with the status of each version, the one that counts, and the uploads that are still to be built."""
    sound = {each.name for each in records if each.spec and not each.failure and ("retire", each.name) not in decided}
    in_time = [hand_in for hand_in in entrant.hand_ins if not entrant.is_late(hand_in)]
    # An entry with no hand-in was there before any that has one.
    handed_in = {hand_in.entry for hand_in in entrant.hand_ins}
    candidates = {each.name: 0 for each in records if each.name in sound - handed_in}
    to_build: list[HandIn] = []
    for hand_in in in_time:
        if not hand_in.entry:
            to_build.insert(0 if newest_only else len(to_build), hand_in)
        elif hand_in.entry in sound:
            candidates.pop(hand_in.entry, None)
            candidates[hand_in.entry] = hand_in.number
            to_build = [] if newest_only else to_build
    counting = None if entrant.withdrawn else _counting(sound, candidates, decided)

    def with_status(record: EngineRecord) -> EngineRecord:
        as_now = partial(replace, record, family=record.family and entrant.alias, counts=record.name == counting)
        if record.failure or not record.spec:
            return as_now(status="disqualified")
        if retirement := decided.get(("retire", record.name)):
            return as_now(status="retired", retired_for=retirement.value)
        if record.name == counting or (counting and record.name in candidates and not newest_only):
            return as_now()
        if counting and record.name in candidates:
            return as_now(status="retired", replaced_by=counting)
        return as_now(status="retired", retired_for=None if entrant.withdrawn else "it came too late")

    versions = tuple(map(with_status, records))
    chosen = next((record for record in versions if record.counts), None)
    return replace(entrant, versions=versions, counting=chosen, to_build=() if entrant.withdrawn else tuple(to_build))


def _counting(sound: set[str], candidates: dict[str, int], decided: Decided) -> str | None:
    """The version that counts. `candidates` came in time and can play: newest last, with their hand-ins' numbers."""
    newest = next(reversed(candidates), None)
    chosen = [decided["choose", name] for name in sound if ("choose", name) in decided]
    preferred = [decided["prefer", name] for name in candidates if ("prefer", name) in decided]
    holding = chosen or [each for each in preferred if newest and candidates[newest] <= int(each.value or 0)]
    return max(holding, key=lambda decision: decision.step).subject if holding else newest
