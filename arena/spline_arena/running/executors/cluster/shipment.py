"""The engines' files on their way to a worker. Contents travel apart from names, keyed by their SHA-256."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from ....model.tournament import EngineSpec
from ....programs.copies import snapshot_of_command, snapshot_of_folder
from ....programs.files import digest_of, is_a_tool
from ....programs.limits import TooLarge
from ....programs.snapshot import Snapshot, needed_files, own_folders
from ....support.errors import BadInput
from ....support.paths import relative_path


class ShippedFile(NamedTuple):
    """A file that is sent to the workers. `name` is relative to `base`, which is that of its engine."""

    base: str
    name: str
    digest: str
    mode: int
    modified: float


def pack(specs: Sequence[EngineSpec], store: Path | None = None) -> tuple[list[ShippedFile], dict[str, Path]]:
    """The list of files to lay out on a worker, and where each content is on this machine.

    With a `store`, the contents are copied there, so that a worker that joins later gets what the first one got.
    """
    files, sources = {}, {}
    folders = own_folders(specs)
    for spec in specs:
        snapshot = _snapshot(spec, folders.get(spec.name))
        for path in filter(Path.is_file, snapshot.files):
            name = relative_path(path, spec.base)
            digest, mode = digest_of(path), path.stat().st_mode & 0o777 | 0o600
            files[spec.base, name] = ShippedFile(spec.base, name, digest, mode, snapshot.modified(path))
            if digest not in sources:
                sources[digest] = Path(shutil.copyfile(path, store / digest)) if store else path
    return list(files.values()), sources


def unsent_files(spec: EngineSpec) -> list[Path]:
    """The files that an engine names by absolute path. Each worker must have the same ones."""
    return [path for name, path in needed_files(spec).items() if os.path.isabs(name) and not is_a_tool(path)]


def digest_if_present(path: Path) -> str | None:
    return digest_of(path) if path.is_file() else None


def _snapshot(spec: EngineSpec, folder: Path | None) -> Snapshot:
    """The files to send for an engine."""
    named = {name: path for name, path in needed_files(spec).items() if not (os.path.isabs(name) or is_a_tool(path))}
    try:
        snapshot = snapshot_of_folder(spec, folder) if folder else snapshot_of_command(spec, named)
    except TooLarge as error:
        remedy = "put the large files on each worker, outside its folder, and name them by absolute path"
        raise BadInput(f"engine {spec.name} cannot be sent to a cluster: {error}; {remedy}") from None
    snapshot.leave_out_products()
    return snapshot


def unpack(specs: Sequence[EngineSpec], files: list[ShippedFile], contents: Path, root: Path) -> tuple[EngineSpec, ...]:
    """Lay the files out under `root`, each base apart, and return the engines as they run from there."""
    places = {}
    for base in dict.fromkeys(spec.base for spec in specs):
        folders = [spec.dir for spec in specs if spec.base == base and not os.path.isabs(spec.dir)]
        own = [file for file in files if file.base == base]
        places[base] = _lay_out(Path(base), folders, own, contents, Path(mkdtemp(dir=root)))
    return tuple(replace(spec, base=str(places[spec.base])) for spec in specs)


def _lay_out(original: Path, folders: list[str], files: list[ShippedFile], contents: Path, root: Path) -> Path:
    names = (".", *folders, *(file.name for file in files))
    levels_up = max(Path(os.path.normpath(name)).parts.count("..") for name in names)
    # The config's folder keeps its nearest parents, so that paths such as ../bot/main.c stay inside the root.
    base = root.joinpath(*(("_",) * (levels_up + 1) + original.parts[1:])[-levels_up - 1 :])
    for folder in (".", *folders):
        Path(os.path.normpath(base / folder)).mkdir(parents=True, exist_ok=True)
    for file in files:
        target = Path(os.path.normpath(base / file.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(contents / file.digest, target)
        target.chmod(file.mode)
        os.utime(target, (file.modified, file.modified))
    return base
