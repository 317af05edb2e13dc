"""Reads a config's sections by their declared keys, and lists all that is wrong as lines of `file:line: cause`."""

import os
import re
from typing import Any

from spline_rules import get_game

from ..formats import FORMATS
from ..model.keys import LINE, PATH, Kind, squash
from ..model.tournament import BUILTIN_ENGINES, MOST_ENGINES, EngineSpec, Limit, Tournament
from ..support.text import shorten, suggestion
from .chess_settings import advice_for
from .document import Document, Place
from .sections import TOURNAMENT_KEYS, engine_name, keys_of

MOST_PROBLEMS_SHOWN = 50

_EXAMPLES = {
    "engines": "a list, with each engine on a line such as - {name: a, builtin: mcts}",
    "limit": "a mapping, such as {movetime: 100ms}, {nodes: 5000} or {clock: 10s, increment: 100ms}",
    "sprt": f"a mapping; {advice_for('elo0')}",
    "files": "a list, such as [weights.bin]",
    "options": "a mapping, such as {Hash: 64}",
}


Section = dict[str, Any]
"""The sound values of a mapping in a config, by the names of its record's fields."""


class SectionReader:
    """Reads a document's values, and adds each one that is wrong to its `problems`.

    Only a `trusted` document may say what an engine sees in the sandbox.
    """

    def __init__(self, document: Document, trusted: bool) -> None:
        self._document, self._trusted = document, trusted
        self._blame = document.blame

    def read(self, fewest_engines: int) -> Section:
        """The tournament's section. Its `engines` are sections too, as the loader fills in their defaults."""
        if "engines" not in self._document.data:
            self._blame((), f"engines is missing; it is {_EXAMPLES['engines']}")
        elif isinstance(engines := self._document.data["engines"], list):
            self._check_the_field(engines, fewest_engines)
        return self._section(Tournament, self._document.data, ())

    def _section(self, record: type, data: dict[str, Any], place: Place) -> Section:
        keys = keys_of(record)
        given: Section = {}
        for name in [name for name in data if name not in keys]:
            shown = shorten(name, 40)
            self._blame((*place, name), f"unknown key {shown!r}; {_remedy_for_unknown_key(shown, data[name], [*keys])}")
        for name, key in keys.items():
            may_be_empty = not isinstance(key.kind, Kind) and key.kind not in (Limit, [EngineSpec])
            if name not in data or (data[name] is None and may_be_empty):
                continue
            if (value := self._value(key.kind, data[name], (*place, name))) is None:
                continue
            try:
                if record is Tournament:
                    self._check_tournament_key(name, value, given)
                elif record is EngineSpec:
                    self._check_engine_key(name, value)
                given[key.field or name] = value
            except ValueError as error:
                self._blame((*place, name), f"{name}: {error}")
        return given

    def _value(self, kind: Any, value: Any, place: Place) -> Any:
        """The value as its kind, or None if any part of it is wrong."""
        problems = len(self._document.problems)
        name = next(shorten(part, 40) for part in reversed(place) if isinstance(part, str))
        try:
            value = self._as_kind(kind, value, place)
        except ValueError as error:
            is_a_time_control = name in ("clock", "movetime") and re.search(r".[+/]", str(value))
            self._blame(place, f"{name}: {error}; {advice_for('tc')}" if is_a_time_control else f"{name}: {error}")
        return value if len(self._document.problems) == problems else None

    def _as_kind(self, kind: Any, value: Any, place: Place) -> Any:
        if kind is PATH:
            return os.path.abspath(self._document.folder_of(place) / kind.read(value))
        if isinstance(kind, Kind):
            return kind.read(value)
        shape: Any = list if isinstance(kind, list) else dict
        if not isinstance(value, shape):
            if kind is EngineSpec:
                builtin = value if value in BUILTIN_ENGINES else "mcts"
                raise ValueError(f"each one is a mapping, such as {{builtin: {builtin}}} or {{command: ./my_bot}}")
            raise ValueError(f"expected {_EXAMPLES.get(str(place[-1]), 'a mapping, such as {key: value}')}")
        if isinstance(kind, list):
            return tuple(self._value(kind[0], item, (*place, index)) for index, item in enumerate(value))
        if isinstance(kind, dict):
            return {LINE.read(name): self._value(kind[str], item, (*place, name)) for name, item in value.items()}
        problems = len(self._document.problems)
        section = self._section(kind, value, place)
        if len(self._document.problems) > problems:
            return None
        if kind is EngineSpec:
            if len(section.keys() & {"builtin", "command"}) != 1:
                raise ValueError(f"give either command, or builtin with one of {', '.join(BUILTIN_ENGINES)}")
            return section
        record = kind(**section)
        if hasattr(record, "validate"):
            record.validate()
        return record

    def _check_tournament_key(self, name: str, value: Any, earlier: Section) -> None:
        if name == "size":
            get_game(earlier.get("game", Tournament.game), value)
        key = TOURNAMENT_KEYS[name]
        format_is_wrong = "format" in self._document.data and "format" not in earlier
        if not format_is_wrong and not key.applies_to(earlier.get("format", Tournament.format)):
            advice = "; the length of a match is games, which is twice a chess runner's rounds of two games"
            raise ValueError(f"it only applies with format: {key.only_with_format}{advice if name == 'rounds' else ''}")

    def _check_engine_key(self, name: str, value: Any) -> None:
        if name == "options" and (taken := [option for option in value if option.lower() in ("game", "size")]):
            raise ValueError(f"the arena sets {taken[0]} itself; write {taken[0].lower()}: at the top of the config")
        if name == "env" and any("=" in variable or not variable for variable in value):
            raise ValueError("write each variable as NAME: value")
        if name in ("base", "sees") and not self._trusted:
            raise ValueError("an engine's own config cannot set this; remove it")

    def _check_the_field(self, engines: list[Any], fewest: int) -> None:
        """Checks the engines as a group. This reads them unchecked, so that an error in one does not hide these."""
        document, count = self._document, len(engines)
        kind = {squash(name): kind for name, kind in FORMATS.items()}.get(squash(str(document.data.get("format"))))
        if kind and (exact := kind.exact_engines):
            if count != exact:
                self._blame(("engines",), f"engines: format {kind.name} takes exactly {exact}, not {count}")
        elif not fewest <= count <= MOST_ENGINES:
            self._blame(("engines",), f"engines: list at least {fewest} and at most {MOST_ENGINES:,}, not {count}")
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


def _remedy_for_unknown_key(key: str, value: Any, known: list[str]) -> str:
    joined = re.fullmatch(r"([\w.]+)\s*[:= ]\s*(.+)", key) if value is None else None
    name = joined[1] if joined else key
    if (name not in known or "=" in key) and (advice := advice_for(name)):
        return advice
    return f"did you mean '{name}: {joined[2]}', with a colon and a space?" if joined else suggestion(key, known)
