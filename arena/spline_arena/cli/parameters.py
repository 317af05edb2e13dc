"""The arguments and options that several commands share, so that they are spelled and explained alike."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from spline_rules.catalogue import BUNDLED
from spline_rules.geometry import SIZES

from ..model import keys
from ..model.tournament import Tournament
from ..support.quantities import read_megabytes, read_milliseconds

if TYPE_CHECKING:
    from ..config.overrides import Override

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class Parsed(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A value that `read` takes from its text, or refuses with a ValueError that says why."""

    def __init__(self, name: str, read: Callable[[str], Any]) -> None:
        self.name, self._read = name, read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._read(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


def whole_number(least: int, most: int = sys.maxsize) -> Parsed:
    return Parsed("n", keys.whole_number(least, most).read)


def _read_game_name(text: str) -> str:
    """A game's name, spelled as freely as in a config. An unknown one is left for the command to refuse."""
    return next((name for name in BUNDLED if keys.squash(name) == keys.squash(text)), text.lower())


def _read_time(text: str) -> int:
    if (milliseconds := read_milliseconds(text)) <= 0:
        raise ValueError("it must be more than zero")
    return milliseconds


GAME_NAME = Parsed("name", _read_game_name)
TIME = Parsed("time", _read_time)
MEGABYTES = Parsed("size", read_megabytes)
AT_LEAST_ONE = whole_number(1)
run_argument = click.argument("folder", metavar="RUN", type=PATH)
league_argument = click.argument("folder", metavar="DIR", type=PATH)
_SIZE: dict[str, Any] = {
    "type": whole_number(min(SIZES), max(SIZES)),
    "help": f"Holes along a side of the board, {min(SIZES)} to {max(SIZES)}.",
}
_GAME: dict[str, Any] = {"type": GAME_NAME, "help": f"{', '.join(BUNDLED)}, or a plug-in's."}
size_option = click.option("--size", default=Tournament.size, show_default=True, **_SIZE)
game_option = click.option("--game", "game_name", default=Tournament.game, show_default=True, **_GAME)


def engine_board_options(command: Decorated) -> Decorated:
    """`--game` and `--size` where an ENGINE's folder may give them. Each is None if it was not typed."""
    game: dict[str, Any] = _GAME | {"help": f"{_GAME['help']}  [default: the engine folder's, or {Tournament.game}]"}
    size: dict[str, Any] = _SIZE | {"help": f"{_SIZE['help']}  [default: the engine folder's, or {Tournament.size}]"}
    return click.option("--game", "game_name", **game)(click.option("--size", **size)(command))


def limit_options(command: Decorated) -> Decorated:
    time_help = "Time for each move, as in 50ms or 2s.  [default: the engine folder's limit, or 100ms]"
    time = click.option("--time", "movetime_ms", type=TIME, help=time_help)
    nodes = click.option("--nodes", metavar="N", type=AT_LEAST_ONE, help="Positions to search for each move.")
    depth = click.option("--depth", metavar="N", type=AT_LEAST_ONE, help="Plies to search ahead for each move.")
    return time(nodes(depth(command)))


def flags_as_overrides(
    movetime_ms: int | None = None, nodes: int | None = None, depth: int | None = None, **named: object
) -> list["Override"]:
    """The overrides for the `limit_options`, and for the flags named after config keys, that were typed."""
    from ..config.overrides import Override

    limit = {"movetime": movetime_ms, "nodes": nodes, "depth": depth}
    given = ", ".join(f"{key}: {value}" for key, value in limit.items() if value)
    flags = [Override("limit", f"{{{given}}}", "the limit")] if given else []
    for name, value in named.items():
        if value is not None:
            key = "game" if name == "game_name" else name
            flags.append(Override(key, json.dumps(str(value), ensure_ascii=False), f"--{key} {value}"))
    return flags


def new_run_options(command: Decorated) -> Decorated:
    note = click.option("--note", metavar="TEXT", help="What the run is for. arena list shows it.")
    log_help = "Keep a timestamped transcript of each game in the run's logs/ folder."
    log = click.option("--log", is_flag=True, help=log_help)
    return set_option(note(out_option(log(cluster_option(format_option("table", "json")(command))))))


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
        type=whole_number(0),
        help="Exit with 3 if more games than this were forfeited.",
    )
    return verdict(forfeits(command))


def format_option(*formats: str) -> Callable[[Decorated], Decorated]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "output_format", type=choice, default=formats[0], show_default=True, help="Form of the output."
    )


_set = partial(click.option, "--set", "overrides", metavar="KEY=VALUE", multiple=True)
set_option = _set(help="Change a setting, as in games=200, limit.nodes=1000 or bot.options.Hash=64. May be repeated.")
engine_set_option = _set(help="Change a setting of an ENGINE, as in bot.options.Hash=64. May be repeated.")
out_option = click.option(
    "--out", type=PATH, metavar="RUN", help="Folder for the run.  [default: a new one under results/]"
)
port_option = click.option(
    "--port", metavar="N", type=whole_number(0, 65535), default=8044, show_default=True, help="0 takes any free one."
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler, such as tcp://HOST:8786."
)
