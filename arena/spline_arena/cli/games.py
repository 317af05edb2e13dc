import csv
import json
import sys
from pathlib import Path

import click

from ..support.errors import BadInput
from .parameters import format_option, run_argument


@click.command("games")
@run_argument
@click.option("--engine", metavar="NAME", default="", help="Only this engine's games, or this entrant's.")
@click.option("--opponent", metavar="NAME", default="", help="Only games against this engine.")
@click.option(
    "--result",
    type=click.Choice(["won", "lost", "draw", "white", "black", "forfeit"], case_sensitive=False),
    help="Only games that --engine won or lost, that were drawn, that a colour won, or that were forfeited.",
)
@format_option("table", "jsonl", "pgn", "positions")
def command(folder: Path, engine: str, opponent: str, result: str | None, output_format: str) -> None:
    """List or export the games of a run.

    The format `positions` is training data: CSV, with a row for each position in which an engine moved.

    \b
    Examples:
      arena games results/my-run --engine bot --result lost
      arena games results/my-run --format pgn > games.pgn
      arena games results/my-run --format positions > positions.csv
    """
    from ..contest.roster import entry_of
    from ..presentation.game_list import game_as_json, position_rows
    from ..presentation.pgn import as_pgn
    from ..store import RunReader
    from ..store.selections import GameFilter, matching_games
    from ..terminal.game_list import as_table

    if result in ("won", "lost") and not engine:
        raise BadInput(f"--result {result} needs --engine, to say who {result}")
    with RunReader.open(folder) as run:
        engine, opponent = (name and entry_of(run, name) for name in (engine, opponent))
        for name in filter(None, (engine, opponent)):
            run.require_engine(name)
        wanted = GameFilter(engine, opponent, result or "")
        games = matching_games(run, wanted, with_voided=output_format in ("table", "jsonl"))
        if output_format == "positions":
            csv.writer(sys.stdout, lineterminator="\n").writerows(position_rows(run, games))
        elif output_format == "jsonl":
            sys.stdout.writelines(f"{json.dumps(game_as_json(game))}\n" for game in games)
        else:
            sys.stdout.writelines((as_pgn if output_format == "pgn" else as_table)(run, games))
