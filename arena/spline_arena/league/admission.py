"""Takes entries into a league: each is copied, named, built and tried, and only then stored."""

import errno
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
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
from .names import next_version, unless_a_yardsticks
from .trial import reason_from, stand_in, try_out
from .upgrades import as_in_format_2, is_outdated

REPLACED = "replaced by "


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
        if settings.sandbox:
            preflight(replace(settings, engines=(stand_in(settings),)), lambda _: None)

    def copy(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override] = ()) -> Candidate | str:
        """Text is the reason why it cannot be taken. An engine that the organiser wrote out keeps its own limits."""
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
            # Its folder is gone, and with it the use of a command that reproduces the fault there.
            fault, _, rest = str(error).replace(f"{place}{os.sep}", "").partition("\nTo reproduce:")
            notes = [line for line in rest.split("\n") if line.startswith("Note: ")]
            notes += [f"Note: {note}" for note in (*candidate.warnings, describe_left_out(left_out)) if note]
            return replace(record, status="disqualified", reason=printable("\n".join([fault, *notes]), keep="\n"))
        return replace(record, spec=replace(spec, base=os.path.relpath(place, self._folders.league)), program=program)

    def _on_its_terms(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override]) -> NamedEngine:
        settings = self._settings
        if isinstance(source, EngineSpec):
            spec = replace(settings.on_its_terms(source), memory_bytes=source.memory_bytes or settings.memory_bytes)
            return NamedEngine(Source("command", source.name, source.name), spec, {})
        if settings.sandbox and source.commit and source.path:
            require_own_objects(source.path)
        engine = overridden(open_source(source, scratch, from_a_stranger=settings.sandbox), overrides)
        limit = engine.given_limit or settings.limit
        return replace(engine, spec=replace(settings.on_its_terms(engine.spec), limit=limit, name=source.name))

    def _copy(self, engine: NamedEngine, target: Path) -> Candidate:
        if engine.spec.is_bundled:
            target.mkdir()
            (target / ".keep").touch()  # It runs in this folder, which git would drop if it were empty.
            spec = replace(engine.spec, base=str(target), dir=".", files=())
            signature = bundled_fingerprint(spec, self._settings.rules)[SIGNATURE]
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

    def offer(
        self,
        source: Source | EngineSpec,
        family: str,
        note: str | None = None,
        is_latest: bool = True,
        overrides: Sequence[Override] = (),
    ) -> EngineRecord:
        """The entry that stands for this content: a new one, or the one that has it already.

        A return to a version that has been replaced makes a new one, unless a later source is about to follow.
        """
        records = self._run.engine_records()
        is_bundled = source.is_bundled if isinstance(source, EngineSpec) else source.kind == "bundled"
        family = family if is_bundled else unless_a_yardsticks(family, records)
        versions = [record for record in records if record.family == family]
        with self._folders.scratch() as scratch:
            candidate = self._maker.copy(source, scratch, overrides)
            twins = (each for each in _standing(versions, is_latest) if self._is_twin(each, candidate, source))
            twin = next(twins, None)
            # One that was turned away is tried again, as what it lacked may have been a compiler.
            if not twin or not twin.spec:
                name, version = (twin.name, twin.version) if twin else next_version(family, source, records)
                record = EngineRecord(name, None, arrived=local_time(), family=family, version=version, note=note)
                if isinstance(source, Source):
                    record = replace(record, program=Program(source=source.origin, revision=source.revision))
                record = self._maker.build_and_try(record, candidate)
                if not twin or record.spec:
                    return self._store(record)
                self._run.set_status(twin.name, twin.status, record.reason)
                twin = replace(twin, reason=record.reason)
        self._listener(EntryUnchanged(twin))
        return twin

    def follow_upgrades(self) -> None:
        """The old program of a bundled engine is gone after an upgrade, so its entry cannot go on playing."""
        for old in self._run.engine_records():
            if old.status == "active" and old.spec and is_outdated(old, self._run.tournament.rules):
                new = self.offer(old.spec, old.family or old.name, "after an upgrade of spline-arena")
                self._run.set_status(old.name, "retired", f"{REPLACED}{new.name}, as spline-arena was upgraded")

    def _is_twin(self, record: EngineRecord, candidate: Candidate | str, source: Source | EngineSpec) -> bool:
        if isinstance(candidate, str):
            return (record.digest, record.reason) == (None, candidate)
        if record.digest == candidate.digest:
            return True
        if record.spec and record.is_bundled:
            is_alike = digest_of_engine(record.spec, {}) == digest_of_engine(candidate.spec, {})
            return is_alike and not is_outdated(record, self._run.tournament.rules)
        if record.program.source or not candidate.copy:
            return False
        digest, lacking = as_in_format_2(candidate.copy, isinstance(source, Source) and source.kind == "archive")
        if record.digest == digest and record.spec and lacking:
            lack = f"{record.name} was added by an earlier release without {listing(lacking)}"
            self._listener(Warned(f"{lack}; if it needs that, list it under files: and add it again"))
        return record.digest == digest

    def _store(self, record: EngineRecord) -> EngineRecord:
        with self._run.transaction():
            self._run.add_engine(record)
            replaced = replace_older_versions(self._run, record) if record.spec else []
        self._listener(EntryAdded(record, replaced))
        return record


def replace_older_versions(run: RunEditor, record: EngineRecord) -> list[str]:
    """Under `newest_only`, retire the other active versions of its name, and return their names."""
    rivals = (each for each in run.engine_records() if each.family == record.family and each.name != record.name)
    replaced = [each.name for each in rivals if each.status == "active"] if run.tournament.newest_only else []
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
