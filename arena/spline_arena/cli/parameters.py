"""The arguments and options that several commands share, so that they are spelled and explained alike."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from spline_rules.catalogue import BUNDLED
from spline_rules.geometry import SIZES

from ..model.keys import squash, whole_number
from ..model.tournament import Tournament

if TYPE_CHECKING:
    from ..config.overrides import Override

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class WholeNumber(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A whole number within bounds, read as a config's is."""

    name = "n"

    def __init__(self, least: int, most: int = sys.maxsize) -> None:
        self._kind = whole_number(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return int(self._kind.read(str(value)))
        except ValueError as error:
            self.fail(str(error), param, ctx)


class GameName(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A game's name, spelled as freely as in a config. An unknown one is left for the command to refuse."""

    name = "name"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return next((name for name in BUNDLED if squash(name) == squash(value)), str(value).lower())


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


AT_LEAST_ONE = WholeNumber(1)
run_argument = click.argument("folder", metavar="RUN", type=PATH)
league_argument = click.argument("folder", metavar="DIR", type=PATH)
_SIZE: dict[str, Any] = {
    "type": WholeNumber(min(SIZES), max(SIZES)),
    "help": f"Holes along a side of the board, {min(SIZES)} to {max(SIZES)}.",
}
_GAME: dict[str, Any] = {"type": GameName(), "help": f"{', '.join(BUNDLED)}, or a plug-in's."}
size_option = click.option("--size", default=Tournament.size, show_default=True, **_SIZE)
game_option = click.option("--game", "game_name", default=Tournament.game, show_default=True, **_GAME)


def engine_board_options(command: Decorated) -> Decorated:
    """`--game` and `--size` where an ENGINE's folder may give them. Each is None if it was not typed."""
    game: dict[str, Any] = _GAME | {"help": f"{_GAME['help']}  [default: the engine folder's, or {Tournament.game}]"}
    size: dict[str, Any] = _SIZE | {"help": f"{_SIZE['help']}  [default: the engine folder's, or {Tournament.size}]"}
    return click.option("--game", "game_name", **game)(click.option("--size", **size)(command))


def limit_options(command: Decorated) -> Decorated:
    time_help = "Time for each move, as in 50ms or 2s.  [default: the engine folder's limit, or 100ms]"
    time = click.option("--time", "movetime_ms", type=Time(), help=time_help)
    nodes = click.option("--nodes", metavar="N", type=AT_LEAST_ONE, help="Positions to search for each move.")
    depth = click.option("--depth", metavar="N", type=AT_LEAST_ONE, help="Plies to search ahead for each move.")
    return time(nodes(depth(command)))


def flags_as_overrides(
    movetime_ms: int | None, nodes: int | None, depth: int | None, **keys: object
) -> list["Override"]:
    """The overrides for the `limit_options`, and for the flags named after config keys, that were typed."""
    from ..config.overrides import Override

    limit = {"movetime": movetime_ms, "nodes": nodes, "depth": depth}
    given = ", ".join(f"{key}: {value}" for key, value in limit.items() if value)
    flags = [Override("limit", f"{{{given}}}", "the limit")] if given else []
    return flags + [Override(key, str(value), f"--{key} {value}") for key, value in keys.items() if value is not None]


def note_as_overrides(note: str | None) -> list["Override"]:
    from ..config.overrides import Override

    return [Override("note", json.dumps(note, ensure_ascii=False), "--note")] if note else []


def requirement_options(command: Decorated) -> Decorated:
    verdict = click.option(
        "--require",
        "verdict",
        metavar="H1|H0",
        type=click.Choice(["H1", "H0"], case_sensitive=False),
        help="Exit with 3 unless this is the SPRT's verdict. H1 is that the first engine is stronger.",
    )
    forfeits = click.option(
        "--max-forfeits",
        "most_forfeits",
        metavar="N",
        type=WholeNumber(0),
        help="Exit with 3 if more games than this were forfeited.",
    )
    return verdict(forfeits(command))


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
    help="Change a setting, as in games=200, limit.nodes=1000 or bot.options.Hash=64. May be repeated.",
)
engine_set_option = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a setting of an ENGINE, as in bot.options.Hash=64. May be repeated.",
)
out_option = click.option(
    "--out", type=PATH, metavar="RUN", help="Folder for the run.  [default: a new one under results/]"
)
note_option = click.option("--note", metavar="TEXT", help="What the run is for. arena list shows it.")
log_option = click.option(
    "--log", is_flag=True, help="Keep a timestamped transcript of each game in the run's logs/ folder."
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler, such as tcp://HOST:8786."
)
