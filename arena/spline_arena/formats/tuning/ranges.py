"""Completes what a config says of the options to tune with what the engine declares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from spline_protocol.messages import Option

from ...model.tournament import EngineSpec, TunedOption
from ...support.errors import BadInput
from ...support.quantities import read_number
from ...support.text import listing, suggestion

MOST_OPTIONS = 200
SET_BY_THE_ARENA = ("game", "size", "seed")
NOT_ABOUT_PLAY = (*SET_BY_THE_ARENA, "hash", "threads", "multipv", "move overhead")


def settle_ranges(
    wanted: Sequence[TunedOption], declared: Mapping[str, Option], spec: EngineSpec
) -> tuple[TunedOption, ...]:
    """Complete the `wanted` options, or else all the numbers that are about play. Raises BadInput with each problem."""
    wanted = wanted or [
        TunedOption(o.name) for key, o in declared.items() if o.type == "spin" and key not in NOT_ABOUT_PLAY
    ]
    if not 0 < len(wanted) <= MOST_OPTIONS:
        raise BadInput(
            f"tune: a tuning takes 1 to {MOST_OPTIONS} options that are numbers, and there are {len(wanted)}"
        )
    configured = {name.lower(): value for name, value in spec.options.items()}
    settled, problems = [], []
    for option in wanted:
        try:
            settled.append(_settle(option, _declaration(option.name, declared), configured.get(option.name.lower())))
        except ValueError as error:
            problems.append(f"tune: {option.name}: {error}")
    if problems:
        raise BadInput("\n".join(problems))
    if all(option.min == option.max for option in settled):
        raise BadInput(f"tune: there is nothing to tune, as the min of {listing([o.name for o in settled])} is its max")
    return tuple(settled)


def _declaration(name: str, declared: Mapping[str, Option]) -> Option:
    if name.lower() in SET_BY_THE_ARENA:
        raise ValueError("the arena sets this option itself")
    if (option := declared.get(name.lower())) is None:
        tunable = (option.name for key, option in declared.items() if key not in SET_BY_THE_ARENA)
        raise ValueError(f"the engine has no such option; {suggestion(name, tunable)}")
    if option.type not in ("spin", "string"):
        raise ValueError(f"it is a {option.type}, and only numbers can be tuned; compare its values with arena match")
    return option


def _settle(option: TunedOption, declared: Option, configured: str | None) -> TunedOption:
    low = declared.min if option.min is None else option.min
    high = declared.max if option.max is None else option.max
    if low is None or high is None:
        raise ValueError(f"the engine declares no range for it; write tune: {{{option.name}: {{min: 0, max: 10}}}}")
    for end in (low, high):
        if (declared.min is not None and end < declared.min) or (declared.max is not None and end > declared.max):
            raise ValueError(f"{end:g} is outside the engine's own range, from {declared.min} to {declared.max}")
    if low > high:
        raise ValueError(f"its min, {low:g}, must not be above its max, {high:g}")
    start = float(read_number(configured or str(declared.default))) if option.start is None else option.start
    if not low <= start <= high:
        raise ValueError(f"it starts at {start:g}, outside its range of {low:g} to {high:g}; give it a start in it")
    whole = option.type == "int" or (declared.type == "spin" and not declared.is_decimal)
    if whole and (option.type == "float" or any(number % 1 for number in (low, high, start))):
        raise ValueError("it takes whole numbers only")
    return replace(option, name=declared.name, type="int" if whole else "float", min=low, max=high, start=start)
