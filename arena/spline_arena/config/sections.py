"""The keys of each section of a config, and the JSON Schema that is made from them."""

import json
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from spline_rules import game_names

from ..formats import FORMATS
from ..model.keys import TEXT, Key, Kind, as_a_name, one_of, scalar, whole_number
from ..model.tournament import BUILTIN_ENGINES, PYTHON, EngineSpec, Tournament
from .tuned_options import TUNED_OPTIONS

_PLIES = whole_number(1, 200)
_RANDOM = {
    "type": "object",
    "properties": {"random": _PLIES.schema},
    "required": ["random"],
    "additionalProperties": False,
}


def _openings(value: Any) -> str | int:
    """The name of a book, or the plies of random openings."""
    if not isinstance(value, dict):
        return scalar(value)
    if [*value] != ["random"]:
        raise ValueError("name a book, as in openings: book.txt, or a number of plies, as in openings: {random: 8}")
    return int(_PLIES.read(value["random"]))


# The kinds that need more than the model's layer may import.
_KINDS = {
    "game": one_of(game_names()),
    "format": one_of(FORMATS),
    "openings": Kind(_openings, {"anyOf": [TEXT.schema, _RANDOM]}),
    "tune": TUNED_OPTIONS,
}


@cache
def keys_of(record: type) -> dict[str, Key]:
    """A record's keys, by the names that they have in a config."""
    keys = {}
    for field in fields(record):
        if declared := field.metadata.get(Key):
            name = declared.name or field.name.removesuffix("_ms").removesuffix("_bytes")
            keys[name] = declared._replace(field=field.name, kind=declared.kind or _KINDS[name])
    if record is EngineSpec:
        keys["builtin"] = Key(one_of(BUILTIN_ENGINES), "A bundled engine, in place of a command.", None, None)
    return keys


TOURNAMENT_KEYS, ENGINE_KEYS = keys_of(Tournament), keys_of(EngineSpec)


def engine_name(section: Any) -> str | None:
    """The name of an engine in an unchecked config: the one given, or else that of its script or its program."""
    if not isinstance(section, dict):
        return None
    try:
        given = {
            name: ENGINE_KEYS[name].kind.read(section[name]) for name in section.keys() & {"name", "builtin", "command"}
        }
    except ValueError:
        return None
    words = [Path(word) for word in given.get("command", ()) if word != PYTHON and not word.startswith("-")]
    program = next((word for word in words if word.suffix[1:].isalpha()), words[0]).stem if words else ""
    return given.get("name") or given.get("builtin") or as_a_name(program)


def json_schema() -> str:
    """The schema with which editors complete and check a config."""
    definitions: dict[str, Any] = {}

    def of_section(record: type) -> dict[str, Any]:
        keys = keys_of(record).items()
        return {
            "type": "object",
            "description": str(record.__doc__).partition("\n")[0],
            "properties": {name: {"description": key.description, **of_kind(key.kind)} for name, key in keys},
            "additionalProperties": False,
        }

    def of_kind(kind: Any) -> dict[str, Any]:
        if isinstance(kind, Kind):
            return kind.schema
        if isinstance(kind, list):
            return {"type": "array", "items": of_kind(kind[0])}
        if isinstance(kind, dict):
            return {"type": "object", "additionalProperties": of_kind(kind[str])}
        definitions[kind.__name__] = of_section(kind)
        return {"$ref": f"#/$defs/{kind.__name__}"}

    schema = {**of_section(Tournament), "required": ["engines"], "$defs": definitions}
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2) + "\n"
