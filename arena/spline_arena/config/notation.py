"""An ENGINE of the command line, from its source to the engine that a config would describe."""

import filecmp
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..model.file_names import FOLDER_CONFIG
from ..model.keys import as_a_name
from ..model.tournament import EngineSpec, Limit, Tournament, builtin_command
from ..process.launch import locate, working_folder
from ..programs.copies import Copy, add_files, copy_command, copy_folder
from ..programs.files import digest_of, is_a_tool
from ..programs.git import SHORT_COMMIT
from ..programs.kept import kept_folder
from ..programs.limits import Allowance, SourceRefused, unlimited
from ..programs.revisions import check_out, describe_state, top_of, uncommitted_files
from ..programs.snapshot import contents_of
from ..programs.sources import Source, find_source
from ..support.errors import BadInput
from ..support.paths import relative_path
from .engine_folder import FolderEngine, name_for_a_lone_file, read_folder, with_a_python


@dataclass(frozen=True)
class NamedEngine:
    """An ENGINE that is read but not yet built. A bundled one and a command have no `folder`."""

    source: Source
    spec: EngineSpec
    section: dict[str, Any]
    """As it would stand in a config's `engines`."""
    folder: Path | None = None
    """Where its files are: for a revision, an archive or a lone file, in a copy."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """The game, size, limit and timeouts, as its config has them."""
    settings: Tournament = field(default_factory=lambda: Tournament(engines=()))
    """The same defaults, checked and filled in."""
    warnings: Sequence[str] = ()
    original: Path | None = None
    """Of a folder, that folder; of a revision, the working tree's."""
    given_limit: Limit | None = None
    """A limit from `--set`, which comes before any other."""
    given_files: dict[str, Path] = field(default_factory=dict)
    """The files outside its folder that `--set` names, by option."""
    is_a_hand_in: bool = False

    @property
    def commit(self) -> str:
        return self.source.commit[:SHORT_COMMIT]

    def copy(self, target: Path, ignoring: bool = False) -> Copy:
        """Copy it into a new folder; `ignoring` leaves out what git does. Raises SourceRefused or EngineRefused."""
        if not self.folder:
            return copy_command(replace(self.spec, base=os.path.abspath(self.spec.base)), target)
        options = {name: value for name, value in self.spec.options.items() if name not in self.given_files}
        is_a_hand_in = self.is_a_hand_in or bool(self.spec.sandbox) or not self.original
        # All that was committed or packed is what its sender meant to send, whatever a .gitignore says.
        ignoring &= self.folder == self.original
        copy = copy_folder(replace(self.spec, options=options), target, self.original, is_a_hand_in, ignoring)
        if not self.given_files:
            return copy
        spec = add_files(copy.spec, self.given_files)
        added = contents_of(working_folder(spec), (spec.options[name] for name in self.given_files))
        return copy._replace(spec=spec, contents={"": copy.digest, **added})

    def state(self, copy: Copy) -> str | None:
        """The commit that it was copied at, with `-dirty` if it differed from that."""
        return self.commit or (describe_state(copy.snapshot, self.original) if self.original else None)


def read_engine(words: str | Sequence[str], scratch: Path | None = None) -> NamedEngine:
    """Finds and opens an ENGINE. A command is given as separate words, or quoted as one. Raises BadInput."""
    source = find_source(words)
    try:
        engine = open_source(source, scratch)
    except (SourceRefused, OSError) as error:
        raise BadInput(f"{source.typed} is no engine: {error}") from None
    if source.commit and engine.original and (inside := _named_in(engine.spec, engine.original)):
        raise BadInput(
            f"{source.typed} would play the working tree's {inside}; its {FOLDER_CONFIG} must use a relative path"
        )
    return engine


def open_source(source: Source, scratch: Path | None = None, from_a_stranger: bool = False) -> NamedEngine:
    """Read the engine that a source holds.

    What must be unpacked or checked out goes in `scratch`, or else is kept for later runs. Raises SourceRefused.
    """
    name = name_in_a_match(source)
    if source.kind == "bundled":
        return NamedEngine(source, EngineSpec(name, builtin_command(name)), {"builtin": name})
    if not source.path:
        return NamedEngine(source, EngineSpec(name, source.words), {"command": list(source.words)})
    found, original = _Opener(scratch, from_a_stranger).read(source, source.path)
    found = with_a_python(found, original if source.commit and not from_a_stranger else None)
    spec, warnings = replace(found.spec, name=name), (*source.warnings, *found.warnings)
    engine = NamedEngine(source, spec, found.section, found.folder, found.defaults, found.settings, warnings, original)
    return replace(engine, is_a_hand_in=from_a_stranger)


def name_in_a_match(source: Source) -> str:
    return as_a_name(f"{source.name}@{source.revision}" if source.revision else source.name)


def name_of_folder(folder: Path) -> str:
    return as_a_name(os.path.basename(os.path.abspath(folder)))


class _Opener:
    """Brings the files of one source into a folder. All of its archives count against one allowance."""

    def __init__(self, scratch: Path | None, from_a_stranger: bool) -> None:
        self._scratch = scratch
        self._from_a_stranger = from_a_stranger
        self._allowance = Allowance()
        self._unpacked: list[Path] = []

    def read(self, source: Source, path: Path) -> tuple[FolderEngine, Path | None]:
        """The engine, and the working folder that it stands for, if any."""
        if source.kind == "revision":
            return self._at_revision(path.resolve(), source.commit)
        if source.kind == "folder":
            found = self._read(path)
            return found, None if self._unpacked else found.folder
        if source.kind == "archive":
            return self._read(self._unpack(path)), None
        found = self._read(self._alone(path))
        found.warnings[0] += "; if it needs other files, give their folder"
        return found, None

    def _read(self, folder: Path) -> FolderEngine:
        try:
            return read_folder(folder, self._unpack, len(self._unpacked))
        except BadInput as error:
            if not self._unpacked:
                raise
            raise SourceRefused(str(error).replace(f"{self._unpacked[-1]}{os.sep}", "")) from None

    def _unpack(self, archive: Path) -> Path:
        from ..programs.archives import require_readable, unpack

        require_readable(archive, self._allowance)
        key = digest_of(archive)[:16]
        folder = kept_folder(key, "archive", lambda target: unpack(archive, target, self._allowance), self._scratch)
        self._unpacked.append(folder)
        return folder

    def _alone(self, file: Path) -> Path:
        self._allowance.add_file(file.name, file.stat().st_size)
        name, key = name_for_a_lone_file(file), digest_of(file)[:16]
        return kept_folder(key, file.suffix[1:], lambda target: shutil.copyfile(file, target / name), self._scratch)

    def _at_revision(self, folder: Path, commit: str) -> tuple[FolderEngine, Path | None]:
        """Reads a checkout. Unless it is a stranger's, it has the whole repository, as a build may need more."""
        top = folder if self._from_a_stranger else top_of(folder)

        def checked_out(*given: set[Path]) -> Path:
            allowance = Allowance() if self._from_a_stranger else unlimited()
            return check_out(top, folder, commit, self._scratch, allowance, *given)

        found = self._read(checkout := checked_out())
        if self._unpacked:
            return found, None
        original = folder / found.folder.relative_to(checkout)
        specs = [found.spec]
        with suppress(BadInput, OSError):  # The working tree need not hold an engine any more.
            ours, theirs = original / FOLDER_CONFIG, found.folder / FOLDER_CONFIG
            if ours.is_file() and not (theirs.is_file() and filecmp.cmp(ours, theirs, shallow=False)):
                specs.append(self._read(original).spec)
        specs = [replace(spec, sandbox="folder" if self._from_a_stranger else None) for spec in specs]
        named, data = uncommitted_files(top, original, specs) if original.is_dir() else (set(), set())
        if named:
            found = self._read(checkout := checked_out(named))
        # What a build has made in the checkout is no data.
        if data := {path for path in data if not os.path.lexists(checkout / relative_path(path, folder))}:
            found = self._read(checked_out(named, data))
        return found, original


def _named_in(spec: EngineSpec, working_tree: Path) -> Path | None:
    """The engine's folder, program or script, if an absolute path puts that in the working tree."""
    files = [file for word in spec.command if (file := locate(spec, word)) and not is_a_tool(file)]
    paths = (working_folder(spec), *files[-1:])
    return next(
        (path for path in paths if path.is_relative_to(working_tree) and not path.is_relative_to(spec.base)), None
    )
