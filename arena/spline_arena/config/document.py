"""Reads YAML as plain lists, dicts and text, and remembers the line of everything.

Scalars stay as they were typed, because YAML's own guesses turn `no` into false, `010` into 8 and `1.10` into 1.1.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ..support.errors import BadInput
from ..support.text import shorten
from ..support.text_file import read_text

LARGEST_CONFIG_MIB = 1
DEEPEST_NESTING = 50
MOST_NODES = 100_000

Place = tuple[str | int, ...]

_TOO_DEEP = f"nesting is deeper than the limit of {DEEPEST_NESTING} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map", "int", "float", "bool")}
_CHECKED_AS_A_WHOLE = ("limit", "sprt", "openings", "options", "env")
_FENCE = re.compile(r"(```|~~~)[^`]*`*")
_SYNTAX_HINTS = (
    (r"^\s*(```|~~~)", "this is a Markdown fence; keep only the lines of the config"),
    (r"^\s*\t|[:-]\t", "this line has a tab; YAML needs spaces"),
    (r":\s+\{python\}", 'a command that starts with {python} needs quotes, as in "{python} bot.py"'),
    (r"^[\s-]*\w+:\S", "put a space after the colon"),
    (r"^[\s-]*\w+\s*=", "write key: value, with a colon"),
    (r"\N{NO-BREAK SPACE}", "this line has a no-break space; use an ordinary one"),
    (r"""^[\s-]*\w+:\s+[^'"{\[\s][^#]*: |:\s+[*&@`%]|:\s+\[.*\]\s*[^\s#]""", "put this value in quotes"),
)


class _LimitPassed(yaml.MarkedYAMLError):
    """The config is too deep or too large."""


class Document:
    """A config as it was typed. `data` holds dicts, lists, str, and None for a value that was left out.

    Overrides count as lines too, from -1 down, and `set_places` are their keys. By an engine's index, `engine_folders`
    has its folder if it came from another config, and `working_trees` the folder of which that may be a revision.
    """

    def __init__(self, source: Path | Mapping[str, object]) -> None:
        self.path = source if isinstance(source, Path) else None
        self.folder = self.path.parent if self.path else Path()
        self.problems: list[tuple[int, str]] = []
        self._lines: dict[Place, int] = {(): 1}
        self._nodes = 0
        self._overrides: list[str] = []
        self.set_places: set[Place] = set()
        self.engine_folders: dict[int, Path] = {}
        self.working_trees: dict[int, Path] = {}
        self.data: Any = self._parse(_read(self.path), ()) if self.path else as_typed(source)

    def where(self, line: int) -> str:
        if line < 0:
            return self._overrides[-line - 1]
        return f"{self.path}:{line}" if self.path else "config"

    def line_of(self, place: Place) -> int:
        while place not in self._lines:
            place = place[:-1]
        return self._lines[place]

    def folder_of(self, place: Place) -> Path:
        """The folder to which a path is relative: the config's or, after `--set`, the one where that was typed."""
        return Path() if self.line_of(place) < 0 else self.folder

    def blame(self, place: Place, cause: str) -> None:
        self.problems.append((self.line_of(place), cause))

    def override(self, origin: str, place: Place, text: str, as_yaml: bool) -> Any:
        """The value in `text`. From now on `origin` is blamed for that place, and for the section that holds it."""
        self._overrides.append(origin)
        self._lines = {known: number for known, number in self._lines.items() if known[: len(place)] != place}
        self._lines[place] = line = -len(self._overrides)
        for depth in range(1, len(place)):
            if place[:depth] not in self._lines or place[depth - 1] in _CHECKED_AS_A_WHOLE:
                self._lines[place[:depth]] = line
        if place == ("engines",):
            self.engine_folders, self.working_trees = {}, {}
        return self._parse(text, place) if as_yaml else text or None

    def _line(self, index: int) -> int:
        """The number for a line of the text that is being parsed. All of an override's have its own."""
        return -len(self._overrides) or index + 1

    def _parse(self, text: str, place: Place) -> Any:
        if unreadable := yaml.reader.Reader.NON_PRINTABLE.search(text):
            line = self._line(text.count("\n", 0, unreadable.start()))
            raise BadInput(f"{self.where(line)}: remove the control character {unreadable[0]!a}")
        try:
            root = _compose(text)
            return self._convert(root, place, 1) if root else None
        except yaml.MarkedYAMLError as error:
            index, cause = _explain(error, text.split("\n"))
            raise BadInput(f"{self.where(self._line(index))}: {cause}") from None

    def _convert(self, node: yaml.Node, place: Place, depth: int) -> Any:
        self._nodes += 1
        _require_within_limits(depth, self._nodes, node.start_mark)
        line = self._line(node.start_mark.line)
        self._lines.setdefault(place, line)
        if node.tag not in _PLAIN_TAGS:
            self.problems.append((line, f"the YAML tag {node.tag} is not supported; remove it, or use quotes"))
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(item, (*place, index), depth + 1) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node.value, place, depth + 1)
        return node.value or ("" if getattr(node, "style", None) else None)

    def _convert_mapping(self, pairs: Sequence[tuple[yaml.Node, yaml.Node]], place: Place, depth: int) -> Any:
        mapping: dict[str, Any] = {}
        first_lines: dict[str, int] = {}
        merged: list[yaml.Node] = []
        for key, value in pairs:
            line = self._line(key.start_mark.line)
            if not isinstance(key, yaml.ScalarNode):
                self.problems.append((line, "a key must be plain text"))
            elif key.value == "<<":
                merged += value.value if isinstance(value, yaml.SequenceNode) else [value]
            elif key.value in mapping:
                first = f", first on line {first_lines[key.value]}" if line > 0 else ""
                self.problems.append((line, f"duplicate key {shorten(key.value, 40)!r}{first}; keep one"))
            else:
                first_lines[key.value] = self._lines.setdefault((*place, key.value), line)
                mapping[key.value] = self._convert(value, (*place, key.value), depth)
        for source in merged:
            if isinstance(source, yaml.MappingNode):
                mapping = {**self._convert(source, place, depth), **mapping}
            else:
                self.problems.append((self._line(source.start_mark.line), "<< needs a mapping, or an alias of one"))
        return mapping


def as_typed(value: object, depth: int = 1) -> Any:
    """Python's values as they would be read from a file."""
    if depth > DEEPEST_NESTING:
        raise BadInput(f"config: {_TOO_DEEP}")
    if isinstance(value, Mapping):
        return {str(key): as_typed(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_typed(item, depth + 1) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)


def _read(path: Path) -> str:
    """The text, less the fence of a config that was pasted from Markdown, or either half. Lines keep their numbers."""
    lines = read_text(path, LARGEST_CONFIG_MIB).split("\n")
    written = [number for number, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
    for number in written[:1] + written[-1:]:
        if _FENCE.fullmatch(lines[number].strip()):
            lines[number] = ""
    return "\n".join(lines)


def _compose(text: str) -> yaml.Node | None:
    """The tree of nodes. The limits are checked first, as deep nesting would overflow the C composer's stack."""
    depth = nodes = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        nodes += isinstance(event, yaml.NodeEvent)
        _require_within_limits(depth, nodes, event.start_mark)
    root: yaml.Node | None = yaml.compose(text, _LOADER)
    return root


def _require_within_limits(depth: int, nodes: int, mark: Any) -> None:
    if depth > DEEPEST_NESTING:
        raise _LimitPassed(problem=_TOO_DEEP, problem_mark=mark)
    if nodes > MOST_NODES:
        raise _LimitPassed(problem=f"with its aliases the config expands past {MOST_NODES:,} nodes", problem_mark=mark)


def _explain(error: yaml.MarkedYAMLError, lines: Sequence[str]) -> tuple[int, str]:
    """The index of the line at fault, and what is wrong there."""
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    numbers = [min(mark.line, len(lines) - 1) for mark in marks] or [0]
    if "nesting depth" in str(error.problem):  # Some builds of libyaml look far enough ahead to meet their own limit.
        return numbers[0], _TOO_DEEP
    if isinstance(error, _LimitPassed):
        return numbers[0], str(error.problem)
    if "another document" in str(error.problem):
        return numbers[0], "--- starts a second config here; keep one in a file"
    # The parser often notices a mistake one line late.
    for number in (*numbers, max(numbers[0] - 1, 0)):
        for pattern, hint in _SYNTAX_HINTS:
            if re.search(pattern, lines[number][:500]):
                return number, hint
    context = f" ({error.context}, from line {numbers[-1] + 1})" if error.context else ""
    return numbers[0], f"bad YAML: {error.problem}{context}; check the indentation, quotes and brackets"
