"""The arguments and options that several commands share, so that they are spelled and explained alike."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from spline_rules.catalogue import BUNDLED

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class Time(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A time with a unit, read as milliseconds."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from ..support.quantities import read_milliseconds

        try:
            milliseconds = read_milliseconds(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)
        if milliseconds <= 0:
            self.fail("it must be more than zero", param, ctx)
        return milliseconds


class Megabytes(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A size with a unit, or a bare number of megabytes."""

    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        from ..support.quantities import read_megabytes

        try:
            return read_megabytes(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


run_argument = click.argument("folder", metavar="RUN", type=PATH)
size_option = click.option("--size", type=click.IntRange(3, 6), default=4, show_default=True, help="Side of the base.")
game_option = click.option(
    "--game",
    "game_name",
    metavar="NAME",
    default="spline",
    show_default=True,
    help=f"{', '.join(BUNDLED)}, or a plug-in's.",
)


def format_option(*formats: str) -> Callable[[Decorated], Decorated]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "output_format", type=choice, default=formats[0], show_default=True, help="Form of the output."
    )


set_option = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    help="Override a key of the config, as in games=200, limit.nodes=1000 or bot.options.Hash=64. May be repeated.",
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler, such as tcp://HOST:8786."
)
