"""Takes entries into a league: each is copied, named, built and tried, and only then stored."""

import errno
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ..client.preflight import preflight
from ..client.signature import SIGNATURE, bundled_fingerprint
from ..config.engine_overrides import overridden
from ..config.notation import NamedEngine, open_source
from ..config.overrides import Override
from ..model.engine_record import EngineRecord, Program
from ..model.events import Listener, Warned
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import EngineRefused
from ..programs.copies import Copy
from ..programs.files import remove_folder
from ..programs.git import require_own_objects
from ..programs.revisions import describe_state
from ..programs.snapshot import describe_left_out, digest_of_engine
from ..programs.sources import Source
from ..store import RunEditor
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, local_time, printable
from .entry_folders import EntryFolders
from .events import EntryAdded, EntryUnchanged
from .names import apart_from_yardsticks, next_version
from .trial import reason_from, stand_in, try_out
from .upgrades import as_in_format_2, is_outdated

REPLACED = "replaced by "
NO_BUNDLED_ENGINES = "a contest's entries cannot use spline_engine; spline_protocol and spline_rules are there"


class Candidate(NamedTuple):
    """An engine on the league's terms, whose `base` is its copy. It is not built yet. A bundled one has no `copy`."""

    spec: EngineSpec
    digest: str
    copy: Copy | None = None
    revision: str | None = None
    warnings: Sequence[str] = ()


class EntryMaker:
    """The steps that do not touch the store. A league's first entries go through them before there is one."""

    def __init__(self, folders: EntryFolders, settings: Tournament, opening: Opening, listener: Listener) -> None:
        self._folders = folders
        self._settings = settings
        self._opening = opening
        self._listener = listener
        require_a_working_sandbox(settings)

    def copy(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override] = ()) -> Candidate | str:
        """The source's copy, or the reason why it cannot be taken. An engine of the config keeps its own limits."""
        try:
            return self._copy(self._on_its_terms(source, scratch, overrides), scratch / "copy")
        except (BadInput, EngineRefused) as error:
            reason = reason_from(str(error), source.name)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise ArenaError(f"cannot write to {self._folders.league}: {error.strerror}") from None
            reason = f"{error.filename or 'it'} cannot be copied: {error.strerror}"
        for place in (*scratch.glob("*/*/"), scratch / "copy", *filter(None, [getattr(source, "path", None)])):
            reason = reason.replace(f"{place}{os.sep}", "")
        return printable(reason, keep="\n")

    def build_and_try(self, record: EngineRecord, candidate: Candidate | str) -> EngineRecord:
        """The record of the entry, which is disqualified if the candidate is a reason or does not play."""
        if isinstance(candidate, str):
            return replace(record, status="disqualified", reason=candidate)
        for warning in candidate.warnings:
            self._listener(Warned(f"{record.name}: {warning}"))
        left_out = candidate.copy.snapshot.left_out if candidate.copy else {}
        program = replace(record.program, left_out=left_out)
        record = replace(record, digest=candidate.digest, revision=candidate.revision, program=program)
        place = self._folders.put(Path(candidate.spec.base), record.name)
        spec = replace(candidate.spec, name=record.name, base=str(place))
        try:
            spec, program = try_out(spec, program, self._settings, self._opening, self._listener)
        except EngineRefused as error:
            remove_folder(place)
            fault = str(error).replace(f"{place}{os.sep}", "")
            notes = [*candidate.warnings, describe_left_out(left_out)]
            if spec.hide_bundled and "spline_engine" in fault:
                notes.insert(0, NO_BUNDLED_ENGINES)
            reason = "\n".join([fault, *(f"Note: {note}" for note in notes if note)])
            return replace(record, status="disqualified", reason=printable(reason, keep="\n"))
        return replace(record, spec=replace(spec, base=os.path.relpath(place, self._folders.league)), program=program)

    def _on_its_terms(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override]) -> NamedEngine:
        settings = self._settings
        if isinstance(source, EngineSpec):
            spec = replace(settings.on_its_terms(source), memory_bytes=source.memory_bytes or settings.memory_bytes)
            return NamedEngine(Source("command", source.name, source.name), spec, {})
        if settings.sandbox and source.commit and source.path:
            require_own_objects(source.path)
        engine = overridden(open_source(source, scratch, from_a_stranger=settings.sandbox), overrides)
        is_a_hand_in = settings.roster is not None and source.kind != "bundled"
        spec = replace(settings.on_its_terms(engine.spec), limit=engine.given_limit or settings.limit, name=source.name)
        return replace(engine, spec=replace(spec, hide_bundled=is_a_hand_in))

    def _copy(self, engine: NamedEngine, target: Path) -> Candidate:
        if engine.spec.is_bundled:
            target.mkdir()
            (target / ".keep").touch()  # It runs in this folder, which git would drop if it were empty.
            spec = replace(engine.spec, base=str(target), dir=".", files=())
            signature = bundled_fingerprint(spec, self._settings.rules, self._listener)[SIGNATURE]
            return Candidate(spec, digest_of_engine(spec, {SIGNATURE: signature}))
        copy = engine.copy(target)
        in_place = engine.folder == engine.original and copy.root == copy.snapshot.folder
        revision = engine.commit or (describe_state(copy.snapshot, copy.root) if in_place else None)
        return Candidate(copy.spec, copy.digest, copy, revision, engine.warnings)


class Admissions:
    """Stores the entries that an EntryMaker makes. Use it while the entries' folders are held."""

    def __init__(self, run: RunEditor, folders: EntryFolders, listener: Listener) -> None:
        self._run = run
        self._folders = folders
        self._listener = listener
        self._maker = EntryMaker(folders, run.tournament, run.openings()[0], listener)
        self._rules = run.tournament.rules
        self._is_a_contest = run.tournament.roster is not None
        self._is_cancelled = False
        self.scratch = folders.scratch
        self.store_lock = RLock()
        """Threads may offer sources of different families at once. Each holds this while it uses the run."""

    def offer(
        self,
        source: Source | EngineSpec | str,
        family: str,
        note: str | None = None,
        is_latest: bool = True,
        overrides: Sequence[Override] = (),
        is_superseded: bool = False,
    ) -> EngineRecord:
        """The entry that stands for this content: a new one, or the one that has it already.

        A return to a version that has been replaced makes a new one, unless a later source is about to follow. One
        that `is_superseded` by a version that came before it is retired at once. Text is why there is no source.
        """
        is_bundled = source.is_bundled if isinstance(source, EngineSpec) else getattr(source, "kind", "") == "bundled"
        with self.store_lock:
            records = self._run.engine_records(family)
        family = family if is_bundled else apart_from_yardsticks(family, records)
        versions = [record for record in records if record.family == family]
        with self.scratch() as scratch:
            candidate = source if isinstance(source, str) else self._maker.copy(source, scratch, overrides)
            is_an_archive = isinstance(source, Source) and source.kind == "archive"
            twins = (each for each in _standing(versions, is_latest) if self._is_twin(each, candidate, is_an_archive))
            twin = next(twins, None)
            # One that was turned away is tried again, as what it lacked may have been a compiler.
            if not twin or not twin.spec:
                # In a contest, a commit in an entry's name could tell who is behind the alias.
                named_after = None if self._is_a_contest else source
                name, version = (twin.name, twin.version) if twin else next_version(family, named_after, records)
                record = EngineRecord(name, None, arrived=local_time(), family=family, version=version, note=note)
                if isinstance(source, Source):
                    record = replace(record, program=Program(source=source.origin, revision=source.revision))
                record = self._maker.build_and_try(record, candidate)
                with self.store_lock:
                    if self._is_cancelled:
                        raise ArenaError(f"{name} was not added, as the arena was interrupted")
                    if not twin or record.spec:
                        return self._store(record, is_superseded)
                    self._run.set_status(twin.name, twin.status, record.reason)
                twin = replace(twin, reason=record.reason)
        self._listener(EntryUnchanged(twin))
        return twin

    def cancel(self) -> None:
        """Store nothing more, so that an entry whose build is about to be killed is not blamed for it."""
        self._is_cancelled = True

    def follow_upgrades(self) -> None:
        """The old program of a bundled engine is gone after an upgrade, so its entry cannot go on playing."""
        for old in self._run.engine_records():
            if old.status == "active" and old.spec and is_outdated(old, self._rules, self._listener):
                new = self.offer(old.spec, old.family or old.name, "after an upgrade of spline-arena")
                self._run.set_status(old.name, "retired", f"{REPLACED}{new.name}, as spline-arena was upgraded")

    def _is_twin(self, record: EngineRecord, candidate: Candidate | str, is_an_archive: bool) -> bool:
        if isinstance(candidate, str):
            return (record.digest, record.reason) == (None, candidate)
        if record.digest == candidate.digest:
            return True
        if (limit := record.program.first_limit) and candidate.copy:
            return record.digest == digest_of_engine(replace(candidate.spec, limit=limit), candidate.copy.contents)
        if record.spec and record.is_bundled:
            is_alike = digest_of_engine(record.spec, {}) == digest_of_engine(candidate.spec, {})
            return is_alike and not is_outdated(record, self._rules, self._listener)
        if record.program.source or not candidate.copy:
            return False
        digest, lacking = as_in_format_2(candidate.copy, is_an_archive)
        if record.digest == digest and record.spec and lacking:
            lack = f"{record.name} was added by an earlier release without {listing(lacking)}"
            self._listener(Warned(f"{lack}; if it needs that, list it under files: and add it again"))
        return record.digest == digest

    def _store(self, record: EngineRecord, is_superseded: bool) -> EngineRecord:
        if record.spec and is_superseded:
            record = replace(record, status="retired", reason="a newer version came before it")
        with self._run.transaction():
            self._run.add_engine(record)
            replaced = replace_older_versions(self._run, record) if record.status == "active" else []
        self._listener(EntryAdded(record, replaced))
        return record


def require_a_working_sandbox(settings: Tournament) -> None:
    """Try the league's sandbox, if it has one, so that no entry is blamed for the machine."""
    if settings.sandbox:
        preflight(replace(settings, engines=(stand_in(settings),)), lambda _: None)


def replace_older_versions(run: RunEditor, record: EngineRecord) -> list[str]:
    """Under `newest_only`, retire the other active versions of its name, and return their names."""
    rivals = (
        each
        for each in run.engine_records(record.family or "")
        if each.family == record.family and each.name != record.name
    )
    replaced = [each.name for each in rivals if each.status == "active"] if run.settings.newest_only else []
    for name in replaced:
        run.set_status(name, "retired", f"{REPLACED}{record.name}")
    return replaced


def restore_replaced(run: RunEditor, name: str) -> list[str]:
    """Bring back the versions that this entry replaced, and return their names."""
    records = run.engine_records()
    restored = [each.name for each in records if (each.status, each.reason) == ("retired", f"{REPLACED}{name}")]
    for earlier in restored:
        run.set_status(earlier, "active")
    return restored


def _standing(versions: Sequence[EngineRecord], is_latest: bool) -> list[EngineRecord]:
    """The versions that a source may turn out to be, newest first."""
    earlier = (each for each in versions[:-1] if each.spec and not (each.reason or "").startswith(REPLACED))
    return [*versions[-1:], *(earlier if is_latest else versions[:-1])]
