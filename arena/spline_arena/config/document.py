"""Reads YAML as plain lists, dicts and text, and remembers the line of everything.

Scalars stay as they were typed, because YAML's own guesses turn `no` into false, `010` into 8 and `1.10` into 1.1.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import Composer

from ..support.errors import BadInput
from ..support.text import shorten
from ..support.text_file import read_text

LARGEST_CONFIG_MIB = 1
DEEPEST_NESTING = 50
MOST_NODES = 100_000

Place = tuple[str | int, ...]

_TOO_DEEP = f"nesting is deeper than the limit of {DEEPEST_NESTING} levels"
_SYNTAX_HINTS = (
    (r"^\s*\t|[:-]\t", "this line has a tab; YAML needs spaces"),
    (r":\s+\{python\}", 'a command that starts with {python} needs quotes, as in "{python} bot.py"'),
    (r"^[\s-]*\w+:\S", "put a space after the colon"),
    (r"^[\s-]*\w+\s*=", "write key: value, with a colon"),
    (r"\N{NO-BREAK SPACE}", "this line has a no-break space; use an ordinary one"),
    (r"""^[\s-]*\w+:\s+[^'"{\[\s][^#]*: |:\s+[*&@`%]|:\s+\[.*\]\s*[^\s#]""", "put this value in quotes"),
)


class _Composer(Composer, yaml.resolver.BaseResolver):
    """PyYAML's composer, with limits, over the C parser where there is one: its own composer cannot be bounded."""

    def __init__(self, text: str) -> None:
        Composer.__init__(self)
        yaml.resolver.BaseResolver.__init__(self)
        parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        self.check_event, self.peek_event, self.get_event = parser.check_event, parser.peek_event, parser.get_event
        self._depth = self._nodes = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        self._depth += 1
        self._nodes += 1
        _require_within_limits(self._depth, self._nodes, self.peek_event().start_mark)
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


class _LimitPassed(yaml.MarkedYAMLError):
    pass


class Document:
    """`data` holds dicts, lists, str, and None for a value that was left out."""

    def __init__(self, source: Path | Mapping[str, object]) -> None:
        self.path = source if isinstance(source, Path) else None
        self.folder = self.path.parent if self.path else Path()
        self.problems: list[tuple[int, str]] = []
        self._lines: dict[Place, int] = {(): 1}
        self._nodes = 0
        self.data: Any = self._read(self.path) if self.path else as_typed(source)

    def where(self, line: int) -> str:
        return f"{self.path}:{line}" if self.path else "config"

    def _read(self, path: Path) -> Any:
        text = read_text(path, LARGEST_CONFIG_MIB)
        try:
            if unreadable := yaml.reader.Reader.NON_PRINTABLE.search(text):
                line = text.count("\n", 0, unreadable.start()) + 1
                raise BadInput(f"{path}:{line}: remove the control character {unreadable[0]!a}")
            root = _Composer(text).get_single_node()
            return self._convert(root, (), 1) if root else None
        except yaml.MarkedYAMLError as error:
            line, cause = _explain(error, text.split("\n"))
            raise BadInput(f"{path}:{line}: {cause}") from None

    def line_of(self, place: Place) -> int:
        while place not in self._lines:
            place = place[:-1]
        return self._lines[place]

    def _convert(self, node: yaml.Node, place: Place, depth: int) -> Any:
        self._nodes += 1
        _require_within_limits(depth, self._nodes, node.start_mark)
        self._lines.setdefault(place, _line(node))
        if node.tag not in _PLAIN_TAGS:
            self.problems.append((_line(node), f"the YAML tag {node.tag} is not supported; remove it, or use quotes"))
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
            if not isinstance(key, yaml.ScalarNode):
                self.problems.append((_line(key), "a key must be plain text"))
            elif key.value == "<<":
                merged += value.value if isinstance(value, yaml.SequenceNode) else [value]
            elif key.value in mapping:
                twice = f"duplicate key {shorten(key.value, 40)!r}, first on line {first_lines[key.value]}; keep one"
                self.problems.append((_line(key), twice))
            else:
                first_lines[key.value] = self._lines.setdefault((*place, key.value), _line(key))
                mapping[key.value] = self._convert(value, (*place, key.value), depth)
        for source in merged:
            if isinstance(source, yaml.MappingNode):
                mapping = {**self._convert(source, place, depth), **mapping}
            else:
                self.problems.append((_line(source), "<< needs a mapping, or an alias of one"))
        return mapping


_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map", "int", "float", "bool")}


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


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _require_within_limits(depth: int, nodes: int, mark: Any) -> None:
    if depth > DEEPEST_NESTING:
        raise _LimitPassed(problem=_TOO_DEEP, problem_mark=mark)
    if nodes > MOST_NODES:
        raise _LimitPassed(problem=f"with its aliases the config expands past {MOST_NODES:,} nodes", problem_mark=mark)


def _explain(error: yaml.MarkedYAMLError, lines: Sequence[str]) -> tuple[int, str]:
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    numbers = [min(mark.line, len(lines) - 1) for mark in marks] or [0]
    if "nesting depth" in str(error.problem):  # Some builds of libyaml look far enough ahead to meet their own limit.
        return numbers[0] + 1, _TOO_DEEP
    if isinstance(error, _LimitPassed):
        return numbers[0] + 1, str(error.problem)
    if "another document" in str(error.problem):
        return numbers[0] + 1, "--- starts a second config here; keep one in a file"
    # The parser often notices a mistake one line late.
    for number in (*numbers, max(numbers[0] - 1, 0)):
        for pattern, hint in _SYNTAX_HINTS:
            if re.search(pattern, lines[number][:500]):
                return number + 1, hint
    context = f" ({error.context}, from line {numbers[-1] + 1})" if error.context else ""
    return numbers[0] + 1, f"bad YAML: {error.problem}{context}; check the indentation, quotes and brackets"
