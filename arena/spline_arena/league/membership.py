"""Adding entries to a league and retiring them. Both work while it plays."""

import os
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..config.engine_overrides import overrides_by_engine
from ..config.notation import name_in_a_match
from ..formats.league import League
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.file_names import DATABASE
from ..model.tournament import PYTHON
from ..process.group import one_guardian
from ..programs.sources import NoEngine, Source, find_source
from ..store import RunEditor, RunReader, RunWriter, selections
from ..store.contest import waiting_hand_ins
from ..store.tallies import recount_after_voiding
from ..support.errors import BadInput
from ..support.text import listing, printable, shell_command
from .admission import Admissions, replace_older_versions, restore_replaced
from .entry_folders import EntryFolders
from .names import LONGEST_FAMILY, entries_called, families_of, stored_spelling
from .upgrades import is_outdated, sign_bundled_entries

LONGEST_NOTE = 1000


class StatusChange(NamedTuple):
    """The names of the entries that were retired, and of those that became active."""

    retired: list[str]
    active: list[str]


def is_a_league(folder: Path) -> bool:
    with RunReader.open(folder) as run:
        return run.tournament.format == League.name


def require_a_league(folder: Path) -> None:
    if not (folder / DATABASE).exists() and folder.name != DATABASE:
        raise BadInput(f"{folder} holds no league; to make one: arena league init {shell_command(folder)}")
    if not is_a_league(folder):
        raise BadInput(f"{folder} holds an ordinary run, not a league")


def add_entries(
    folder: Path,
    engines: Sequence[str],
    name: str | None,
    note: str | None,
    listener: Listener,
    settings: Sequence[str] = (),
) -> list[EngineRecord]:
    """The entry that stands for each of `engines`. Raises BadInput, after adding the rest, if one names nothing."""
    require_a_league(folder)
    if name is not None and not 0 < len(name := printable(name.strip())) <= LONGEST_FAMILY:
        raise BadInput(f"--name needs 1 to {LONGEST_FAMILY} characters")
    note = checked_note(note)
    with RunEditor.reopen(folder) as run:
        sources, slips = _find_sources(engines, run.folder, listener)
        with admitting(run, listener) as admissions:
            known = run.engine_records()
            families = [stored_spelling(name, known)] * len(sources) if name else families_of(sources, known)
            latest = dict(zip(families, sources, strict=True))
            # A --set may call an engine by its name in the league, or as it would in a match.
            names = [
                dict.fromkeys([family, name_in_a_match(source)])
                for source, family in zip(sources, families, strict=True)
            ]
            by_name = overrides_by_engine([*chain(*names)], settings) if sources and settings else defaultdict(list)
            records = []
            for source, family, its_names in zip(sources, families, names, strict=True):
                overrides = [override for each in its_names for override in by_name[each]]
                records.append(admissions.offer(source, family, note, source is latest[family], overrides))
    if not name:
        _warn_of_namesakes(records, known, listener)
    if slips:
        raise BadInput("\n".join(slips))
    return records


def checked_note(note: str | None, flag: str = "--note") -> str | None:
    if note and len(note) > LONGEST_NOTE:
        raise BadInput(f"{flag} may have at most {LONGEST_NOTE:,} characters")
    return printable(note) if note else None


def require_rated(run: RunReader, names: Collection[str], listener: Listener, or_stop: bool) -> None:
    """Warn of entries that would be ranked before they are placed. With `or_stop`, refuse any with no games."""
    from ..ratings.matchmaking import placements

    warn_of_waiting_hand_ins(run, listener)
    rated = {each.name: each for each in placements(run, set(names)) if each.games} if run.count() else {}
    advice = f"first run: {shell_command('arena', 'league', 'play', run.folder)}"
    if or_stop and rated and (unplayed := [name for name in names if name not in rated]):
        raise BadInput(f"{listing(unplayed)} would have no rank, for lack of games; {advice}")
    if unplaced := [name for name in names if name not in rated or not rated[name].placed]:
        listener(Warned(f"the ranks are unsure, as there are too few games of {listing(unplaced)}; for more, {advice}"))


def warn_of_waiting_hand_ins(run: RunReader, listener: Listener) -> None:
    """An upload that came in time may still be in the queue when the contest is judged."""
    if aliases := list(dict.fromkeys(hand_in.alias for hand_in in waiting_hand_ins(run))):
        have = "has a hand-in that is" if len(aliases) == 1 else "have hand-ins that are"
        command = shell_command("arena", "league", "host", run.folder)
        listener(Warned(f"{listing(aliases)} {have} not built yet, and so left out; first let this finish: {command}"))


def void_games(folder: Path, ids: Sequence[range], reason: str | None) -> tuple[int, list[str]]:
    """Take games out of the ratings or, with no `reason`, put them back. A range may have gaps.

    Return how many changed, and the entries that are set aside and forfeited one of those that are now void.
    """
    require_a_league(folder)
    reason = checked_note(reason, "--reason")
    with RunEditor.reopen(folder) as run, run.transaction():
        known = selections.all_ids(run)
        if missing := [span for span in ids if known.isdisjoint(span)]:
            raise BadInput(f"{folder} has no game {'-'.join(map(str, sorted({missing[0][0], missing[0][-1]})))}")
        wanted = sorted({game_id for span in ids for game_id in span if game_id in known})
        if reason is None:
            return run.restore_games(wanted), []
        forfeiters = {engine for game_id, engine, _ in selections.forfeits(run) if any(game_id in span for span in ids)}
        changed = run.void_games(wanted, reason)
        recount_after_voiding(run)
        set_aside = [each.name for each in run.engine_records() if each.status == "disqualified"]
    return changed, [name for name in set_aside if name in forfeiters]


def follow_upgrades(run: RunWriter, listener: Listener) -> None:
    """Sign the bundled entries that have no signature, and replace those whose play has changed."""
    sign_bundled_entries(run, listener)
    retire_the_outdated(run, listener)


def retire_the_outdated(run: RunEditor, listener: Listener) -> None:
    """Replace each bundled entry whose play an upgrade has changed."""
    active = (record for record in run.engine_records() if record.status == "active")
    if any(is_outdated(record, run.tournament.rules, listener) for record in active):
        with admitting(run, listener):
            run.forget_tournament()


def retire(folder: Path, name: str, undo: bool = False) -> StatusChange:
    """Retire all the versions of a family, or one entry, whose place goes to the one that it replaced.

    `undo` makes active again one that was retired or set aside: of all its versions, the newest.
    """
    require_a_league(folder)
    with RunEditor.reopen(folder) as run, run.transaction():
        named = entries_called(name, run.engine_records())
        if not undo:
            retired = [record.name for record in named if record.status == "active"]
            for each in retired:
                run.set_status(each, "retired")
            return StatusChange(retired, restore_replaced(run, retired[0]) if retired and len(named) == 1 else [])
        if not (admitted := [record for record in named if record.spec]):
            raise BadInput(f"{name} was turned away before it could play; mend it and add it again")
        if admitted[-1].status == "active":
            return StatusChange([], [])
        run.set_status(admitted[-1].name, "active")
        return StatusChange(replace_older_versions(run, admitted[-1]), [admitted[-1].name])


@contextmanager
def admitting(run: RunEditor, listener: Listener) -> Iterator[Admissions]:
    folders = EntryFolders(run.folder, run.engine_records)
    with one_guardian(), folders.held(listener):
        admissions = Admissions(run, folders, listener)
        admissions.follow_upgrades()
        yield admissions


def _find_sources(engines: Sequence[str], league: Path, listener: Listener) -> tuple[list[Source], list[str]]:
    """The sources, and the problem of each ENGINE that names nothing. The league itself is passed over."""
    sources, slips, strays = list[Source](), list[str](), list[str]()
    for typed in engines:
        try:
            # Here a submission that is called greedy comes before the bundled engine.
            source = find_source(f"./{typed}" if os.sep not in typed and os.path.lexists(typed) else typed)
        except BadInput as error:
            (strays if isinstance(error, NoEngine) else slips).append(str(error))
            continue
        program = os.path.expanduser(source.words[0]) if source.words else PYTHON
        if not (program == PYTHON or os.path.lexists(program) or shutil.which(program)):
            slips.append(f"{typed}: there is no such folder, file, program or bundled engine")
        elif not (source.path and source.path.samefile(league)):
            sources.append(source)
    for stray in strays if sources else ():
        listener(Warned(f"{stray}, so it is passed over"))
    return sources, slips if sources else slips + strays


def _warn_of_namesakes(added: Sequence[EngineRecord], known: Sequence[EngineRecord], listener: Listener) -> None:
    """A source of the same name as an earlier one has become its next version, and may be somebody else's."""
    newest, names = {record.family: record for record in known}, {record.name for record in known}
    for record in added:
        last = newest.get(record.family)
        if last and record.name not in names and last.program.source not in (None, record.program.source):
            origin = f"{record.name} follows {last.name}, which came from {last.program.source}"
            listener(Warned(f"{origin}; for another entrant, give --name"))
