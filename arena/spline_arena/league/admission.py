"""Takes entries into a league: each is frozen, named, built and tried, and only then stored."""

import errno
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from ..client.preflight import preflight
from ..model.engine_record import EngineRecord
from ..model.events import Listener
from ..model.records import Opening
from ..model.tournament import Tournament
from ..process.launch import EngineRefused
from ..store import RunEditor
from ..support.errors import ArenaError
from ..support.text import printable
from .events import EntryAdded, EntryUnchanged
from .freezing.frozen import Frozen, bundled_digest, freeze
from .freezing.members import EntryRefused
from .freezing.sources import ProgramSource, Source
from .shelf import Shelf, remove_folder
from .trial import stand_in, try_out

REPLACED = "replaced by "


class Examiner:
    """The steps that do not touch the store, which a league's first entries go through before there is one."""

    def __init__(self, shelf: Shelf, settings: Tournament, opening: Opening, listener: Listener) -> None:
        self._shelf = shelf
        self._settings = settings
        self._opening = opening
        self._listener = listener
        if settings.sandbox:
            preflight(replace(settings, engines=(stand_in(settings),)), lambda _: None)

    def freeze(self, source: Source, scratch: Path) -> Frozen | str:
        """Text is the reason why it cannot be."""
        copy = scratch / "copy"
        try:
            return freeze(source, copy, self._shelf.league, self._settings)
        except (EntryRefused, EngineRefused) as error:
            reason = str(error)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise ArenaError(f"cannot write to {self._shelf.league}: {error.strerror}") from None
            reason = f"{error.filename or 'it'} cannot be copied: {error.strerror}"
        return printable(reason.replace(f"{copy}{os.sep}", ""), keep="\n")

    def examine(self, record: EngineRecord, frozen: Frozen | str) -> EngineRecord:
        if isinstance(frozen, str):
            return replace(record, status="disqualified", reason=frozen)
        record = replace(record, digest=frozen.digest, revision=frozen.revision)
        place = self._shelf.put(Path(frozen.spec.base), record.name)
        spec = replace(frozen.spec, name=record.name, base=str(place))
        try:
            spec, program = try_out(spec, self._settings, self._opening, self._listener)
        except EntryRefused as error:
            remove_folder(place)
            # Its folder is gone, and with it the use of a command that reproduces the fault there.
            reason = str(error).partition("\nTo reproduce:")[0].replace(f"{place}{os.sep}", "")
            return replace(record, status="disqualified", reason=printable(reason, keep="\n"))
        return replace(record, spec=replace(spec, base=os.path.relpath(place, self._shelf.league)), program=program)


class Admissions:
    """To be used while the shelf is held."""

    def __init__(self, run: RunEditor, shelf: Shelf, listener: Listener) -> None:
        self._run = run
        self._shelf = shelf
        self._listener = listener
        self._examiner = Examiner(shelf, run.tournament, run.openings()[0], listener)

    def offer(self, source: Source, family: str, note: str | None) -> EngineRecord:
        """The entry that stands for this content: a new one, or the one that has it already."""
        records = self._run.engine_records()
        family = _unless_a_yardsticks(family, source, records)
        versions = [record for record in records if record.family == family]
        with self._shelf.scratch() as scratch:
            frozen = self._examiner.freeze(source, scratch)
            twin = _twin_of(frozen, versions)
            # One that was turned away is tried again, as what it lacked may have been a compiler.
            if not twin or not twin.spec:
                name, version = (twin.name, twin.version) if twin else _next_version(family, versions, records)
                arrived = datetime.now().astimezone().isoformat(timespec="seconds")
                applicant = EngineRecord(name, None, arrived=arrived, family=family, version=version, note=note)
                record = self._examiner.examine(applicant, frozen)
                if not twin or record.spec:
                    return self._store(record)
                self._run.set_status(twin.name, twin.status, record.reason)
                twin = replace(twin, reason=record.reason)
        self._listener(EntryUnchanged(twin))
        return twin

    def follow_upgrades(self) -> None:
        """The old program of a bundled engine is gone after an upgrade, so its entry cannot go on playing."""
        for old in outdated_entries(self._run.engine_records()):
            assert old.spec and old.family
            new = self.offer(ProgramSource(old.spec, old.family), old.family, "after an upgrade of spline-arena")
            self._run.set_status(old.name, "retired", f"{REPLACED}{new.name}, as spline-arena was upgraded")

    def _store(self, record: EngineRecord) -> EngineRecord:
        with self._run.transaction():
            active = [
                old.name for old in self._run.engine_records() if (old.family, old.status) == (record.family, "active")
            ]
            replaced = active if self._run.tournament.newest_only and record.spec else []
            self._run.add_engine(record)
            for name in replaced:
                self._run.set_status(name, "retired", f"{REPLACED}{record.name}")
        self._listener(EntryAdded(record, replaced))
        return record


def replaced_by(name: str, records: Sequence[EngineRecord]) -> list[EngineRecord]:
    return [each for each in records if (each.status, each.reason) == ("retired", f"{REPLACED}{name}")]


def outdated_entries(records: Sequence[EngineRecord]) -> list[EngineRecord]:
    active = (record for record in records if record.status == "active")
    return [each for each in active if each.spec and each.spec.is_bundled and each.digest != bundled_digest(each.spec)]


def _twin_of(frozen: Frozen | str, versions: Sequence[EngineRecord]) -> EngineRecord | None:
    """A return to an old version is a change, if that one has been replaced or was turned away."""
    if isinstance(frozen, str):
        return versions[-1] if versions and (versions[-1].digest, versions[-1].reason) == (None, frozen) else None
    standing = [each for each in versions[:-1] if each.spec and not (each.reason or "").startswith(REPLACED)]
    return next((each for each in (*versions[-1:], *standing) if each.digest == frozen.digest), None)


def _next_version(family: str, versions: Sequence[EngineRecord], records: Sequence[EngineRecord]) -> tuple[str, int]:
    taken, last = {record.name for record in records}, max((each.version or 0 for each in versions), default=0)
    return next((f"{family}-v{number}", number) for number in count(last + 1) if f"{family}-v{number}" not in taken)


def _unless_a_yardsticks(family: str, source: Source, records: Sequence[EngineRecord]) -> str:
    """A submission in a folder called greedy is not the next version of the bundled engine."""
    is_bundled = isinstance(source, ProgramSource) and source.spec.is_bundled
    taken = any(each.family == family and each.is_bundled for each in records)
    return f"{family}-entry" if taken and not is_bundled else family
