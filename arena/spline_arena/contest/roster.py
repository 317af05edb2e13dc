"""A contest's roster: turning a class list into entrants with aliases, and keeping it up to date."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..model.contest import Entrant, Person, entrants_of
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..support.errors import BadInput
from ..support.text import listing
from .class_list import id_key, read_class_list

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
    """The new roster. Those who are `dropped` have left the class list, and stay on it as withdrawn."""

    people: list[Person]
    added: list[Person]
    dropped: list[Person]
    removed: list[Person]


def updated_roster(
    path: Path,
    before: Sequence[Person],
    records: Sequence[EngineRecord],
    handed_in: Collection[str],
    listener: Listener,
) -> RosterChange:
    """The roster after reading a class list. `handed_in` has the aliases that are tied to hand-ins, and so are fixed.

    A person keeps their alias, their link and a withdrawal. Raises BadInput if an entry would change hands.
    """
    listed = read_class_list(path)
    if listed.unused_columns:
        listener(Warned(f"{path.name}: these columns are not used: {listing(listed.unused_columns)}"))
    known = {id_key(key): person for person in before for key in (person.identifier, person.id) if key}
    earlier = {
        person: old
        for person in listed.people
        if (old := known.get(id_key(person.id)) or known.get(id_key(person.identifier or person.id)))
    }
    gone = [person for person in before if person not in set(earlier.values())] if len(earlier) < len(before) else []
    staying = {old.alias for old in earlier.values()}
    dropped = [person for person in gone if person.alias in handed_in and person.alias not in staying]
    yardsticks = {(record.family or record.name) for record in records} - {person.alias for person in before}
    aliases = _aliases(path, listed.people, earlier, {*yardsticks, *(person.alias for person in dropped)})
    withdrawn = {person.alias for person in before if person.withdrawn}
    people = [
        replace(
            person,
            alias=aliases[person],
            withdrawn=aliases[person] in withdrawn or (person in earlier and earlier[person].alias in withdrawn),
            secret=earlier[person].secret if person in earlier else None,
        )
        for person in listed.people
    ]
    _require_same_owners(path, before, earlier, aliases, set(handed_in))
    for person, old in earlier.items():
        if old.alias != aliases[person] and {old.alias, aliases[person]} & set(handed_in):
            moved = f"{person.name} ({person.id}) moves from {old.alias} to {aliases[person]}"
            listener(Warned(f"{path.name}: {moved}, and now has that entrant's hand-ins and marks"))
        elif old.name != person.name and old.alias in handed_in:
            renamed = f"the id {person.id} was {old.name} and is now {person.name}"
            listener(Warned(f"{path.name}: {renamed}; its hand-ins and marks stay with the id"))
    return RosterChange(
        [*people, *(replace(person, withdrawn=True) for person in dropped)],
        [new for new, person in zip(people, listed.people, strict=True) if person not in earlier],
        [person for person in dropped if not person.withdrawn],
        [person for person in gone if person not in dropped],
    )


def find_entrant(people: Sequence[Person], typed: str) -> Entrant | None:
    """The entrant with this ID, or else this alias, team or name. Raises BadInput if two have that name."""
    wanted, entrants = id_key(typed.strip()), entrants_of(people)
    for attribute in ("id", "identifier", "alias", "team", "name"):
        found = {person.alias for person in people if id_key(getattr(person, attribute) or "\n") == wanted}
        if len(found) > 1:
            raise BadInput(f"{len(found)} entrants have the {attribute} {typed}; give the id")
        if found:
            return entrants[found.pop()]
    return None


def _aliases(
    path: Path, people: Sequence[Person], earlier: dict[Person, Person], reserved: Collection[str]
) -> dict[Person, str]:
    """Each entrant's is the one in the file, or else the one that it had, or else one that is made up."""
    groups: dict[tuple[str, str], list[Person]] = {}
    for person in people:
        groups.setdefault(("team", person.team.casefold()) if person.team else ("id", person.id), []).append(person)
    holders = {alias.casefold(): "an engine of the contest, or an entrant who has left" for alias in reserved}
    chosen: dict[tuple[str, str], str] = {}
    for key, members in groups.items():
        given = list({person.alias.casefold(): person.alias for person in members if person.alias}.values())
        if len(given) > 1:
            raise BadInput(f"{path}: the team {members[0].team} has the aliases {listing(given)}; give it one")
        if given and given[0].casefold() in holders:
            raise BadInput(f"{path}: {members[0].name}'s alias {given[0]} is that of {holders[given[0].casefold()]}")
        if given:
            chosen[key], holders[given[0].casefold()] = given[0], members[0].name

    # When a team splits, its alias stays with those who keep the team's name.
    def keeps_its_team(key: tuple[str, str]) -> bool:
        return any(person in earlier and earlier[person].team == person.team for person in groups[key])

    used_before = {old.alias for old in earlier.values()}
    for key in sorted((key for key in groups if key not in chosen), key=keeps_its_team, reverse=True):
        had = (earlier[person].alias for person in groups[key] if person in earlier)
        alias = next((each for each in had if each.casefold() not in holders), None)
        while alias is None or alias.casefold() in holders:
            number = f"-{secrets.randbelow(900) + 100}" if len(holders) > len(_COLOURS) * len(_ANIMALS) / 2 else ""
            alias = f"{secrets.choice(_COLOURS)}-{secrets.choice(_ANIMALS)}{number}"
            alias = None if alias in used_before else alias
        chosen[key], holders[alias.casefold()] = alias, groups[key][0].name
    return {person: chosen[key] for key, members in groups.items() for person in members}


def _require_same_owners(
    path: Path, before: Sequence[Person], earlier: dict[Person, Person], aliases: dict[Person, str], fixed: set[str]
) -> None:
    kept = {old.alias for person, old in earlier.items() if aliases[person] == old.alias}
    for person, old in earlier.items():
        if old.alias in fixed - kept:
            raise BadInput(
                f"{path}: {entrants_of(before)[old.alias].label} has handed in as {old.alias}, and would become "
                f"{aliases[person]}. Games are stored under the alias, so it cannot change after a hand-in"
            )
