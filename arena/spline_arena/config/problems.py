"""Turns all that is wrong with a config into lines of the form `file:line: cause`."""

import re
from typing import Any

from pydantic_core import ErrorDetails

from ..formats import FORMATS
from ..model.keys import squash
from ..model.tournament import BUILTIN_ENGINES, MOST_ENGINES, Tournament
from ..support.text import shorten, suggestion
from .chess_settings import advice_for
from .document import Document, Place
from .sections import RandomOpenings, engine_name, keys_of

MOST_PROBLEMS_SHOWN = 50

_EXAMPLES = {
    "engines": "a list, with each engine on a line such as - {name: a, builtin: mcts}",
    "limit": "a mapping, such as {movetime: 100ms}, {nodes: 5000} or {clock: 10s, increment: 100ms}",
    "sprt": f"a mapping; {advice_for('elo0')}",
    "files": "a list, such as [weights.bin]",
    "options": "a mapping, such as {Hash: 64}",
}


def add_validation_problems(document: Document, errors: list[ErrorDetails]) -> None:
    for error in errors[: MOST_PROBLEMS_SHOWN + 1]:
        document.problems.append((document.line_of(error["loc"]), _describe(error)))


def add_engine_problems(document: Document, fewest: int) -> None:
    """Check the engines as a group. This reads them unchecked, so that an error in one does not hide these."""
    engines = document.data.get("engines")
    if not isinstance(engines, list):
        return
    line = document.line_of(("engines",))
    kind = {squash(name): kind for name, kind in FORMATS.items()}.get(squash(str(document.data.get("format"))))
    if kind and kind.exact_engines:
        if len(engines) != kind.exact_engines:
            exactly = f"engines: format {kind.name} takes exactly {kind.exact_engines}, not {len(engines)}"
            document.problems.append((line, exactly))
    elif not fewest <= len(engines) <= MOST_ENGINES:
        between = f"engines: list at least {fewest} and at most {MOST_ENGINES:,}, not {len(engines)}"
        document.problems.append((line, between))
    first_lines: dict[str | None, int] = {}
    for index, name in enumerate(map(engine_name, engines[:MOST_ENGINES])):
        line = document.line_of(("engines", index, "name"))
        if name and name in first_lines:
            earlier, later = sorted((first_lines[name], line), key=lambda number: number < 0)
            first = f", first on line {earlier}" if document.path and earlier > 0 else ""
            document.problems.append((later, f"duplicate engine name {name!r}{first}; give each its own name"))
        first_lines.setdefault(name, line)


def list_problems(document: Document) -> list[str]:
    problems = sorted(set(document.problems))
    lines = [f"{document.where(line)}: {cause}" for line, cause in problems[:MOST_PROBLEMS_SHOWN]]
    return lines + ([f"{document.path or 'config'}: and more"] if len(problems) > MOST_PROBLEMS_SHOWN else [])


def _describe(error: ErrorDetails) -> str:
    place, value = error["loc"], error["input"]
    key = next((shorten(part, 40) for part in reversed(place) if isinstance(part, str)), "")
    if error["type"] == "extra_forbidden":
        return f"unknown key {key!r}; {_remedy_for_unknown_key(key, value, _keys_at(place[:-1]))}"
    if error["type"] == "missing":
        return f"{key} is missing; it is {_EXAMPLES[key]}"
    if error["type"] == "value_error":
        cause = f"{key}: {error['ctx']['error']}"
        if key == "rounds" and "only applies" in cause:
            return f"{cause}; the length of a match is games, which is twice a chess runner's rounds of two games"
        is_a_time_control = key in ("clock", "movetime") and re.search(r".[+/]", str(value))
        return f"{cause}; {advice_for('tc')}" if is_a_time_control else cause
    if key == "engines" and isinstance(place[-1], int):
        builtin = value if value in BUILTIN_ENGINES else "mcts"
        return f"engines: each one is a mapping, such as {{builtin: {builtin}}} or {{command: ./my_bot}}"
    return f"{key}: expected {_EXAMPLES.get(key, 'a mapping, such as {key: value}')}"


def _remedy_for_unknown_key(key: str, value: Any, known: list[str]) -> str:
    joined = re.fullmatch(r"([\w.]+)\s*[:= ]\s*(.+)", key) if value is None else None
    name = joined[1] if joined else key
    if (name not in known or "=" in key) and (advice := advice_for(name)):
        return advice
    return f"did you mean '{name}: {joined[2]}', with a colon and a space?" if joined else suggestion(key, known)


def _keys_at(place: Place) -> list[str]:
    record: Any = Tournament
    for part in place:
        if isinstance(part, str):
            kind = RandomOpenings if part == "openings" else keys_of(record)[part].kind
            record = kind[0] if isinstance(kind, list) else kind
    return list(keys_of(record))
