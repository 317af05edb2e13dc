"""Matches what a config asks of an engine with the options that the engine declares."""

from collections.abc import Mapping
from contextlib import suppress

from spline_protocol.messages import Option, SetOption
from spline_protocol.replies import format_value
from spline_rules import Game

from ..model.tournament import EngineSpec
from ..process.launch import EngineRefused, with_home
from ..support.quantities import read_megabytes, read_whole_number
from ..support.text import suggestion

ASSUMED_WHEN_UNDECLARED = {"Game": "spline", "Size": "4"}
USUAL_LARGEST_SEED = 2**31 - 1


class EngineSettings:
    """What an engine has been told to set. Options are keyed in lower case. Raises EngineRefused."""

    def __init__(self, spec: EngineSpec, declared: Mapping[str, Option], game: Game) -> None:
        self._engine = spec.name
        self._declared = declared
        self._of_config = self._for_game(game) | self._checked(spec.options)
        self.in_force = dict(self._of_config)
        self._seeds = _seed_range(declared.get("seed"))

    def change(self, options: Mapping[str, str]) -> list[SetOption]:
        """The commands that leave the engine with these options over its config's, and the rest at their defaults."""
        wanted = self._of_config | self._checked(options)
        dropped = (self._declared[key] for key in self.in_force if key not in wanted)
        commands = [
            SetOption(option.name, format_value(option.default)) for option in dropped if option.type != "button"
        ]
        commands += [setting for key, setting in wanted.items() if self.in_force.get(key) != setting]
        self.in_force = wanted
        return commands

    @property
    def wants_legal_moves(self) -> bool:
        """Whether its option SearchMoves is on, by which it asks for the legal moves with each `go`."""
        if (option := self._declared.get("searchmoves")) is None or option.type != "check":
            return False
        setting = self.in_force.get("searchmoves")
        return bool(option.default) if setting is None else setting.value == "true"

    def seeding(self, seed: int) -> bytes:
        """The line that sets its seed. There is none if it takes no seed, or if the user has chosen one."""
        if self._seeds is None or "seed" in self.in_force:
            return b""
        command, low, count = self._seeds
        return b"%s%d\n" % (command, low + seed % count)

    def _for_game(self, game: Game) -> dict[str, SetOption]:
        settings = {}
        refusal = f"it cannot play {game.name} on size {game.size}: "
        for name, value in (("Game", game.name), ("Size", str(game.size))):
            if option := self._declared.get(name.lower()):
                settings[name.lower()] = _setting(option, value, self._engine, refusal)
            elif value != ASSUMED_WHEN_UNDECLARED[name]:
                raise EngineRefused(f"{refusal}it declares no {name} option", self._engine)
        return settings

    def _checked(self, options: Mapping[str, str]) -> dict[str, SetOption]:
        settings = {}
        for name, value in options.items():
            if not (option := self._declared.get(name.lower())):
                known = (option.name for option in self._declared.values())
                raise EngineRefused(f"it has no option {name!r}; {suggestion(name, known)}", self._engine)
            if "\n" in value or "\r" in value:
                raise EngineRefused(f"the value of {option.name} must be on one line", self._engine)
            setting = _setting(option, value, self._engine)
            if option.type != "button":
                settings[name.lower()] = setting
            elif setting.value == "true":
                settings[name.lower()] = SetOption(option.name)
        return settings


def _seed_range(option: Option | None) -> tuple[bytes, int, int] | None:
    """The start of the command, the lowest value and the number of values."""
    if option is None or option.type != "spin":
        return None
    low = int(option.min or 0)
    high = USUAL_LARGEST_SEED if option.max is None else int(option.max)
    return f"setoption name {option.name} value ".encode(), low, max(high - low + 1, 1)


def _setting(option: Option, value: str, engine: str, refusal: str = "") -> SetOption:
    if option.type == "string":
        return SetOption(option.name, with_home(value))
    if option.type in ("check", "button"):
        value = {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(value.lower(), value)
    elif option.type == "spin":
        with suppress(ValueError):
            # By the protocol's custom, Hash counts in megabytes.
            value = str((read_megabytes if option.name.lower() == "hash" else read_whole_number)(value))
    try:
        return SetOption(option.name, format_value(option.read(value)))
    except ValueError as error:
        raise EngineRefused(f"{refusal}{error}", engine) from None
