"""Reads `tune`: a list of names, a mapping of names to ranges, or OpenBench's or fishtest's lines."""

from collections import Counter
from typing import Any

from ..model.keys import Kind, scalar
from ..model.tournament import TunedOption
from ..support.quantities import read_number
from ..support.text import shorten, suggestion

OPENBENCH_COLUMNS = ("name", "type", "start", "min", "max", "c_end", "r_end")
FISHTEST_COLUMNS = ("name", "start", "min", "max", "c_end", "r_end")


def _read(value: Any) -> tuple[TunedOption, ...]:
    if isinstance(value, dict):
        value = [{"name": name, **_range(name, settings)} for name, settings in value.items()]
    elif not isinstance(value, list):
        value = [line for line in scalar(value).splitlines() if line.strip()]
    options = tuple(_option(item if isinstance(item, dict) else _line(scalar(item))) for item in value)
    for name, count in Counter(option.name.lower() for option in options).items():
        if count > 1:
            raise ValueError(f"{shorten(name, 40)} is listed twice")
    if len({step is None for option in options for step in (option.c_end, option.r_end)}) > 1:
        raise ValueError("give both c_end and r_end for every option, or for none")
    return options


def _range(name: str, settings: Any) -> dict[str, Any]:
    if settings in (None, "null", "~"):
        return {}
    if not isinstance(settings, dict):
        raise ValueError(f"write {shorten(name, 40)}: {{min: 0, max: 10, start: 5}}, with any of the three")
    return settings


def _line(line: str) -> dict[str, Any]:
    cells = [cell.strip() for cell in line.split(",")]
    for columns in (("name",), OPENBENCH_COLUMNS, FISHTEST_COLUMNS):
        if len(cells) == len(columns):
            return dict(zip(columns, cells, strict=True))
    lines = f"OpenBench's {', '.join(OPENBENCH_COLUMNS)}, nor fishtest's, which has no type"
    raise ValueError(f"{shorten(line, 60)!r} is neither one name nor {lines}")


def _option(settings: dict[str, Any]) -> TunedOption:
    if "name" not in settings and len(settings) == 1:
        [(name, limits)] = settings.items()
        settings = {"name": name, **_range(name, limits)}
    name = scalar(settings.get("name")).strip()
    given = {key: value for key, value in settings.items() if key != "name" and value is not None}
    try:
        if unknown := [key for key in given if key not in OPENBENCH_COLUMNS]:
            raise ValueError(f"unknown key {shorten(unknown[0], 40)!r}; {suggestion(unknown[0], OPENBENCH_COLUMNS)}")
        kind: Any = scalar(given.pop("type")).lower() if "type" in given else None
        if kind not in (None, "int", "float"):
            raise ValueError(f"its type is int or float, not {shorten(kind, 40)!r}")
        numbers = {key: float(read_number(scalar(value))) for key, value in given.items()}
        if min(numbers.get("c_end", 1), numbers.get("r_end", 1)) <= 0:
            raise ValueError("c_end and r_end must be above 0")
    except ValueError as error:
        raise ValueError(f"{shorten(name, 40)}: {error}") from None
    return TunedOption(name, kind, **numbers)


def _write(options: tuple[TunedOption, ...]) -> list[dict[str, Any]]:
    return [{key: value for key, value in vars(option).items() if value is not None} for option in options]


TUNED_OPTIONS = Kind(_read, {"type": ["array", "object", "string"], "examples": [["Exploration"]]}, _write)
