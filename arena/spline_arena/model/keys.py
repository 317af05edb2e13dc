"""How a field of a record is declared as a config key, and the kinds of value that a key can have.

The `config` package checks a config, writes one back and makes the JSON Schema from these declarations alone.
"""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import field
from typing import Any, NamedTuple
from unicodedata import normalize

from ..support.quantities import read_bytes, read_milliseconds, read_number, read_whole_number
from ..support.text import duration, printable, shorten, split_command, suggestion

LONGEST_NAME = 100
LONGEST_TIME_MS = 7 * 24 * 3_600_000
SMALLEST_MEMORY_MB = 16
SHELL_OPERATORS = {"&&", "||", "|", ">", ">>", "<", "2>", "2>&1", "&"}

_SCALAR = {"type": ["string", "number", "boolean"]}


class Kind(NamedTuple):
    """A kind of value. `read` takes it as it was typed, or raises ValueError; `write` gives what `read` takes."""

    read: Callable[[Any], Any]
    schema: dict[str, Any]
    write: Callable[[Any], Any] = lambda value: value


class Key(NamedTuple):
    """A config key. A field's name, less any `_ms` or `_bytes`, is the key's unless `name` is given.

    `kind` is a Kind, a record for a section, `[kind]` for a list, or `{str: kind}` for a mapping. It is None where
    the choices are not known at this level, and `config.sections` then supplies it.
    """

    kind: Any
    description: str
    name: str | None
    only_with_format: str | None
    field: str = ""
    """The name of the field, which `config.sections` fills in."""

    def applies_to(self, format_name: str) -> bool:
        return self.only_with_format in (None, format_name)


def key(kind: Any, default: Any, description: str, name: str | None = None, only_with_format: str | None = None) -> Any:
    """A dataclass field that a config can set."""
    metadata = {Key: Key(kind, description, name, only_with_format)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def scalar(value: Any) -> str:
    if value is None:
        raise ValueError("the value is missing")
    if not isinstance(value, str):
        raise ValueError("expected one value, not a list or a mapping; if it is text, put it in quotes")
    if "\0" in value or re.search("[\ud800-\udfff]", value):
        raise ValueError("the value holds a character that no program can be given")
    return value


def _one_line(value: Any) -> str:
    if len(scalar(value).splitlines()) > 1:
        raise ValueError("the value must fit on one line")
    return str(value).rstrip("\n")


def _name(value: Any) -> str:
    name = printable(scalar(value).strip())
    if not 0 < len(name) <= LONGEST_NAME:
        raise ValueError(f"a name has 1 to {LONGEST_NAME} characters")
    return name


def _command(value: Any) -> tuple[str, ...]:
    if isinstance(value, list):
        # YAML reads an unquoted {python} as a mapping.
        words = ["{python}" if word == {"python": None} else scalar(word) for word in value]
    else:
        try:
            words = split_command(scalar(value))
        except ValueError as error:
            raise ValueError(str(error).lower()) from None
        if operators := SHELL_OPERATORS.intersection(words) & set(value.split()):
            raise ValueError(
                f"no shell runs this, so {min(operators)} would not work; write sh -c '...' if you need one"
            )
    if not words or not words[0]:
        raise ValueError("the command is empty")
    return tuple(words)


def _memory(value: Any) -> int:
    size = read_bytes(scalar(value))
    if not SMALLEST_MEMORY_MB << 20 <= size <= 1 << 50:
        raise ValueError(f"it must be between {SMALLEST_MEMORY_MB}MB and 1024TB")
    return size >> 10 << 10


def _moment(value: Any) -> str:
    from ..support.dates import read_moment

    return read_moment(scalar(value))


def _switch(value: Any) -> bool:
    word = scalar(value).lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"write true or false, not {shorten(value, 40)!r}")
    return word in ("true", "yes", "on")


TEXT = Kind(scalar, _SCALAR)
LINE = Kind(_one_line, _SCALAR)
NAME = Kind(_name, _SCALAR)
FOLDER = Kind(lambda value: os.path.expanduser(scalar(value)), _SCALAR)
PATH = Kind(FOLDER.read, {"type": "string"})
"""It is made absolute as it is read, from the config's folder or, after `--set`, from where that was typed."""
COMMAND = Kind(_command, {"type": ["string", "array"], "items": _SCALAR}, list)
SWITCH = Kind(_switch, {"type": ["boolean", "string"]})
MOMENT = Kind(_moment, {"type": "string", "examples": ["2027-03-14 23:59", "14 March 2027 18:00 +01:00"]})
MEMORY = Kind(_memory, {"type": "string", "examples": ["512MB"]}, lambda size: f"{size >> 10}KB")


def whole_number(low: int, high: int, even: bool = False) -> Kind:
    def read(value: Any) -> int:
        number = read_whole_number(scalar(value))
        if not low <= number <= high:
            raise ValueError(f"it must be {f'at least {low}' if number < low else f'at most {high:,}'}, not {number}")
        if even and number % 2:
            raise ValueError(f"it must be even, as each opening is played with both colours; try {number + 1}")
        return number

    schema = {"type": ["integer", "string"], "minimum": low, "maximum": high}
    return Kind(read, {**schema, "multipleOf": 2} if even else schema)


def number_between(low: float, high: float) -> Kind:
    def read(value: Any) -> float:
        number = float(read_number(scalar(value)))
        if not low < number < high:
            raise ValueError(f"it must be between {low:g} and {high:g}, not {number:g}")
        return number

    return Kind(read, {"type": ["number", "string"], "exclusiveMinimum": low, "exclusiveMaximum": high})


def milliseconds(least: int = 1, bare: bool = False) -> Kind:
    """A time. With `bare`, it needs no unit."""

    def read(value: Any) -> int:
        time = read_milliseconds(scalar(value), bare)
        if not least <= time <= LONGEST_TIME_MS:
            raise ValueError(f"it must be between {duration(least)} and a week")
        return time

    return Kind(read, {"type": ["string", "integer"], "examples": ["100ms", "2s"]}, "{}ms".format)


def one_of(choices: Iterable[str]) -> Kind:
    known = list(choices)

    def read(value: Any) -> str:
        text = scalar(value)
        if alike := [choice for choice in known if squash(choice) == squash(text)]:
            return text if text in alike else alike[0]
        raise ValueError(f"{shorten(value, 40)!r} is unknown; {suggestion(value, known)}")

    return Kind(read, {"enum": known})


def as_a_name(text: str, otherwise: str = "engine") -> str:
    """A valid name, made from that of a file or a program."""
    return printable(text).strip()[:LONGEST_NAME].strip() or otherwise


def squash(word: str) -> str:
    """A word without the case, spaces and hyphens in which its spellings differ."""
    return re.sub(r"[\s_-]", "", normalize("NFKC", word).lower()).replace("+", "plus")
