"""The pydantic models that check a config's sections, and its JSON Schema. Both are made from the declared keys."""

import json
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    create_model,
    field_validator,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from spline_rules import game_names, get_game

from ..formats import FORMATS
from ..model.keys import LINE, TEXT, Key, Kind, as_a_name, key, one_of, scalar, whole_number
from ..model.tournament import BUILTIN_ENGINES, PYTHON, EngineSpec, Limit, Tournament
from .tuned_options import TUNED_OPTIONS

MOST_RANDOM_PLIES = 200


@dataclass(frozen=True)
class RandomOpenings:
    """Openings of random moves."""

    random: int | None = key(whole_number(1, MOST_RANDOM_PLIES), None, "The plies of each opening.")

    def validate(self) -> None:
        if not self.random:
            raise ValueError("give the number of plies, as in {random: 8}")


def _read_openings(value: Any) -> str | RandomOpenings:
    """This is not left to a union, which would report a mistake once for each form."""
    return _as_record(model_of(RandomOpenings).model_validate(value)) if isinstance(value, dict) else scalar(value)


_RANDOM_OPENINGS_SCHEMA = {
    "type": "object",
    "properties": {"random": whole_number(1, MOST_RANDOM_PLIES).schema},
    "required": ["random"],
    "additionalProperties": False,
}
# The kinds that need more than the model's layer may import.
_KINDS = {
    "game": one_of(game_names()),
    "format": one_of(FORMATS),
    "openings": Kind(_read_openings, {"anyOf": [TEXT.schema, _RANDOM_OPENINGS_SCHEMA]}),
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


def sound_values(section: Any, keys: dict[str, Key], *names: str) -> dict[str, Any] | None:
    """The values of these keys in an unchecked section, or None if one is wrong. Other errors do not matter."""
    with suppress(ValueError):
        if isinstance(section, dict):
            return {name: keys[name].kind.read(section[name]) for name in names if name in section}
    return None


def engine_name(section: Any) -> str | None:
    """The name of an engine in an unchecked config: the one given, or else that of its script or its program."""
    if (given := sound_values(section, ENGINE_KEYS, "name", "builtin", "command")) is None:
        return None
    words = [Path(word) for word in given.get("command", ()) if word != PYTHON and not word.startswith("-")]
    program = next((word for word in words if word.suffix[1:].isalpha()), words[0]).stem if words else ""
    return given.get("name") or given.get("builtin") or as_a_name(program)


class Section(BaseModel):
    """A checked mapping of a config, with the keys of one `record`."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    record: ClassVar[type]

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_sections(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = keys_of(cls.record).items()
        empty = {name for name, key in keys if not isinstance(key.kind, Kind) and key.kind not in (Limit, [EngineSpec])}
        return {name: value for name, value in data.items() if value is not None or name not in empty}

    def given(self) -> dict[str, Any]:
        """The values that the config has, by the names of the record's fields."""
        keys = keys_of(self.record)
        return {keys[name].field or name: getattr(self, name) for name in self.model_fields_set}


class _EngineSection(Section):
    @field_validator("options", check_fields=False)
    @classmethod
    def _leave_the_game_alone(cls, options: dict[str, str]) -> dict[str, str]:
        for name in options:
            if name.lower() in ("game", "size"):
                raise ValueError(f"the arena sets {name} itself; write {name.lower()}: at the top of the config")
        return options

    @field_validator("env", check_fields=False)
    @classmethod
    def _variable_names(cls, env: dict[str, str]) -> dict[str, str]:
        if any("=" in name or not name for name in env):
            raise ValueError("write each variable as NAME: value")
        return env

    @field_validator("base", "sees", check_fields=False)
    @classmethod
    def _only_if_trusted(cls, value: str, info: ValidationInfo) -> str:
        if not (info.context and info.context["trusted"]):
            raise ValueError("an engine's own config cannot set this; remove it")
        return value

    @model_validator(mode="after")
    def _one_program(self) -> Self:
        if len(self.model_fields_set & {"builtin", "command"}) != 1:
            raise ValueError(f"give either command, or builtin with one of {', '.join(BUILTIN_ENGINES)}")
        return self


class _TournamentSection(Section):
    @field_validator("size", check_fields=False)
    @classmethod
    def _suits_the_game(cls, size: int, info: ValidationInfo) -> int:
        return get_game(info.data.get("game") or Tournament.game, size).size

    @field_validator(*(name for name, key in TOURNAMENT_KEYS.items() if key.only_with_format), check_fields=False)
    @classmethod
    def _suits_the_format(cls, value: Any, info: ValidationInfo) -> Any:
        key = TOURNAMENT_KEYS[str(info.field_name)]
        if "format" in info.data and not key.applies_to(info.data["format"] or Tournament.format):
            raise ValueError(f"it only applies with format: {key.only_with_format}")
        return value


@cache
def model_of(record: type) -> type[Section]:
    definitions: dict[str, Any] = {
        name: (_annotation(key.kind), Field(... if name == "engines" else None, description=key.description))
        for name, key in keys_of(record).items()
    }
    base = {Tournament: _TournamentSection, EngineSpec: _EngineSection}.get(record, Section)
    model = create_model(record.__name__, __base__=base, __doc__=str(record.__doc__).partition("\n")[0], **definitions)
    model.record = record
    return model


def _annotation(kind: Any) -> Any:
    if isinstance(kind, Kind):
        return Annotated[Any, PlainValidator(kind.read), WithJsonSchema(kind.schema)]
    if isinstance(kind, list):
        return Annotated[list[_annotation(kind[0])], AfterValidator(tuple)]  # type: ignore[misc]
    if isinstance(kind, dict):
        return dict[_annotation(LINE), _annotation(kind[str])]  # type: ignore[misc]
    # The loader makes an EngineSpec, which takes some of its values from the tournament.
    return model_of(kind) if kind is EngineSpec else Annotated[model_of(kind), AfterValidator(_as_record)]


def _as_record(section: Section) -> Any:
    record = section.record(**section.given())
    if hasattr(record, "validate"):
        record.validate()
    return record


class _SchemaGenerator(GenerateJsonSchema):
    def default_schema(self, schema: Any) -> dict[str, Any]:
        # The models' defaults are all None, which is not how a user would write them.
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> str:
    """The schema with which editors complete and check a config."""
    schema = model_of(Tournament).model_json_schema(schema_generator=_SchemaGenerator)
    return json.dumps({"$schema": _SchemaGenerator.schema_dialect, **schema}, indent=2) + "\n"
