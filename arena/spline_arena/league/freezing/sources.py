"""Where an entry comes from, and how each kind is copied."""

import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ...config import read_engine
from ...config.notation import folder_at_revision, name_of_folder
from ...model.file_names import FOLDER_CONFIG
from ...model.tournament import PYTHON, EngineSpec, Tournament
from ...process.launch import working_folder
from ...programs.git import SHORT_COMMIT
from ...support.errors import BadInput
from .archives import unzip
from .folders import members_in, paths_in
from .members import EntryRefused, write_members
from .paths import is_a_tool, relative_word, with_paths_moved
from .programs import copy_program
from .repositories import find_commit, members_at, require_own_objects, revision_of_copy


class Copied(NamedTuple):
    """An engine whose `base` is its copy."""

    spec: EngineSpec
    revision: str | None = None


class Source(ABC):
    family: str
    """The name that its versions share, unless they are given one."""

    @abstractmethod
    def copy_into(self, copy: Path, league: Path) -> Copied:
        """The folder `copy` does not exist yet, and its parent is for scratch. Raises EntryRefused."""


def source_named(typed: str, settings: Tournament) -> Source:
    """Raises BadInput if the text names nothing. Whether what it names is an engine shows when it is copied."""
    path = Path(os.path.expanduser(typed))
    if typed and os.path.isfile(path) and path.suffix.lower() == ".zip":
        return ZipSource(path.absolute(), name_of_folder(path.with_suffix("")))
    folder = path.parent if os.path.isfile(path) and path.name == FOLDER_CONFIG else path
    if typed and os.path.isdir(folder):
        return FolderSource(Path(os.path.abspath(folder)), name_of_folder(folder))
    if not os.path.isfile(path) and (found := folder_at_revision(os.path.expanduser(typed))):
        folder, revision = found
        return RevisionSource(folder, find_commit(folder, revision), name_of_folder(folder), settings.sandbox)
    if os.path.lexists(path) and not os.path.isfile(path) and typed:
        raise BadInput(f"{typed} is neither a file nor a folder")  # Its name must not be run as a command.
    spec = read_engine(typed).spec
    if not spec.is_bundled and not _names_something(spec):
        raise BadInput(f"{typed}: there is no such folder, file, program or bundled engine")
    spec = replace(settings.on_its_terms(spec), base=os.getcwd(), limit=settings.limit)
    return ProgramSource(spec, spec.name if spec.is_bundled else Path(spec.name).stem)


@dataclass(frozen=True)
class ProgramSource(Source):
    spec: EngineSpec
    family: str

    def copy_into(self, copy: Path, league: Path) -> Copied:
        if self.spec.is_bundled:
            copy.mkdir()
            (copy / ".keep").touch()  # It runs in this folder, which git would drop if it were empty.
            return Copied(replace(self.spec, base=str(copy), dir=".", files=()))
        if not working_folder(self.spec).is_dir():
            raise EntryRefused(f"its folder {working_folder(self.spec)} does not exist")
        spec, folder = copy_program(self.spec, copy, league)
        return Copied(spec, revision_of_copy(folder, copy, paths_in(copy)) if folder else None)


@dataclass(frozen=True)
class FolderSource(Source):
    folder: Path
    family: str

    def copy_into(self, copy: Path, league: Path) -> Copied:
        folder = _folder_with_the_config(self.folder)
        write_members(members_in(folder, league), copy)
        return Copied(_engine_in(copy, folder), revision_of_copy(folder, copy, paths_in(copy)))


@dataclass(frozen=True)
class ZipSource(Source):
    path: Path
    family: str

    def copy_into(self, copy: Path, league: Path) -> Copied:
        unzip(self.path, expanded := copy.with_name("zip"))
        write_members(members_in(_folder_with_the_config(expanded), league), copy)
        return Copied(_engine_in(copy))


@dataclass(frozen=True)
class RevisionSource(Source):
    folder: Path
    commit: str
    family: str
    from_a_stranger: bool

    def copy_into(self, copy: Path, league: Path) -> Copied:
        if self.from_a_stranger:
            require_own_objects(self.folder)
        write_members(members_at(self.folder, self.commit), copy)
        return Copied(_engine_in(copy, Path(os.path.abspath(self.folder))), self.commit[:SHORT_COMMIT])


def _names_something(spec: EngineSpec) -> bool:
    program = os.path.expanduser(spec.command[0])
    return program == PYTHON or os.path.lexists(program) or bool(shutil.which(program))


def _folder_with_the_config(folder: Path) -> Path:
    """People often hand in a folder that only holds the real one."""
    if os.path.lexists(folder / FOLDER_CONFIG):
        return folder
    inner = [path.parent for path in folder.glob(f"*/{FOLDER_CONFIG}") if not path.parent.is_symlink()]
    if len(inner) == 1:
        return inner[0]
    hint = f"; to add each of the engines inside it, write {folder.name}/*" if inner else ""
    raise EntryRefused(f"it has no {FOLDER_CONFIG} to say how it is built and run{hint}")


def _engine_in(copy: Path, original: Path | None = None) -> EngineSpec:
    """Of its config only the engine is read. An absolute path into the `original` folder becomes one into the copy."""
    if not (copy / FOLDER_CONFIG).is_file():
        raise EntryRefused(f"it has no {FOLDER_CONFIG} to say how it is built and run, or git ignores that file")
    try:
        spec = read_engine(str(copy)).spec
    except BadInput as error:
        raise EntryRefused(str(error).removeprefix(f"{copy} is no engine: ")) from None
    if original is None:
        return spec
    if os.path.isabs(spec.dir) and Path(spec.dir).is_relative_to(original):
        spec = replace(spec, dir=os.path.relpath(spec.dir, original))
    folder = original / spec.dir
    return with_paths_moved(
        spec,
        lambda path: relative_word(path, folder) if path.is_relative_to(original) and not is_a_tool(path) else None,
    )
