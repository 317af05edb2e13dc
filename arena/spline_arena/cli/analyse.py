import json

import click

from .parameters import Megabytes, Time, engine_board_options, format_option


@click.command()
@click.argument("moves", metavar="[MOVE]...", nargs=-1)
@click.option("--fen", metavar="FEN", help="Start from this board, not the empty one.")
@click.option("--engine", metavar="ENGINE", help="Also show what this engine would play, and why.")
@engine_board_options
@click.option(
    "--time",
    "time_ms",
    type=Time(),
    help="The most time to take in all.  [default: 10s; no limit up to 4x4 Spline, or on 5x5 with --value-only]",
)
@click.option(
    "--hash",
    "hash_mb",
    type=Megabytes(),
    help="The solver's table, as in 512MB or 2GB.  [default: to suit the time, up to 4GB and a quarter of the memory]",
)
@click.option("--value-only", is_flag=True, help="Find only who wins, and one winning move.")
@format_option("table", "json")
def command(
    moves: tuple[str, ...],
    fen: str | None,
    engine: str | None,
    game_name: str | None,
    size: int | None,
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
      arena analyse --fen 'wb..wb........../........./..../. w' --engine bot
      arena analyse --size 6 --time 5s 1c3 1d4
      arena analyse --size 5 --value-only
    """
    from ..api.readiness import make_ready
    from ..books.syntax import split_moves
    from ..client.client import EngineClient
    from ..client.searcher import Searcher
    from ..model.variation import read_variation
    from ..presentation.analysis import as_json
    from ..solving.analysis import analyse, estimate
    from ..solving.budget import default_time_ms
    from ..terminal.analysis import as_text
    from ..terminal.layout import print_blocks
    from ..terminal.watcher import Watcher

    ready = make_ready([] if engine is None else [engine], game_name, size, Watcher())
    game = ready.game
    line = read_variation(game, split_moves(" ".join(moves)), fen)
    time_ms = time_ms or default_time_ms(game, value_only)
    with Watcher() as watcher:
        opinion = None
        if engine is not None and not line.position.outcome:
            with Searcher(EngineClient(ready.spec, game, ready.timeouts), watcher) as searcher:
                opinion = estimate(searcher, line, ready.spec.limit)
        analysis = analyse(line, time_ms, value_only=value_only, hash_mb=hash_mb, opinion=opinion, listener=watcher)
    if output_format == "json":
        click.echo(json.dumps(as_json(analysis)))
    else:
        print_blocks(as_text(analysis, value_only, time_ms))
