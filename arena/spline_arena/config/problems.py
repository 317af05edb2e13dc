"""Turns all that is wrong with a config into lines of the form `file:line: cause`."""

import re
import shlex
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..formats import FORMATS
from ..model.tournament import BUILTIN_ENGINES
from ..support.text import shorten, suggestion
from . import habits
from .document import Document, Place
from .fields import squash
from .model import MOST_ENGINES, Config, EngineIdentity, EngineSection

MOST_PROBLEMS_SHOWN = 50

_FORMATS_WITH_ROUNDS = [squash(name) for name, kind in FORMATS.items() if "rounds" in kind.own_keys]
_EXAMPLES = {
    "random": "the number of plies, as in openings: {random: 8}",
    "engines": "a list, with each engine on a line such as - {name: a, builtin: mcts}",
    "limit": "a mapping, such as {movetime: 100ms} or {nodes: 5000}",
    "files": "a list, such as [weights.bin]",
    "options": "a mapping, such as {Hash: 64}",
}


def add_validation_problems(document: Document, errors: list[ErrorDetails], model: type[Config]) -> None:
    # The hint for a chess runner's `openings: {file: ...}` says all; that it lacks `random` is beside the point.
    if any(error["loc"][0] == "openings" and error["type"] == "extra_forbidden" for error in errors if error["loc"]):
        errors = [error for error in errors if error["loc"] != ("openings", "random") or error["type"] != "missing"]
    for error in errors[: MOST_PROBLEMS_SHOWN + 1]:
        document.problems.append((document.line_of(error["loc"]), _describe(error, document, model)))


def add_engine_problems(document: Document, model: type[Config]) -> None:
    """Check the engines as a group. This reads the raw entries, so that an error in one does not hide these."""
    engines = document.data.get("engines")
    if not isinstance(engines, list):
        return
    line = document.line_of(("engines",))
    kind = {squash(name): kind for name, kind in FORMATS.items()}.get(squash(str(document.data.get("format"))))
    fewest, most = model.fewest_engines, MOST_ENGINES
    if kind and kind.exact_engines:
        if len(engines) != kind.exact_engines:
            exactly = f"engines: format {kind.name} takes exactly {kind.exact_engines}, not {len(engines)}"
            document.problems.append((line, exactly))
    elif not fewest <= len(engines) <= most:
        document.problems.append((line, f"engines: list at least {fewest} and at most {most:,}, not {len(engines)}"))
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


def _describe(error: ErrorDetails, document: Document, model: type[Config]) -> str:
    place = error["loc"]
    key = next((shorten(part, 40) for part in reversed(place) if isinstance(part, str)), "")
    if error["type"] == "extra_forbidden":
        return f"unknown key {key!r}; {_remedy_for_unknown_key(error, document, model)}"
    if error["type"] == "missing":
        return f"{key} is missing; it is {_EXAMPLES.get(key, 'required')}"
    cause = str(error["ctx"]["error"]) if error["type"] == "value_error" else None
    is_setting = key in Config.model_fields or place[-2:-1] == ("limit",)
    if is_setting and place[-2:-1] not in (("options",), ("env",)):
        neighbours = reduce(getitem, place[:-1], document.data)
        if place[-1] == key and (rewrite := habits.for_bad_value(key, error["input"], neighbours)):
            line = _line_to_write(rewrite, place, document)
            if key != "rounds":
                return f"{key}: that is not the arena's notation; {line}"
            if squash(str(neighbours.get("format"))) not in _FORMATS_WITH_ROUNDS:
                return f"{key}: {cause}; for any other, {line}"
    if cause:
        return f"{key}: {cause}"
    if key == "engines" and isinstance(place[-1], int):
        builtin = error["input"] if error["input"] in BUILTIN_ENGINES else "mcts"
        return f"engines: each one is a mapping, such as {{builtin: {builtin}}} or {{command: ./my_bot}}"
    return f"{key}: expected {_EXAMPLES.get(key, 'a mapping, such as {key: value}')}"


def _remedy_for_unknown_key(error: ErrorDetails, document: Document, model: type[Config]) -> str:
    *holder, key = place = error["loc"]
    key = shorten(str(key), 40)
    section = next((part for part in reversed(holder) if isinstance(part, str)), None)
    joined = re.fullmatch(r"([\w.]+)\s*[:= ]\s*(.+)", key) if error["input"] is None else None
    name, value = joined.groups() if joined else (key, error["input"])
    known = _keys_at(place[:-1], model)
    if name not in known and (rewrite := habits.for_unknown_key(section, name, value)):
        return _line_to_write(rewrite, place, document)
    if joined:
        return f"did you mean '{name}: {value}', with a colon and a space?"
    if reason := habits.needless(section, key):
        return f"remove it: {reason}"
    return suggestion(key, known)


def _line_to_write(rewrite: habits.Rewrite, place: Place, document: Document) -> str:
    """In the form in which the mistake was made: a line of the config, or an override."""
    key, value, remark = rewrite
    in_an_entry = place[0] == "engines"
    for_the_entry = in_an_entry and key in EngineSection.model_fields
    if document.is_overridden(place):
        owner = f"{engine_name(document.data['engines'][place[1]])}." if for_the_entry else ""
        line = f"--set {shlex.quote(f'{owner}{key}={value}')}"
    elif in_an_entry and not for_the_entry:
        line = f"{key}: {value} at the top of the config"
    elif not in_an_entry and key not in Config.model_fields:
        line = f"{key}: {value} in an engine's entry"
    else:
        line = f"{key}: {value}"
    return f"write {line}" + (f" ({remark})" if remark else "")


def _keys_at(place: Place, section: type[BaseModel]) -> list[str]:
    for part in place:
        # Under a key that its own function reads, or in a mapping of the user's own names, no model says more.
        if isinstance(part, str) and part in section.model_fields:
            annotation: Any = section.model_fields[part].annotation
            kinds = (annotation, *get_args(annotation))
            section = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), section)
    return list(section.model_fields)
