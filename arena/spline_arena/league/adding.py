"""Adds engines of the organiser's own to a league, and replaces the bundled ones that an upgrade has changed."""

import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..client.signature import SIGNATURE, bundled_fingerprint
from ..config.engine_overrides import overrides_by_engine
from ..config.notation import name_in_a_match
from ..model.contest import HandIn
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.tournament import PYTHON
from ..programs.sources import NoEngine, Source, find_source
from ..support.errors import BadInput
from ..support.paths import has_folder
from ..support.text import local_time, printable
from .league import League
from .names import LONGEST_FAMILY, checked_note, families_of, stored_spelling
from .queue import Offer, build_all
from .trial import is_outdated


def add_entries(
    league: League, engines: Sequence[str], name: str | None, note: str | None, settings: Sequence[str] = ()
) -> list[EngineRecord]:
    """The entry that stands for each of `engines`. Raises BadInput, after adding the rest, if one names nothing."""
    if name is not None and not 0 < len(name := printable(name.strip())) <= LONGEST_FAMILY:
        raise BadInput(f"--name needs 1 to {LONGEST_FAMILY} characters")
    note = checked_note(note)
    sources, slips = _find_sources(engines, league.folder, league.listener)
    follow_upgrades(league)
    with league.entries():
        known = league.run.engine_records()
        families = [stored_spelling(name, known)] * len(sources) if name else families_of(sources, known)
        if taken := [person.alias for person in league.run.state().people if person.alias in families]:
            raise BadInput(f"{taken[0]} is an entrant's alias; give your own entry another --name")
        # A --set may call an engine by its name in the league, or as it would in a match.
        names = [dict.fromkeys([family, name_in_a_match(each)]) for each, family in zip(sources, families, strict=True)]
        by_name = overrides_by_engine([*chain(*names)], settings) if sources and settings else defaultdict(list)
        offers = []
        for source, family, its_names in zip(sources, families, names, strict=True):
            # A folder that is called greedy is no version of the bundled engine.
            if source.kind != "bundled" and any(each.family == family and each.is_bundled for each in known):
                family += "-entry"
            overrides = [override for each in its_names for override in by_name[each]]
            offers.append(Offer(HandIn(printable(source.typed), local_time()), source, family, note, overrides))
        records = [admission.record for admission in build_all(league, offers)]
    if not name:
        _warn_of_namesakes(records, known, league.listener)
    if slips:
        raise BadInput("\n".join(slips))
    return records


def follow_upgrades(league: League) -> None:
    """Replace each bundled entry whose play an upgrade has changed, as its old program is gone."""
    run, rules = league.run, league.run.settings.rules
    for old in run.engine_records():
        if not (old.spec and old.is_bundled and old.status == "active"):
            continue
        if not old.program.fingerprint.get(SIGNATURE):  # It has not been measured yet.
            signed = replace(old.program, fingerprint=bundled_fingerprint(old.spec, rules, league.listener))
            run.set_program(old.name, signed)
        elif is_outdated(old, rules, league.listener):
            note = "after an upgrade of spline-arena"
            offer = Offer(HandIn(old.name, local_time()), old.spec, old.family or old.name, note)
            with league.entries():
                [new] = build_all(league, [offer])
            run.decide("retire", [old.name], f"replaced by {new.record.name}, as spline-arena was upgraded")


def _find_sources(engines: Sequence[str], league: Path, listener: Listener) -> tuple[list[Source], list[str]]:
    """The sources, and the problem of each ENGINE that names nothing. The league itself is passed over."""
    sources, slips, strays = list[Source](), list[str](), list[str]()
    for typed in engines:
        try:
            # Here a submission that is called greedy comes before the bundled engine.
            source = find_source(f"./{typed}" if not has_folder(typed) and os.path.lexists(typed) else typed)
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
    """Warns of each source that became the next version of an entry from another path, as it may be another's."""
    newest, names = {record.family: record for record in known}, {record.name for record in known}
    for record in added:
        last = newest.get(record.family)
        if last and record.name not in names and last.program.source not in (None, record.program.source):
            origin = f"{record.name} follows {last.name}, which came from {last.program.source}"
            listener(Warned(f"{origin}; for another entrant, give --name"))
