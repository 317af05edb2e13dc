import json

import click

from spline_rules import get_game

from .parameters import Time, format_option, game_option, size_option


@click.command()
@click.argument("moves", metavar="[MOVE]...", nargs=-1)
@game_option
@size_option
@click.option(
    "--time",
    "time_ms",
    type=Time(),
    help="The most time to take in all.  [default: 10s; no limit up to 4x4 Spline, or on 5x5 with --value-only]",
)
@click.option(
    "--hash",
    "hash_mb",
    metavar="MB",
    type=click.IntRange(min=1),
    help="Size of the solver's table.  [default: to suit the time, up to 4096 and a quarter of the memory]",
)
@click.option("--value-only", is_flag=True, help="Find only who wins, and one winning move.")
@format_option("table", "json")
def command(
    moves: tuple[str, ...],
    game_name: str,
    size: int,
    time_ms: int | None,
    hash_mb: int | None,
    value_only: bool,
    output_format: str,
) -> None:
    """Solve a position: which moves win, and when.

    The position is the one after the MOVEs. If it cannot be solved in the time, a search's estimate is shown.

    \b
    Examples:
      arena analyse 1b2 1c3 1a1
      arena analyse --size 6 --time 5s 1c3 1d4
      arena analyse --size 5 --value-only
    """
    from ..books.book_file import split_moves
    from ..model.variation import read_variation
    from ..presentation.analysis import as_json
    from ..solving.analysis import Analyst
    from ..solving.budget import choose_hash_mb, default_time_ms
    from ..solving.engines import SolverClient
    from ..terminal.analysis import as_text
    from ..terminal.layout import print_blocks
    from ..terminal.watcher import Watcher

    game = get_game(game_name, size)
    line = read_variation(game, split_moves(" ".join(moves)))
    time_ms = time_ms or default_time_ms(game, value_only)
    with Watcher() as watcher, SolverClient(game, choose_hash_mb(game, time_ms, hash_mb), watcher) as solver:
        analysis = Analyst(solver, line, time_ms, watcher).analyse(value_only)
    if output_format == "json":
        click.echo(json.dumps(as_json(analysis)))
    else:
        print_blocks(as_text(analysis, value_only, time_ms))
