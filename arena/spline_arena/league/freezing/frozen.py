"""A copy on the league's terms, and the digest that tells it from other versions."""

import hashlib
import json
import os
from dataclasses import asdict, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ...model.tournament import BUILTIN_ENGINES, EngineSpec, Tournament
from ...process.launch import locate, working_folder
from ...programs.files import digest_of
from .folders import paths_in
from .members import is_inside, make_executable
from .paths import relative_word, require_self_contained
from .sources import ProgramSource, Source

_STARTS_OF_PROGRAMS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")


class Frozen(NamedTuple):
    """It is not built yet."""

    spec: EngineSpec
    digest: str
    revision: str | None


def freeze(source: Source, copy: Path, league: Path, settings: Tournament) -> Frozen:
    """Raises EntryRefused. Only an engine that the organiser wrote out keeps its own limit and memory."""
    spec, revision = source.copy_into(copy, league)
    if isinstance(source, ProgramSource):
        spec = replace(settings.on_its_terms(spec), memory_bytes=spec.memory_bytes or settings.memory_bytes)
    else:
        spec = replace(settings.on_its_terms(spec), limit=settings.limit)
    if spec.is_bundled:
        return Frozen(spec, bundled_digest(spec), None)
    require_self_contained(spec)
    # Zip files and course websites often lose the permission.
    for program in (locate(spec, words[0]) for words in (spec.command, spec.build) if words and os.sep in words[0]):
        if program and is_inside(program, copy) and _is_a_program(program):
            make_executable(program)
    contents = {
        path: f"link to {os.readlink(copy / path)}" if (copy / path).is_symlink() else digest_of(copy / path)
        for path in paths_in(copy)
    }
    everything = tuple(relative_word(path, working_folder(spec)) for path in sorted(copy.iterdir()) if path.exists())
    return Frozen(replace(spec, files=everything), _digest(spec, contents), revision)


def bundled_digest(spec: EngineSpec) -> str:
    """It changes when an upgrade changes the engine's source, or any that the bundled engines share."""
    others = {f"players/{name}.py" for name in BUILTIN_ENGINES if name != spec.command[-1]}
    return _digest(spec, {path: digest for path, digest in _bundled_sources().items() if path not in others})


def _is_a_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(_STARTS_OF_PROGRAMS)


@cache
def _bundled_sources() -> dict[str, str]:
    package = find_spec("spline_engine")
    assert package and package.origin
    folder = Path(package.origin).parent
    return {str(path.relative_to(folder)): digest_of(path) for path in folder.rglob("*.py")}


def _digest(spec: EngineSpec, contents: dict[str, str]) -> str:
    recipe = [spec.command, spec.build, spec.dir, spec.env, spec.options, asdict(spec.limit), contents]
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
