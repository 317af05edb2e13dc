"""`--set KEY=VALUE`: changes to a config, made before it is checked, so that its own checks apply to them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..model.tournament import PYTHON, Limit
from ..support.errors import BadInput
from ..support.text import shorten, suggestion
from .document import Document, Place
from .sections import ENGINE_KEYS, TOURNAMENT_KEYS, engine_name, keys_of

REMOVE = "null"
# The names in these are an engine's own, and may hold dots.
_OPEN_SECTIONS = ("options", "env")


class Override(NamedTuple):
    """One change to a config. `origin` is what the user typed, and is blamed for any problem."""

    key: str
    text: str
    origin: str

    def refusal(self, cause: str) -> BadInput:
        return BadInput(f"{self.origin}: {cause}")


def read_override(setting: str | Override) -> Override:
    if isinstance(setting, Override):
        return setting
    origin = f"--set {shorten(setting, 80)}"
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not key or not equals:
        raise BadInput(f"{origin}: write KEY=VALUE, as in games=200 or limit.nodes=1000")
    return Override(key, text, origin)


def apply_overrides(document: Document, overrides: Sequence[str | Override]) -> None:
    typed = document.set_places
    for override in map(read_override, overrides):
        engines = document.data.get("engines")
        place = place_of(override, list(map(engine_name, engines)) if isinstance(engines, list) else [])
        section, text = _section_at(place[:-1], document.data, override), override.text
        if text == REMOVE and isinstance(section, dict):
            section.pop(place[-1], None)
            continue
        if place[-2:-1] == ("limit",) and place[:-1] not in typed and _is_another_kind(place[-1], section):
            for kind in [kind for kind in section if (*place[:-1], kind) not in typed]:
                del section[kind]
        typed.add(place)
        section[place[-1]] = document.override(override.origin, place, text, as_yaml=_is_structured(text))


def for_engines(overrides: Sequence[str | Override], names: Sequence[str], chosen: Sequence[str]) -> list[Override]:
    """The overrides for a config that has only the `chosen` of these engines. The other engines' are left out."""
    kept = []
    for override in map(read_override, overrides):
        match place_of(override, names):
            case ("engines", int(index), *keys):
                if names[index] in chosen:
                    place = "engines", chosen.index(names[index]), *keys
                    kept.append(override._replace(key=".".join(map(str, place))))
            case _:
                kept.append(override)
    return kept


def place_of(override: Override, engines: Sequence[str | None]) -> Place:
    """Where its key is in a config of these engines. An engine goes by its name, or by `engines.` and its index."""
    key, first = override.key, override.key.partition(".")[0]
    if key == "engines" or (first in TOURNAMENT_KEYS and first != "engines"):
        return tuple(key.split("."))
    rest = key.removeprefix("engines.")
    names = {name: index for index, name in enumerate(engines) if name}
    handles = names if rest == key else {str(index): index for index in range(len(engines))} | names
    if matching := [name for name in handles if f"{rest}.".startswith(f"{name}.")]:
        name = max(matching, key=len)
        return ("engines", handles[name], *_engine_keys(name, rest[len(name) + 1 :], override))
    if first in ENGINE_KEYS and names:
        raise override.refusal(f"say which engine's, as in {next(iter(names))}.{key}")
    if first[:1].isupper() and first.lower() not in TOURNAMENT_KEYS and rest == first and names:
        raise override.refusal(f"an engine's option is set as {next(iter(names))}.options.{key}")
    if rest != key or any(part in ENGINE_KEYS for part in key.split(".")[1:2]):
        wanted = rest.partition(".")[0]
        raise override.refusal(f"there is no engine {wanted!r}; {suggestion(wanted, names)}")
    return tuple(key.split("."))


def is_spelled_as_a_file(value: str) -> bool:
    """Whether an option's value has a folder or an ending, as `ckpt/e08` and `net.npz` do, unlike `3/4` and `0.5`."""
    return bool(re.search(r"[^\W\d].*/|/.*[^\W\d]|\.[^\W\d]\w*$", value))


def _is_structured(text: str) -> bool:
    """Whether a value is YAML. Any other is taken as typed, so that a colon or a # in it needs no quotes."""
    return text.startswith(("{", "[", '"', "'")) and not text.startswith(PYTHON)


def _is_another_kind(key: str | int, limit: dict[str, Any]) -> bool:
    """Whether this key replaces the limit, as nodes do a time, which would otherwise cut the search short."""
    return key in keys_of(Limit) and key not in limit and key != "increment"


def _engine_keys(name: str, key: str, override: Override) -> list[str]:
    section, dot, inner = key.partition(".")
    if not key:
        raise override.refusal(f"say which of its keys, as in {name}.options.Hash or {name}.limit.nodes")
    if section not in ENGINE_KEYS and section[:1].isupper():
        raise override.refusal(f"an engine's option is set as {name}.options.{key}")
    return [section, inner] if section in _OPEN_SECTIONS and dot else key.split(".")


def _section_at(place: Place, data: Any, override: Override) -> Any:
    for depth, key in enumerate(place):
        # A single word, as in `openings: hard`, gives way to the keys that are set in its place.
        if isinstance(key, str) and not isinstance(data.get(key), dict | list):
            data[key] = {}
        data = data[key]
        if isinstance(data, list) and place[: depth + 1] != ("engines",):
            raise override.refusal(f"{key} is a list, so set it whole, as in {key}=[a, b]")
    return data
