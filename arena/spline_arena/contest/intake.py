"""Gives the hand-ins in a download, or single ones, to the league's queue."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..league.adding import add_entries, follow_upgrades
from ..league.events import Admission
from ..league.league import League, require_a_contest
from ..league.names import checked_note
from ..league.queue import Offer, build_all
from ..league.trial import local_failure
from ..model.contest import HandIn, Person
from ..model.engine_record import EngineRecord
from ..model.events import Warned
from ..model.failure import Failure
from ..model.league_state import Entrant, LeagueState
from ..model.tournament import BUILTIN_ENGINES
from ..programs.archives import file_times_in
from ..programs.files import archive_suffix, digest_of, files_within
from ..programs.git import GitFailed, last_commit_before, require_own_objects, time_of_commit
from ..programs.limits import Allowance, SourceRefused
from ..programs.sources import Source, find_source, revision_source
from ..store import RunReader
from ..support.dates import minute
from ..support.errors import BadInput
from ..support.text import local_time, printable
from .downloads import Download, Found, Unsettled, archive_around, find_hand_ins
from .roster import find_people


class Taken(NamedTuple):
    """What became of a hand-in. It `is_cut_off` if it is a clone with commits after the deadline."""

    hand_in: HandIn
    admission: Admission
    is_cut_off: bool


class Intake(NamedTuple):
    """`not_taken` is by path. `others` are the organiser's own entries, such as yardsticks."""

    taken: list[Taken]
    not_taken: dict[str, Unsettled]
    others: list[EngineRecord]


def add_hand_ins(
    league: League, typed: Sequence[str], name: str | None, note: str | None, settings: Sequence[str] = ()
) -> Intake:
    """Take hand-ins, or downloads of them. With a `name`, they are that entrant's, or else the organiser's own."""
    note = checked_note(note)
    owner = find_people(league.run.state().people, name) if name else ()
    bundled = [word for word in typed if word in BUILTIN_ENGINES and not os.path.lexists(word) and not owner]
    if (name and not owner) or len(bundled) == len(typed):
        if len(bundled) < len(typed):
            league.listener(Warned(f"{name} is nobody on the roster, so this is your own entry, which gets no mark"))
        return Intake([], {}, add_entries(league, typed, name, note, settings))
    if settings:
        raise BadInput("--set: a hand-in plays as it came; for an entry of your own, give it a --name")
    paths, revisions = _paths_of([word for word in typed if word not in bundled])
    others = add_entries(league, bundled, None, note) if bundled else []
    follow_upgrades(league)
    with league.entries() as folders, folders.scratch() as scratch:
        with league.turn():
            places = [path for path in paths if path.resolve() != league.folder.resolve()]
            download = _sorted_out(places, league.run.state(), scratch, owner)
        entrants, offers = league.run.state().entrants, []
        for found in download.hand_ins:
            alias = found.people[0].alias
            hand_in, source = _hand_in_of(found, entrants[alias], revisions.get(found.path))
            offers.append(Offer(hand_in, source, alias, note, is_preferred=bool(owner)))
        admissions = build_all(league, offers)
    taken = [
        Taken(offer.hand_in, admission, is_cut_off=offer.hand_in.time != local_time(found.time))
        for found, offer, admission in zip(download.hand_ins, offers, admissions, strict=True)
    ]
    return Intake(taken, download.not_taken, others)


def preview_hand_ins(run: RunReader, typed: Sequence[str], name: str | None) -> Download:
    """Who would get what, in the order of the roster. Nothing is built or stored."""
    require_a_contest(run)
    state = run.state()
    if not (owner := find_people(state.people, name) if name else ()) and name:
        raise BadInput(f"{name} is nobody on the roster")
    with TemporaryDirectory() as scratch:
        return _sorted_out(_paths_of(typed)[0], state, Path(scratch), owner)


def _paths_of(typed: Sequence[str]) -> tuple[list[Path], dict[Path, Source]]:
    """The paths, and by its folder each that was typed as FOLDER@REVISION."""
    paths, revisions = [], {}
    for word in typed:
        path = Path(os.path.expanduser(word))
        if not (os.path.lexists(path) or archive_around(path)):
            if not (source := find_source(word)).path:
                raise BadInput(f"{word}: there is no such file or folder; a command needs a --name of its own")
            revisions[path := Path(os.path.abspath(source.path))] = source
        paths.append(path)
    return paths, revisions


def _sorted_out(paths: Sequence[Path], state: LeagueState, scratch: Path, owner: tuple[Person, ...]) -> Download:
    """The hand-ins in the order of the roster, and each entrant's oldest first."""
    download, by_alias = find_hand_ins(paths, state.people, scratch, owner), defaultdict(list)
    not_taken = download.not_taken
    given = {hand_in.source: entrant for entrant in state.entrants.values() for hand_in in entrant.hand_ins}
    for shown in not_taken.keys() & given.keys():
        reason = f"{not_taken[shown].reason}; it was last given to {given[shown].label}"
        not_taken[shown] = not_taken[shown]._replace(reason=reason, likeliest=given[shown].people[0])
    for found in download.hand_ins:
        if all(person.withdrawn for person in found.people):
            who = Entrant("", found.people).label if len(found.people) > 1 else found.people[0].name
            not_taken[found.shown] = Unsettled(f"{who} is withdrawn")
        else:
            by_alias[found.people[0].alias].append(found)
    for own in () if owner else by_alias.values():
        own.sort(key=_age)
        if len(own) > 1 and _age(own[-1]) == _age(own[-2]) and _contents(own[-1].path) != _contents(own[-2].path):
            reason = "nothing shows which of theirs is the newest"
            for found in own:
                not_taken[found.shown] = Unsettled(reason, (found.shown,), found.people[0])
            own.clear()
    return Download([found for alias in state.entrants for found in by_alias[alias]], not_taken)


def _hand_in_of(found: Found, entrant: Entrant, revision: Source | None) -> tuple[HandIn, Source | Failure]:
    """The hand-in and its source. Unless a `revision` is named, a clone's is its last commit that was in time."""
    path, time, known_by = Path(os.path.abspath(found.path)), found.time, "files" if revision else found.known_by
    source: Source | Failure
    try:
        if known_by == "commit" and (deadline := entrant.deadline):
            require_own_objects(path)
            if not (commit := last_commit_before(path, deadline)):
                raise SourceRefused(f"it has no commit from before the deadline, {minute(deadline)}")
            source, time = revision_source(path, commit, path.name), min(time_of_commit(path, commit), time)
        else:
            source = revision or find_source(str(path))
    except (BadInput, GitFailed) as error:
        source = local_failure(Failure("source", str(error)), path.parent)
    people = tuple(person.number for person in found.people)
    return HandIn(printable(found.shown), local_time(time), known_by, people, found.late, found.upload), source


def _age(found: Found) -> tuple[int, float, float]:
    """A key that sorts from the oldest. Where a download gives its files one time, the times in an archive decide."""
    packed = 0.0
    with suppress(SourceRefused):
        if archive_suffix(found.path) and found.path.is_file():
            packed = max(file_times_in(found.path, Allowance()).values(), default=0.0)
    return found.upload, found.time, packed


def _contents(path: Path) -> set[str]:
    return {digest_of(file) for file in files_within(path) if not file.is_symlink()}
