"""What a Cargo or Python project has beyond its folder: path dependencies, and a virtual environment."""

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..model.tournament import PYTHON, EngineSpec
from ..process.launch import locate, working_folder
from ..support.paths import relative_path
from .files import is_in_an_environment

CARGO_MANIFEST = "Cargo.toml"
LARGEST_MANIFEST = 1 << 20

_MAKES_AN_ENVIRONMENT = re.compile(r"\b(uv (sync|venv)|poetry install|virtualenv)\b|-m venv\b")


def path_dependencies(folder: Path) -> Iterator[Path]:
    """The folders outside this one that its Cargo.toml or its uv sources lead to, and a Cargo workspace around it."""
    found, unread = [folder], [folder]
    while unread:
        place = unread.pop()
        cargo, python = read_manifest(place / CARGO_MANIFEST), read_manifest(place / "pyproject.toml")
        words = [*_paths_in(cargo), *_paths_in(_table(python, "tool", "uv", "sources"))]
        others = [Path(os.path.normpath(place / word)) for word in words if not os.path.isabs(word)]
        others += [parent for parent in place.parents if cargo and place in _members(parent)]
        for other in (*others, *_members(place)):
            if os.path.isdir(other) and other not in found:
                if not any(map(other.is_relative_to, found)):
                    yield other
                found.append(other)
                unread.append(other)


def read_manifest(path: Path) -> dict[str, Any]:
    """A TOML file's contents. A missing or wrong one is empty, as the project's own tool will say why."""
    try:
        is_readable = path.is_file() and path.stat().st_size <= LARGEST_MANIFEST
        return tomllib.loads(path.read_text("utf-8")) if is_readable else {}
    except (OSError, ValueError, RecursionError):
        return {}


def _table(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _paths_in(table: Any) -> Iterator[str]:
    for key, value in table.items() if isinstance(table, dict) else ():
        yield from [value] if key == "path" and isinstance(value, str) else _paths_in(value)


def _members(folder: Path) -> list[Path]:
    """The members of the Cargo workspace whose root this is."""
    patterns = _table(read_manifest(folder / CARGO_MANIFEST), "workspace", "members")
    if not isinstance(patterns, list):
        return []
    plain = (pattern for pattern in map(str, patterns) if re.fullmatch(r"\w[\w/-]*\*?", pattern))
    return [member for pattern in plain for member in folder.glob(pattern)]


def makes_its_environment(spec: EngineSpec) -> bool:
    return bool(_MAKES_AN_ENVIRONMENT.search(" ".join(spec.build)))


def runs_from_clutter(spec: EngineSpec) -> bool:
    """Whether it needs what its build leaves in a virtual environment or a cache, so that each copy must be built."""
    return makes_its_environment(spec) or bool(spec.build and spec.command[0] == "cargo")


def with_its_environment(spec: EngineSpec, base: Path) -> EngineSpec:
    """The engine, run by the virtual environment of the working folder `base`, as none is ever copied.

    What is installed there as editable is imported from the engine's own files. The sandbox has the arena's Python.
    """
    ours = replace(spec, base=str(base))
    if makes_its_environment(spec):
        return spec
    for key in ("command", "build"):
        word, *arguments = getattr(spec, key) or [""]
        if os.path.isabs(word) or not ((program := locate(ours, word)) and is_in_an_environment(program)):
            continue
        is_python = program.name.startswith("python")
        changes: dict[str, Any] = {key: (PYTHON if spec.sandbox and is_python else str(program), *arguments)}
        if not spec.sandbox and (paths := _editable_paths(program.parent.parent, working_folder(ours), base)):
            changes["env"] = {"PYTHONPATH": os.pathsep.join(paths)} | spec.env
        spec = replace(spec, **changes) if is_python or key == "command" else spec
    return spec


def _editable_paths(environment: Path, folder: Path, base: Path) -> list[str]:
    """Where, from `folder`, the environment finds the project's own packages."""
    parts, paths = [place.resolve() for place in (base, *path_dependencies(folder))], list[Path]()
    for site in (*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")):
        for file in sorted(site.glob("*.pth")):
            paths += map(Path, os.fsdecode(file.read_bytes()).splitlines())
        paths += [folder.resolve() for _ in site.glob("__editable__*finder.py")]
    own = (path for path in paths if path.is_absolute() and any(map(path.resolve().is_relative_to, parts)))
    return list(dict.fromkeys(relative_path(path.resolve(), folder.resolve()) for path in own))
