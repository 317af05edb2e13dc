"""A contest's roster: taking a class list into it, giving its entrants aliases, extensions and withdrawals."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..league.decisions import StatusChange, change_between, retire
from ..league.league import AlreadyHosted, League, require_a_contest
from ..model.contest import EVERYBODY, Facts, Person
from ..model.events import Listener, Warned
from ..model.file_names import is_a_run
from ..model.league_state import Entrant
from ..store import RunEditor, RunReader
from ..support.dates import minute
from ..support.errors import BadInput
from ..support.text import listing
from .class_list import ClassList, id_key, read_class_list

_COLOURS = """
amber azure beige bronze cobalt copper crimson cyan golden indigo khaki lilac lime magenta maroon mauve navy ochre
orange pewter plum purple russet saffron sepia silver tawny teal umber yellow
""".split()  # noqa: SIM905
_ANIMALS = """
badger beaver bison condor cougar dingo dolphin egret falcon ferret gecko gibbon heron ibex iguana jackal kestrel koala
lemur llama lynx magpie marmot narwhal ocelot osprey otter panda pelican puffin quail salmon tapir toucan turtle walrus
weasel wombat yak zebra
""".split()  # noqa: SIM905


class RosterChange(NamedTuple):
    """The new roster. Those who are `absent` from the class list stay on it as they were."""

    people: list[Person]
    added: list[Person]
    absent: list[Person]


def updated_roster(path: Path, facts: Facts, listener: Listener) -> RosterChange:
    """The roster after reading a class list, which adds people and updates the columns that it has."""
    listed = read_class_list(path)
    if listed.unused_columns:
        listener(Warned(f"{path.name}: these columns are not used: {listing(listed.unused_columns)}"))
    if listed.left_out:
        listener(Warned(f"{path.name}: these are no students, and are left out: {listing(listed.left_out)}"))
    before = {person.number: person for person in facts.people}
    rows = _by_number(path, listed.people, facts.people)
    merged = before | {number: _updated(before.get(number), row, listed) for number, row in rows.items()}
    aliases = _aliases(path, merged.values(), {number: row.alias for number, row in rows.items() if row.alias}, facts)
    people = [replace(person, alias=aliases[number]) for number, person in merged.items()]
    handed_in = {number for hand_in in facts.hand_ins for number in hand_in.people}
    for old, new in zip(facts.people, people, strict=False):
        if old.name != new.name and old.number in handed_in:
            renamed = f"the id {new.id} was {old.name} and is now {new.name}"
            listener(Warned(f"{path.name}: {renamed}; its hand-ins and marks stay with the id"))
        if _team_of(old) != _team_of(new) and handed_in:
            move = f"joins the team {new.team}" if new.team else f"leaves the team {old.team}"
            listener(Warned(f"{path.name}: {new.name} ({new.id}) {move}, with what they handed in, as {new.alias}"))
    return RosterChange(people, people[len(before) :], [person for person in people if person.number not in rows])


def update_roster(league: League, path: Path) -> RosterChange:
    """Read a class list into a contest."""
    require_a_contest(league.run)
    with league.run.transaction():
        change = updated_roster(path, league.run.facts(), league.listener)
        league.run.save(Person, change.people)
    return change


def find_people(people: Sequence[Person], typed: str) -> tuple[Person, ...]:
    """The person with this ID or name, or the members of this alias or team. Raises BadInput if two have the name."""
    wanted = id_key(typed.strip())
    for attribute in ("id", "identifier", "alias", "team", "name"):
        found = tuple(person for person in people if id_key(getattr(person, attribute) or "\n") == wanted)
        if len(found) > 1 and attribute not in ("alias", "team"):
            raise BadInput(f"{len(found)} people have the {attribute} {typed}; give the id")
        if found:
            return found
    return ()


def withdraw(run: RunEditor, name: str, undo: bool) -> tuple[list[Person], StatusChange]:
    """Retire an entry, or else withdraw the people that `name` stands for. Returns those for whom that changed."""
    with run.transaction():
        before = run.state()
        if name in before.entries or not (people := find_people(before.people, name)):
            return [], retire(run, name, undo)
        subjects = [str(person.number) for person in people if person.withdrawn == undo]
        if undo:
            run.undo("withdraw", subjects)
        else:
            run.decide("withdraw", subjects)
        changed = [new for old, new in zip(before.people, run.state().people, strict=True) if old != new]
        return changed, change_between(before, run.state())


def extend(league: League, deadline: str, names: Sequence[str]) -> list[Entrant]:
    """Give these people, or else everybody, a later deadline, in place of any extension. Returns their entrants.

    The uploads that are no longer late are built, unless a host is there to do it.
    """
    require_a_contest(run := league.run)
    with run.transaction():
        known, moment = run.state().people, datetime.fromisoformat(deadline)
        if unknown := [name for name in names if not find_people(known, name)]:
            raise BadInput(f"nobody on the roster has the id {listing(unknown, 'or')}")
        people = {person.number: person for name in names for person in find_people(known, name)}
        for own in [person.deadline for person in people.values()] or [None]:
            if not (usual := own or run.settings.deadline):
                raise BadInput("there is no deadline to extend")
            if moment < (before := datetime.fromisoformat(usual)):
                raise BadInput(f"{minute(moment)} is before the deadline, {minute(before)}; give a later time")
        run.decide("extend", [*map(str, people)] or [EVERYBODY], deadline)
    if run.state().queue:
        from ..league.queue import build_all  # It is slow to load, and the roster's other jobs do not need it.

        with suppress(AlreadyHosted), league.hosting():
            build_all(league)
    aliases = {person.alias for person in people.values() or known}
    return [entrant for alias, entrant in run.state().entrants.items() if alias in aliases]


def entry_of(run: RunReader, typed: str) -> str:
    """The entry that an ID, a team or an alias stands for in a contest, or in its marking or final. Else `typed`."""
    if typed in run.tournament.names:
        return typed
    around = run.folder.resolve().parent
    with RunReader.open(around if is_a_run(around) and not run.state().people else run.folder) as league:
        state = league.state()
    people = find_people(state.people, typed)
    return current.name if people and (current := state.entrants[people[0].alias].current) else typed


def _by_number(path: Path, rows: Sequence[Person], known: Sequence[Person]) -> dict[int, Person]:
    """Each row, with the number of the person that it is about. Somebody new gets the next."""
    numbers = {id_key(person.identifier): person.number for person in known if person.identifier}
    numbers |= {id_key(person.id): person.number for person in known}
    found, last = dict[int, Person](), len(known)
    for row in rows:
        if not (number := numbers.get(id_key(row.id)) or numbers.get(id_key(row.identifier or row.id))):
            number = last = last + 1
        if number in found:
            raise BadInput(f"{path}: the ids {found[number].id} and {row.id} are both {known[number - 1].name}'s")
        found[number] = replace(row, number=number)
    return found


def _updated(old: Person | None, row: Person, listed: ClassList) -> Person:
    """The person with the row's cells. A list with no logins, or with no names, leaves those as they were."""
    if old is None:
        return row
    changes = {column: getattr(row, column) for column in {"team", "deadline", "email"} & listed.columns}
    if row.identifier or id_key(row.id) == id_key(old.id):
        changes |= {"id": row.id, "identifier": row.identifier or old.identifier}
    return replace(old, name=old.name if row.name in (row.id, row.identifier) else row.name, **changes)


def _team_of(person: Person) -> str | int:
    """What the members of one entrant have in common."""
    return person.team.casefold() if person.team else person.number


def _aliases(path: Path, people: Collection[Person], given: dict[int, str], facts: Facts) -> dict[int, str]:
    """Each person's alias: the one in the list, or else one that a member of the team has had, or a new one."""
    teams = defaultdict(list)
    for person in people:
        teams[_team_of(person)].append(person)
    before = {person.number: person for person in facts.people}
    handed_in = {hand_in.entry for hand_in in facts.hand_ins if hand_in.people}
    engines = (each.family or each.name for each in facts.entries if each.name not in handed_in)
    holders = {name.casefold(): "an engine of the contest" for name in engines}
    chosen: dict[str | int, str] = {}
    for team, members in teams.items():
        wanted = {given[each.number].casefold(): given[each.number] for each in members if each.number in given}
        if len(wanted) > 1:
            raise BadInput(
                f"{path}: the team {members[0].team} has the aliases {listing([*wanted.values()])}; give it one"
            )
        kept = (old.alias for each in members if (old := before.get(each.number)) and _team_of(old) == team)
        if alias := next(iter(wanted.values()), None) or next(kept, None):
            if alias.casefold() in holders:
                raise BadInput(f"{path}: {members[0].name}'s alias {alias} is that of {holders[alias.casefold()]}")
            chosen[team], holders[alias.casefold()] = alias, members[0].name
    team_of = {person.number: _team_of(person) for person in people}
    for number, alias in _claims(facts):
        if team_of[number] not in chosen and alias.casefold() not in holders:
            chosen[team_of[number]], holders[alias.casefold()] = alias, ""
    used = {*holders, *(alias.casefold() for _, alias in _claims(facts))}
    for team in teams.keys() - chosen.keys():
        chosen[team] = _made_up(used)
        used.add(chosen[team])
    return {number: chosen[team] for number, team in team_of.items()}


def _claims(facts: Facts) -> Iterator[tuple[int, str]]:
    """People with their present aliases and then their earlier ones. Whoever handed in last comes first."""
    newest_first = sorted(facts.hand_ins, key=lambda hand_in: (hand_in.moment, hand_in.number), reverse=True)
    latest = {number: place for place, each in reversed([*enumerate(newest_first)]) for number in each.people}
    people = sorted(facts.people, key=lambda each: (latest.get(each.number, len(newest_first)), id_key(each.id)))
    yield from ((person.number, person.alias) for person in people)
    families = {record.name: record.family or record.name for record in facts.entries}
    yield from ((number, families[each.entry]) for each in newest_first if each.entry for number in each.people)


def _made_up(used: Collection[str]) -> str:
    while True:
        number = f"-{secrets.randbelow(900) + 100}" if len(used) > len(_COLOURS) * len(_ANIMALS) / 2 else ""
        if (alias := f"{secrets.choice(_COLOURS)}-{secrets.choice(_ANIMALS)}{number}") not in used:
            return alias
