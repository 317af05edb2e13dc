"""A run's copies of its engines, in its `copies/` folder."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..client.preflight import build_engines, problems_of
from ..model.engine_record import EngineRecord, Program
from ..model.events import Listener, Warned
from ..model.file_names import COPIES, COPIES_MARK, is_a_copy, is_an_entry, kept_checkout_of
from ..model.tournament import EngineSpec, Tournament
from ..process.launch import EngineRefused, named_files, with_home
from ..programs.copies import add_files, snapshot_of_folder
from ..programs.files import digest_of, files_within, is_code
from ..programs.kept import keep_for_good
from ..programs.limits import SourceRefused, TooLarge
from ..programs.projects import runs_from_clutter, with_its_environment
from ..programs.revisions import describe_state
from ..programs.sharing import shared_afterwards, unshare
from ..programs.snapshot import Snapshot, is_output, output_paths, own_folders
from ..support.paths import relative_path
from ..support.text import file_stem
from .changes import present_digests

LONGEST_FOLDER_NAME = 60
ONLY_AS_A_COPY = (
    "It starts in its own folder, but a run plays a copy of that. List under files: whatever it needs from outside the "
    "folder, or from a cache in it."
)


def copy_engines(tournament: Tournament, run: Path, on_a_cluster: bool, listener: Listener) -> list[EngineRecord]:
    """Build the engines, and copy into the run those that have a folder of their own. Raises EngineRefused.

    On a cluster nothing is built here, as the workers build their own copies.
    """
    folders = _folders_to_copy(tournament)
    built_first = [] if on_a_cluster else _built_where_they_lie(tournament, folders)
    build_engines(tournament, built_first, listener)
    copier, unbuilt, records = _Copier(run / COPIES, on_a_cluster), [], []
    for spec in tournament.engines:
        record = EngineRecord(spec.name, spec, Program(built_here=not on_a_cluster))
        try:
            if spec.name in folders:
                record = copier.copy(record, spec, folders[spec.name], is_built=spec in built_first)
            elif spec.is_bundled and not (spec.build or spec.files or any(named_files(spec))):
                record = replace(record, spec=replace(spec, base=os.path.abspath(run), dir="."))
        except TooLarge as error:
            listener(Warned(f"{spec.name} plays where it lies, so leave its files as they are: {error}"))
            record = replace(record, revision=describe_state(Snapshot(spec), Path(spec.base)))
        except (SourceRefused, OSError) as error:
            raise EngineRefused(f"it cannot be copied into the run: {error}", spec.name) from None
        assert record.spec
        keep_for_good(record.spec)
        if spec.build and not on_a_cluster and spec not in built_first:
            unbuilt.append(record.spec)
        records.append(record)
    build_engines(tournament, unbuilt, listener)
    return [_as_built(record) if record.spec in unbuilt else record for record in records]


def _as_built(record: EngineRecord) -> EngineRecord:
    """A build in the copy may have rewritten one of its files, such as uv.lock."""
    assert record.spec
    digests = present_digests(record.spec, record.program.fingerprint)
    return replace(record, program=replace(record.program, fingerprint=digests))


def explain_refusal(error: EngineRefused, tournament: Tournament) -> EngineRefused:
    """After the copies have failed to start, tries the originals, so that the error names the author's own paths."""
    folders = _folders_to_copy(tournament)
    ready = _built_where_they_lie(tournament, folders)
    if not any(spec.name in folders for spec in ready):
        return error
    if problems := problems_of(tournament, ready):
        return EngineRefused(*problems)
    return EngineRefused(f"{error}\nNote: {ONLY_AS_A_COPY}") if len(ready) == len(tournament.engines) else error


def _folders_to_copy(tournament: Tournament) -> dict[str, Path | None]:
    """The own folder of each engine that is copied. In the sandbox one with a build is copied even if it has none."""
    # The entries in a league's final are copies already.
    specs = [spec for spec in tournament.engines if spec.build or not is_an_entry(Path(spec.base))]
    return {spec.name: None for spec in specs if spec.sandbox and spec.build} | own_folders(specs)


def _built_where_they_lie(tournament: Tournament, folders: Mapping[str, Path | None]) -> list[EngineSpec]:
    """The engines that are built before any is copied.

    The rest are built in their copies: those that share a folder, are stored copies already, or run from a cache.
    """
    return [
        spec
        for spec in tournament.engines
        if spec.name not in folders
        or (folders[spec.name] and not (_is_stored(Path(spec.base)) or runs_from_clutter(spec)))
    ]


class _Copier:
    """Copies engines. Those that have the same files, as the two sides of a tuning do, play one copy."""

    def __init__(self, folder: Path, on_a_cluster: bool) -> None:
        self._folder = Path(os.path.abspath(folder))
        self._on_a_cluster = on_a_cluster
        self._made: dict[object, tuple[Path, str | None]] = {}

    def copy(self, record: EngineRecord, spec: EngineSpec, folder: Path | None, is_built: bool) -> EngineRecord:
        base = Path(spec.base)
        self._folder.mkdir(exist_ok=True)
        (self._folder / COPIES_MARK).touch()
        snapshot = snapshot_of_folder(with_its_environment(spec, base), folder)
        if not is_built:
            snapshot.leave_out_products()
        root = snapshot.root
        key = root, frozenset(snapshot.files), is_built or spec.build
        if key not in self._made:
            target = self._folder / (file_stem(spec.name, LONGEST_FOLDER_NAME) or "engine")
            target = target.with_name(f"{target.name}.{len(self._made)}") if target.exists() else target
            snapshot.copy(target)
            self._made[key] = target, describe_state(snapshot, folder) if folder and not _is_stored(base) else None
        target, revision = self._made[key]
        copied = snapshot.spec_in(target)
        with suppress(TooLarge):  # Then such a file is checked where it lies.
            copied = copied if self._on_a_cluster or spec.sandbox else add_files(copied, _data_elsewhere(copied))
        home = None if kept_checkout_of(base) or _is_stored(base) else str(root)
        digests = {relative_path(path, root): digest_of(path) for path in snapshot.followed & snapshot.files}
        program = replace(record.program, fingerprint=digests, source=home)
        return replace(record, spec=copied, revision=revision, program=program)


def _is_stored(folder: Path) -> bool:
    return is_a_copy(folder) or is_an_entry(folder)


def _data_elsewhere(spec: EngineSpec) -> dict[str, Path]:
    """The files that its options name by an absolute path, such as a network from `--set`."""
    paths = {name: Path(with_home(value)) for name, value in spec.options.items()}
    return {
        name: path
        for name, path in paths.items()
        if path.is_absolute() and os.path.isfile(path) and not (is_code(path) or is_output(spec, path))
    }


@contextmanager
def in_play(records: Sequence[EngineRecord]) -> Iterator[None]:
    """While they play, the copies share no file that they could write, and have their folders' outputs."""
    specs = [record.spec for record in records if record.spec]
    with shared_afterwards(specs):
        try:
            for spec in specs:
                unshare(spec)
            for spec, home in _with_homes(records):
                _pass_outputs(spec, home, Path(spec.base))
            yield
        finally:
            send_outputs_home(records)


def send_outputs_home(records: Sequence[EngineRecord]) -> None:
    for spec, home in _with_homes(records):
        _pass_outputs(spec, Path(spec.base), home)


def _with_homes(records: Sequence[EngineRecord]) -> Iterator[tuple[EngineSpec, Path]]:
    """Each copy whose working folder is still there, with that folder."""
    for record in records:
        if record.spec and (home := record.program.source) and os.path.isdir(home):
            yield record.spec, Path(home)


def _pass_outputs(spec: EngineSpec, source: Path, target: Path) -> None:
    """Give `target` the outputs that are newer in `source`. As hard links, they then grow in both places."""
    for output in (path.relative_to(spec.base) for path in output_paths(spec) if path.is_relative_to(spec.base)):
        for path in files_within(source / output):
            other = target / path.relative_to(source)
            if not other.exists() or other.stat().st_mtime_ns < path.stat().st_mtime_ns:
                other.parent.mkdir(parents=True, exist_ok=True)
                other = other.resolve()
                other.unlink(missing_ok=True)
                try:
                    os.link(path.resolve(), other)
                except OSError:
                    shutil.copy2(path, other)
