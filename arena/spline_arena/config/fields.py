"""The kinds of value in a config. Each reads text as it was meant, and tells editors what it accepts."""

import re
import shlex
from collections.abc import Callable, Iterable
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import PlainValidator, WithJsonSchema

from ..model.tournament import PYTHON
from ..support.quantities import read_bytes, read_milliseconds, read_number, read_whole_number
from ..support.text import duration, printable, shorten, suggestion

LONGEST_NAME = 100
LONGEST_TIME_MS = 7 * 24 * 3_600_000
SMALLEST_MEMORY_MB = 16
SHELL_OPERATORS = {"&&", "||", "|", ">", ">>", "<", "2>", "2>&1", "&"}

_SCALAR = {"type": ["string", "number", "boolean"]}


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
        words = [PYTHON if word == {"python": None} else scalar(word) for word in value]
    else:
        try:
            words = shlex.split(scalar(value))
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
    return size


def _switch(value: Any) -> bool:
    word = scalar(value).lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"write true or false, not {shorten(value, 40)!r}")
    return word in ("true", "yes", "on")


def _reader(read: Callable[[Any], Any], schema: dict[str, Any]) -> tuple[PlainValidator, WithJsonSchema]:
    return PlainValidator(read), WithJsonSchema(schema)


def whole_number(low: int, high: int, even: bool = False) -> tuple[PlainValidator, WithJsonSchema]:
    def read(value: Any) -> int:
        number = read_whole_number(scalar(value))
        if not low <= number <= high:
            raise ValueError(f"it must be {f'at least {low}' if number < low else f'at most {high:,}'}, not {number}")
        if even and number % 2:
            raise ValueError(f"it must be even, as each opening is played with both colours; try {number + 1}")
        return number

    schema = {"type": ["integer", "string"], "minimum": low, "maximum": high}
    return _reader(read, {**schema, "multipleOf": 2} if even else schema)


def number_between(low: float, high: float) -> tuple[PlainValidator, WithJsonSchema]:
    def read(value: Any) -> float:
        number = float(read_number(scalar(value)))
        if not low < number < high:
            raise ValueError(f"it must be between {low:g} and {high:g}, not {number:g}")
        return number

    return _reader(read, {"type": ["number", "string"], "exclusiveMinimum": low, "exclusiveMaximum": high})


def milliseconds(least: int = 1, bare: bool = False) -> tuple[PlainValidator, WithJsonSchema]:
    def read(value: Any) -> int:
        time = read_milliseconds(scalar(value), bare)
        if not least <= time <= LONGEST_TIME_MS:
            raise ValueError(f"it must be between {duration(least)} and a week")
        return time

    return _reader(read, {"type": ["string", "integer"], "examples": ["100ms", "2s"]})


def one_of(choices: Iterable[str]) -> tuple[PlainValidator, WithJsonSchema]:
    known = list(choices)

    def read(value: Any) -> str:
        text = scalar(value)
        if alike := [choice for choice in known if squash(choice) == squash(text)]:
            return text if text in alike else alike[0]
        raise ValueError(f"{shorten(value, 40)!r} is unknown; {suggestion(value, known)}")

    return _reader(read, {"enum": known})


def squash(word: str) -> str:
    return re.sub(r"[\s_-]", "", normalize("NFKC", word).lower()).replace("+", "plus")


Text = Annotated[str, *_reader(scalar, _SCALAR)]
Line = Annotated[str, *_reader(_one_line, _SCALAR)]
Name = Annotated[str, *_reader(_name, _SCALAR)]
CommandLine = Annotated[tuple[str, ...], *_reader(_command, {"type": ["string", "array"], "items": _SCALAR})]
Switch = Annotated[bool, *_reader(_switch, {"type": ["boolean", "string"]})]
Memory = Annotated[int, *_reader(_memory, {"type": "string", "examples": ["512MB"]})]
