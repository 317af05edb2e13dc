"""Matches what a config asks of an engine with the options that the engine declares, which are keyed in lower case."""

from collections.abc import Mapping
from contextlib import suppress

from spline_protocol.messages import Option, SetOption
from spline_protocol.replies import format_value
from spline_rules import Game

from ..model.tournament import EngineSpec
from ..support.quantities import read_whole_number
from ..support.text import suggestion
from .launch import EngineRefused

ASSUMED_WHEN_UNDECLARED = {"Game": "spline", "Size": "4"}
USUAL_LARGEST_SEED = 2**31 - 1


def negotiate(spec: EngineSpec, declared: Mapping[str, Option], game: Game) -> list[SetOption]:
    settings = []
    refusal = f"engine {spec.name} cannot play {game.name} on size {game.size}"
    for name, value in (("Game", game.name), ("Size", str(game.size))):
        if option := declared.get(name.lower()):
            settings.append(_setting(option, value, refusal))
        elif value != ASSUMED_WHEN_UNDECLARED[name]:
            raise EngineRefused(f"{refusal}: it declares no {name} option")
    for name, value in spec.options.items():
        if not (option := declared.get(name.lower())):
            known = (option.name for option in declared.values())
            raise EngineRefused(f"engine {spec.name} has no option {name!r}; {suggestion(name, known)}")
        settings.append(_setting(option, value, f"engine {spec.name}"))
    return settings


def seed_range(spec: EngineSpec, declared: Mapping[str, Option]) -> tuple[str, int, int] | None:
    """The name, lowest value and number of values of the seed that the arena should set, if any."""
    option = declared.get("seed")
    if option is None or option.type != "spin" or "seed" in map(str.lower, spec.options):
        return None
    low = option.min or 0
    high = USUAL_LARGEST_SEED if option.max is None else option.max
    return option.name, low, max(high - low + 1, 1)


def _setting(option: Option, value: str, refusal: str) -> SetOption:
    if option.type == "check":
        value = {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(value.lower(), value)
    elif option.type == "spin":
        with suppress(ValueError):
            value = str(read_whole_number(value))
    try:
        return SetOption(option.name, format_value(option.read(value)))
    except ValueError as error:
        raise EngineRefused(f"{refusal}: {error}") from None
