"""Makes an entry of a source, which is copied, built and tried. Nothing here touches the store."""

import errno
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..client.signature import SIGNATURE, bundled_fingerprint
from ..config.engine_overrides import overridden
from ..config.notation import NamedEngine, open_source
from ..config.overrides import Override
from ..model.engine_record import EngineRecord
from ..model.events import Listener
from ..model.failure import Failure
from ..model.records import Opening
from ..model.tournament import EngineSpec, Tournament
from ..process.group import ProcessGroup
from ..process.launch import EngineRefused
from ..programs.build import build, build_log
from ..programs.copies import Copy
from ..programs.files import remove_folder
from ..programs.git import require_own_objects
from ..programs.sharing import share
from ..programs.snapshot import describe_left_out, digest_of_engine
from ..programs.sources import Source
from ..support.errors import ArenaError, BadInput
from ..support.paths import relative_path
from .entry_folders import EntryFolders
from .events import Admission
from .trial import Trial, check_frozen, is_outdated, local_failure, local_text, try_out

NO_BUNDLED_ENGINES = "a contest's entries cannot use spline_engine; spline_protocol and spline_rules are there"
DISK_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EROFS

_IMPORTS_THEM = re.compile(r"No module named 'spline_engine['.]")

Follower = Callable[[ProcessGroup, str], None]
"""Called many times a second with a build's processes, which it may pause for a while, and the build's log."""


class _Candidate(NamedTuple):
    """An engine on the league's terms, whose `base` is its copy. It is not built yet. A bundled one has no `copy`."""

    spec: EngineSpec
    digest: str
    copy: Copy | None = None
    revision: str | None = None
    warnings: Sequence[str] = ()


class Admitter:
    """Admits engines on a league's terms. Several threads may do so at once, while its entries' folders are held."""

    def __init__(self, league: Path, settings: Tournament, opening: Opening, listener: Listener) -> None:
        self._folders = EntryFolders(league)
        self._settings = settings
        self._opening = opening
        self._listener = listener

    def admit(
        self,
        source: Source | EngineSpec | Failure,
        blank: EngineRecord,
        versions: Sequence[EngineRecord] = (),
        overrides: Sequence[Override] = (),
        follower: Follower = lambda *_: None,
    ) -> Admission:
        """Admit the source as the `blank` record, unless one of its family's `versions` has the same files."""
        with self._folders.scratch() as scratch:
            candidate = source if isinstance(source, Failure) else self._copy(source, scratch, overrides)
            twin = next((each for each in reversed(versions) if self._is_twin(each, candidate)), None)
            if twin and twin.spec:
                return Admission(twin, is_new=False)
            # One that was turned away is tried again, as what it lacked may have been a compiler.
            record = replace(blank, name=twin.name, version=twin.version) if twin else blank
            if isinstance(candidate, Failure):
                admission = Admission(replace(record, failure=candidate))
            else:
                admission = self._build_and_try(record, candidate, follower)
        return replace(admission, is_new=bool(admission.record.spec or not twin))

    def _copy(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override]) -> _Candidate | Failure:
        try:
            engine = self._on_its_terms(source, scratch, overrides)
            if engine.spec.is_bundled:
                return self._bundled(engine.spec, scratch / "copy")
            copy = engine.copy(scratch / "copy")
            return _Candidate(copy.spec, copy.digest, copy, engine.state(copy), engine.warnings)
        except EngineRefused as error:
            failure = replace(error.failure, stage="source")
        except BadInput as error:
            failure = Failure("source", str(error))
        except OSError as error:
            if error.errno in DISK_ERRORS:
                raise ArenaError(f"cannot write to {self._folders.league}: {error.strerror}") from None
            failure = Failure("source", f"{error.filename or 'it'} cannot be copied: {error.strerror}")
        origin = [source.path] if isinstance(source, Source) and source.path else []
        return local_failure(failure, *scratch.glob("*/*/"), scratch / "copy", *origin)

    def _on_its_terms(self, source: Source | EngineSpec, scratch: Path, overrides: Sequence[Override]) -> NamedEngine:
        """Opens the source, held to the league's terms. An engine of the league's config keeps its own limits."""
        settings = self._settings
        if isinstance(source, EngineSpec):
            spec = replace(settings.on_its_terms(source), memory_bytes=source.memory_bytes or settings.memory_bytes)
            return NamedEngine(Source("command", source.name, source.name), spec, {})
        if settings.sandbox and source.commit and source.path:
            require_own_objects(source.path)
        from_a_stranger = settings.sandbox or settings.roster is not None
        engine = overridden(open_source(source, scratch, from_a_stranger), overrides)
        is_a_hand_in = settings.roster is not None and source.kind != "bundled"
        spec = replace(settings.on_its_terms(engine.spec), limit=engine.given_limit or settings.limit, name=source.name)
        return replace(engine, spec=replace(spec, hide_bundled=is_a_hand_in))

    def _bundled(self, spec: EngineSpec, target: Path) -> _Candidate:
        target.mkdir()
        (target / ".keep").touch()  # It runs in this folder, which git would drop if it were empty.
        spec = replace(spec, base=str(target), dir=".", files=())
        signature = bundled_fingerprint(spec, self._settings.rules, self._listener)[SIGNATURE]
        return _Candidate(spec, digest_of_engine(spec, {SIGNATURE: signature}))

    def _is_twin(self, record: EngineRecord, candidate: _Candidate | Failure) -> bool:
        """Whether the entry is the same program as the candidate, or could not be read for the same reason."""
        if isinstance(candidate, Failure):
            return not record.digest and record.failure is not None and record.failure.summary == candidate.summary
        digests = {candidate.digest}
        if (limit := record.program.first_limit) and candidate.copy:
            digests.add(digest_of_engine(replace(candidate.spec, limit=limit), candidate.copy.contents))
        if record.digest in digests:
            return not check_frozen(record)
        if record.spec and record.is_bundled:
            is_alike = digest_of_engine(record.spec, {}) == digest_of_engine(candidate.spec, {})
            return is_alike and not is_outdated(record, self._settings.rules, self._listener)
        return False

    def _build_and_try(self, record: EngineRecord, candidate: _Candidate, follower: Follower) -> Admission:
        left_out = candidate.copy.snapshot.left_out if candidate.copy else {}
        program = replace(record.program, left_out=left_out)
        record = replace(record, digest=candidate.digest, revision=candidate.revision, program=program)
        place = self._folders.put(Path(candidate.spec.base), record.name)
        spec, log = replace(candidate.spec, name=record.name, base=str(place)), ""

        def follow(group: ProcessGroup, output: bytes) -> None:
            nonlocal log
            follower(group, log := local_text(build_log(spec, output), place))

        trial: Trial | Failure
        try:
            if spec.build:
                build(spec, self._settings.timeouts, follow)
            trial = try_out(spec, program, self._settings, self._opening, self._listener)
        except EngineRefused as error:
            trial = error.failure
        if isinstance(trial, Failure):
            remove_folder(place)
            hints = (*trial.hints, *candidate.warnings, describe_left_out(left_out))
            if spec.hide_bundled and _IMPORTS_THEM.search(trial.output):
                trial, hints = replace(trial, kind="bundled engines"), (NO_BUNDLED_ENGINES, *hints)
            # The folder is gone, and so is any command that ran in it.
            failure = local_failure(replace(trial, hints=tuple(filter(None, hints)), command=""), place)
            return Admission(replace(record, failure=failure), log="" if failure.stage == "build" else log)
        share(trial.spec)
        spec = replace(trial.spec, base=relative_path(place, self._folders.league))
        warnings = [local_text(each, place) for each in (*candidate.warnings, *trial.warnings)]
        return Admission(replace(record, spec=spec, program=trial.program), True, log, trial.moves, warnings)
