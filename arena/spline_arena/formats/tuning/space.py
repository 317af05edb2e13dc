"""Converts between the values of options and the points that an optimiser works with."""

from collections.abc import Sequence
from math import floor, log10

from ...model.records import OptionValues
from ...model.tournament import TunedOption
from ...ratings.libraries import Floats, np
from .optimisers import LocalFit, Optimiser, RandomSource, Spsa

DIGITS_OF_A_RANGE = 4


class Space:
    """The options that can vary. One whose min is its max is `fixed`, and is only sent to the engine."""

    def __init__(self, listed: Sequence[TunedOption]) -> None:
        self.fixed = tuple((option.name, spell(option.start or 0)) for option in listed if option.min == option.max)
        self.options = options = [option for option in listed if option.min != option.max]
        self.names = [option.name for option in options]
        self.low, self.high, self.start = np.array([(o.min, o.max, o.start) for o in options], np.float64).T
        self._span = self.high - self.low
        self._whole = np.array([option.type == "int" for option in options])
        self._decimals = [max(DIGITS_OF_A_RANGE - floor(log10(span)), 0) for span in self._span]

    def optimiser(self, pairs: int) -> Optimiser:
        """SPSA where the config gives its steps, and otherwise the method that needs none."""
        start, grain = (self.start - self.low) / self._span, self._whole / self._span
        if self.options[0].c_end is None:
            return LocalFit(start, grain, pairs)
        c_end, r_end = np.array([(option.c_end, option.r_end) for option in self.options], np.float64).T
        return Spsa(start, grain, pairs, c_end / self._span, r_end)

    def values(self, point: Floats, dice: RandomSource | None = None) -> list[float]:
        """The options' values at a point.

        Whole numbers are rounded to the nearest or, with `dice`, at random, so that their mean is the point.
        """
        exact = self.low + point * self._span
        nudges = dice.random(len(exact)) if dice else np.full(len(exact), 0.5)
        return [
            floor(value + nudge) if whole else min(max(round(value, decimals), low), high)
            for value, nudge, whole, decimals, low, high in zip(
                exact.tolist(), nudges, self._whole, self._decimals, self.low.tolist(), self.high.tolist(), strict=True
            )
        ]

    def settings(self, values: Sequence[float] | Floats) -> OptionValues:
        return tuple(zip(self.names, map(spell, values), strict=True)) + self.fixed

    def read(self, settings: OptionValues) -> dict[str, float]:
        """The values in `settings` of the options that vary."""
        return {
            name: (int if whole else float)(text) for (name, text), whole in zip(settings, self._whole, strict=False)
        }

    def point(self, settings: OptionValues) -> Floats:
        point: Floats = (np.array([*self.read(settings).values()]) - self.low) / self._span
        return point


def spell(value: float) -> str:
    """A number with no exponent, which few engines read."""
    return str(np.format_float_positional(value + 0.0, trim="-"))
