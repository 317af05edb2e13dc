"""Turns all that is wrong with a config into lines of the form `file:line: cause`."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..formats import FORMATS
from ..model.tournament import BUILTIN_ENGINES
from ..support.text import shorten, suggestion
from .document import Document, Place
from .fields import squash
from .model import MOST_ENGINES, Config, EngineIdentity, LimitSection

MOST_PROBLEMS_SHOWN = 50

_EXAMPLES = {
    "engines": "a list, with each engine on a line such as - {name: a, builtin: mcts}",
    "limit": "a mapping, such as {movetime: 100ms} or {nodes: 5000}",
    "files": "a list, such as [weights.bin]",
    "options": "a mapping, such as {Hash: 64}",
}
# What fastchess and cutechess call things.
_OTHER_NAMES = {"cmd": "command", "args": "command", "tc": "limit", "book": "openings", "threads": "concurrency"}


def add_validation_problems(document: Document, errors: list[ErrorDetails], model: type[Config]) -> None:
    for error in errors[: MOST_PROBLEMS_SHOWN + 1]:
        document.problems.append((document.line_of(error["loc"]), _describe(error, model)))


def add_entrant_problems(document: Document, model: type[Config]) -> None:
    """Check the engines as a group. This reads the raw entries, so that an error in one does not hide these."""
    engines = document.data.get("engines")
    if not isinstance(engines, list):
        return
    line = document.line_of(("engines",))
    kind = {squash(name): kind for name, kind in FORMATS.items()}.get(squash(str(document.data.get("format"))))
    fewest, most = model.fewest_engines, model.most_engines
    if not fewest <= len(engines) <= most:
        wanted = f"exactly {most}" if fewest == most else f"at least {fewest} and at most {most:,}"
        document.problems.append((line, f"engines: list {wanted}, not {len(engines)}"))
    elif kind and kind.exact_engines not in (None, len(engines)):
        exactly = f"engines: format {kind.name} compares exactly {kind.exact_engines}, not {len(engines)}"
        document.problems.append((line, exactly))
    first_lines: dict[str, int] = {}
    for name, line in _engine_names(document, engines):
        if name in first_lines:
            earlier, later = sorted((first_lines[name], line), key=lambda number: number < 0)
            first = f", first on line {earlier}" if document.path and earlier > 0 else ""
            document.problems.append((later, f"duplicate engine name {name!r}{first}; give each its own name"))
        first_lines.setdefault(name, line)


def list_problems(document: Document) -> list[str]:
    problems = sorted(set(document.problems))
    lines = [f"{document.where(line)}: {cause}" for line, cause in problems[:MOST_PROBLEMS_SHOWN]]
    return lines + ([f"{document.path or 'config'}: and more"] if len(problems) > MOST_PROBLEMS_SHOWN else [])


def engine_name(entry: Any) -> str | None:
    """The name of an entry that is not yet checked, if it has a sound one."""
    try:
        return EngineIdentity.model_validate(entry).shown_name
    except ValidationError:
        return None


def _engine_names(document: Document, engines: list[Any]) -> Iterator[tuple[str, int]]:
    for index, entry in enumerate(engines[:MOST_ENGINES]):
        if name := engine_name(entry):
            yield name, document.line_of(("engines", index, "name"))


def _describe(error: ErrorDetails, model: type[Config]) -> str:
    place = error["loc"]
    key = next((shorten(part, 40) for part in reversed(place) if isinstance(part, str)), "")
    match error["type"]:
        case "extra_forbidden":
            return _describe_unknown_key(key, _keys_at(place[:-1], model))
        case "missing":
            return f"{key} is missing; it is {_EXAMPLES[key]}"
        case "value_error":
            return f"{key}: {error['ctx']['error']}"
    if key == "engines" and isinstance(place[-1], int):
        builtin = error["input"] if error["input"] in BUILTIN_ENGINES else "mcts"
        return f"engines: each one is a mapping, such as {{builtin: {builtin}}} or {{command: ./my_bot}}"
    return f"{key}: expected {_EXAMPLES.get(key, 'a mapping, such as {key: value}')}"


def _describe_unknown_key(key: str, known: list[str]) -> str:
    if joined := re.fullmatch(r"(\w+)\s*[:= ]\s*(.+)", key):
        return f"unknown key {key!r}; did you mean '{joined[1]}: {joined[2]}', with a colon and a space?"
    if key in LimitSection.model_fields and "limit" in known:
        return f"unknown key {key!r}; it belongs inside limit, as in limit: {{{key}: ...}}"
    meant = _OTHER_NAMES.get(key, key)
    return f"unknown key {key!r}; {suggestion(meant if meant in known else key, known)}"


def _keys_at(place: Place, section: type[BaseModel]) -> list[str]:
    for part in place:
        if isinstance(part, str):
            annotation: Any = section.model_fields[part].annotation
            section = next(iter(get_args(annotation)), annotation)
    return list(section.model_fields)
