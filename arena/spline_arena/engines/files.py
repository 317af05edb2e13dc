"""An engine's files: those that its command and build name, and its `files` list."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

from ..model.tournament import PYTHON, EngineSpec, builtin_command
from .launch import EngineRefused, locate

BUNDLED = "the bundled engines of spline-arena"


def engine_files(spec: EngineSpec) -> dict[str, Path]:
    """Each file by its name, which is absolute where the config's was, and otherwise relative to the config."""
    if _is_bundled(spec):
        return {}
    found = {}
    for word, path in (*_named_files(spec), *_listed_files(spec)):
        found[str(path) if os.path.isabs(word) else os.path.relpath(path, spec.base)] = path
    return found


def fingerprint(spec: EngineSpec) -> dict[str, str]:
    if _is_bundled(spec):
        return {BUNDLED: version("spline-arena")}
    return {name: digest_of(path) for name, path in engine_files(spec).items()}


def changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name, digest in before.items() if now.get(name) != digest]


def _is_bundled(spec: EngineSpec) -> bool:
    return spec.command == builtin_command(spec.command[-1])


def _named_files(spec: EngineSpec) -> Iterator[tuple[str, Path]]:
    for command in filter(None, (spec.command, spec.build)):
        program, *arguments = command
        words = [os.path.expanduser(program)] if os.sep in program else []
        words += [part for word in arguments for part in dict.fromkeys((word, word.partition("=")[2]))]
        yield from ((word, path) for word in words if word and word != PYTHON and (path := locate(spec, word)))


def _listed_files(spec: EngineSpec) -> Iterator[tuple[str, Path]]:
    for entry in spec.files:
        places = (Path(os.path.abspath(Path(spec.base, folder, entry))) for folder in (spec.dir, "."))
        path = next((place for place in places if os.path.exists(place)), None)
        if path is None:
            raise EngineRefused(f"engine {spec.name}: {entry}, in its files, does not exist in {spec.base}")
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        yield from ((entry, file) for file in inside if file.is_file() and "__pycache__" not in file.parts)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
