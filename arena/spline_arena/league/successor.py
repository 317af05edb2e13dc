"""Makes a league that carries over another's entries and roster, on terms that may differ, and with no games."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from ..config.notation import name_of_folder
from ..config.overrides import read_override
from ..config.resolved import resolved_config
from ..model.engine_record import EngineRecord
from ..model.events import Advanced, Listener, Warned
from ..model.failure import Failure
from ..model.file_names import HAND_INS
from ..model.records import Opening
from ..model.tournament import Tournament
from ..process.group import one_guardian
from ..programs.sharing import share
from ..store import RunWriter, contest
from ..store.links import write_secrets
from ..support.errors import BadInput
from ..support.paths import relative_path
from .entry_folders import EntryFolders
from .founding import RosterReader, check_league_config, openings_of, records_in, require_room
from .league import read_league
from .trial import local_failure, require_a_working_sandbox, try_out


def found_successor(
    folder: Path, old: Path, overrides: Sequence[str], listener: Listener, roster_of: RosterReader
) -> None:
    """Make the league, whole or not at all. `roster_of` reads a class list that the overrides name."""
    with read_league(old) as run:
        require_room(folder)
        before, book, facts, entries, old = run.tournament, run.openings(), run.facts(), run.state().entries, run.folder
        logs, secrets = contest.logs_of(run, facts.hand_ins), run.secrets()
    keys = {read_override(override).key.partition(".")[0] for override in overrides}
    settings, openings = _new_terms(folder, before, book, overrides, keys)
    if "roster" in keys and settings.roster:
        if not facts.people and any(record.arrived and not record.is_bundled for record in facts.entries):
            raise BadInput(f"the entries of {old} belong to nobody on a roster; make a new league, and add them again")
        facts = facts._replace(people=roster_of(Path(settings.roster), facts))
    folders = EntryFolders(folder, lambda: records_in(folder))
    with one_guardian():
        require_a_working_sandbox(settings)
        with folders.held(listener):
            carried = []
            for done, stored in enumerate(facts.entries):
                listener(Advanced("entries", done, len(facts.entries)))
                moved = _on_new_terms(replace(entries[stored.name], family=stored.family), before, settings, folders)
                carried.append(_tried(moved, settings, openings[0], folders.league, listener))
            if (old / HAND_INS).is_dir():
                shutil.copytree(old / HAND_INS, folder / HAND_INS, symlinks=True, dirs_exist_ok=True)
            if secrets:
                write_secrets(folder, secrets)
            facts = facts._replace(entries=carried)
            with RunWriter.create(folder, settings, openings, facts=facts) as new:
                contest.save_logs(new, logs)
                new.set_finished(True)


def _new_terms(
    folder: Path, before: Tournament, book: list[Opening], overrides: Sequence[str], keys: set[str]
) -> tuple[Tournament, list[Opening]]:
    """The old settings with the overrides. The openings stay too, unless they or the board are set."""
    if "engines" in keys:
        raise BadInput("--set engines: the entries come from the old league; add others with arena league add")
    config = yaml.safe_load(resolved_config(replace(before, engines=(), name=name_of_folder(folder)), "none"))
    keeps_its_book = not keys & {"openings", "game", "size"}
    if not keeps_its_book:
        del config["openings"]
    checked = check_league_config(config, overrides)
    if keeps_its_book:
        return replace(checked.tournament, openings=before.openings), book
    return checked.tournament, openings_of(checked)


def _on_new_terms(record: EngineRecord, before: Tournament, now: Tournament, folders: EntryFolders) -> EngineRecord:
    """A copy of the entry as it was built, so it is the same program. A yardstick keeps a limit of its own."""
    first_limit = record.program.first_limit or (record.spec or before).limit
    record = replace(record, program=replace(record.program, first_limit=first_limit))
    if not (spec := record.spec):
        return record
    with folders.scratch() as scratch:
        place = folders.put(shutil.copytree(spec.base, scratch / "copy", symlinks=True), record.name)
    memory_bytes = now.memory_bytes if spec.memory_bytes == before.memory_bytes else spec.memory_bytes
    limit = now.limit if spec.limit == before.limit else spec.limit
    terms = now.on_its_terms(replace(spec, sandbox=None))
    return replace(record, spec=replace(terms, base=str(place), limit=limit, memory_bytes=memory_bytes))


def _tried(
    record: EngineRecord, settings: Tournament, opening: Opening, league: Path, listener: Listener
) -> EngineRecord:
    """The entry after a trial on the new terms. An active one that cannot play on them is set aside."""
    if not record.spec:
        return record
    if record.status == "active":
        trial = try_out(replace(record.spec, build=()), record.program, settings, opening, listener)
        if isinstance(trial, Failure):
            record = replace(record, failure=local_failure(trial, record.spec.base))
            listener(Warned(f"{record.name} does not play on the new terms, and is set aside: {record.reason}"))
        elif record.is_bundled:
            record = replace(record, program=trial.program)
    assert record.spec
    share(record.spec)
    return replace(record, spec=replace(record.spec, base=relative_path(record.spec.base, league)))
