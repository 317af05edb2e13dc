import json
from pathlib import Path

import click

from ..support.errors import BadInput
from .parameters import MEGABYTES, TIME, engine_board_options, engine_set_option, format_option


@click.command()
@click.argument("moves", metavar="[MOVE]...", nargs=-1)
@click.option("--from", "place", metavar="RUN:ID:PLY", help="Start from a run's game, just before this ply is played.")
@click.option("--fen", metavar="FEN", help="Start from this board, not the empty one.")
@click.option(
    "--engine", metavar="ENGINE", help="Show what this engine would play, and why. It replaces the usual estimate."
)
@engine_board_options
@click.option(
    "--time",
    "time_ms",
    type=TIME,
    help="The most time to take in all.  [default: 10s; in Spire and up to 4x4 Spline, enough to solve every move]",
)
@click.option(
    "--hash",
    "hash_mb",
    type=MEGABYTES,
    help="The solver's table, as in 512MB or 2GB.  [default: to suit the time, up to 4GB and a quarter of the memory]",
)
@click.option("--value-only", is_flag=True, help="Find only who wins, and one winning move.")
@format_option("table", "json")
@engine_set_option
def command(
    moves: tuple[str, ...],
    place: str | None,
    fen: str | None,
    engine: str | None,
    game_name: str | None,
    size: int | None,
    time_ms: int | None,
    hash_mb: int | None,
    value_only: bool,
    output_format: str,
    overrides: tuple[str, ...],
) -> None:
    """Solve a position: which moves win, and when.

    The position is the one after the MOVEs. If it cannot be solved in the time, a search's estimate is shown.

    \b
    Examples:
      arena analyse 1b2 1c3 1a1
      arena analyse --fen 'wb..wb........../........./..../. w' --engine bot
      arena analyse --from results/my-run:17:9
      arena analyse --size 6 --time 5s 1c3 1d4
      arena analyse --size 5 --value-only
    """
    from ..api.readiness import make_ready
    from ..books.book_file import split_moves
    from ..client.client import EngineClient
    from ..client.searcher import Searcher
    from ..model.variation import read_variation
    from ..solving.analysis import analyse, estimate
    from ..solving.budget import default_time_ms
    from ..terminal.analysis import as_json, as_text
    from ..terminal.layout import print_blocks
    from ..terminal.printer import Printer

    if place is not None:
        if fen is not None:
            raise BadInput("--from and --fen each give the position to start from; leave one out")
        game_name, size, earlier = _take_up(place, game_name, size)
        moves = (*earlier, *moves)
    ready = make_ready([] if engine is None else [engine], game_name, size, Printer(), overrides)
    game = ready.game
    variation = read_variation(game, split_moves(" ".join(moves)), fen)
    time_ms = time_ms or default_time_ms(game, value_only)
    with Printer() as printer:
        opinion = None
        if engine is not None and not variation.position.outcome:
            client = EngineClient(ready.spec, game, ready.timeouts, printer.showing_stderr(ready.spec.name))
            with Searcher(client, printer) as searcher:
                opinion = estimate(searcher, variation, ready.spec.limit)
        found = analyse(variation, time_ms, value_only=value_only, hash_mb=hash_mb, opinion=opinion, listener=printer)
    if output_format == "json":
        click.echo(json.dumps(as_json(found)))
    else:
        print_blocks(as_text(found, value_only, time_ms))


def _take_up(place: str, game_name: str | None, size: int | None) -> tuple[str, int, list[str]]:
    """The game, the size and the moves that lead to RUN:ID:PLY."""
    from ..store import RunReader
    from ..terminal.console import note

    folder, *numbers = place.rsplit(":", 2)
    if len(numbers) != 2 or not all(number.isdecimal() and len(number) < 19 for number in numbers):
        raise BadInput(f"--from {place}: write the run, the game's id and the ply, as in results/my-run:17:9")
    game_id, ply = map(int, numbers)
    with RunReader.open(Path(folder)) as run:
        tournament, game = run.tournament, run.require_game(game_id)
    if (game_name or tournament.game, size or tournament.size) != (tournament.game, tournament.size):
        raise BadInput(f"{folder} is a run of {tournament.board}; leave out --game and --size")
    if not 1 <= ply <= len(game.moves) + 1:
        raise BadInput(f"game {game_id} has plies 1 to {len(game.moves)}, so there is no ply {ply}")
    if ply <= len(game.moves):
        note(f"In game {game_id}, {game.mover(ply)} played {game.moves[ply - 1]} here.")
    return tournament.game, tournament.size, game.moves[: ply - 1]
