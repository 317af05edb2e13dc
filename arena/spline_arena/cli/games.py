import sys
from pathlib import Path

import click

from .parameters import format_option, run_argument


@click.command("games")
@run_argument
@format_option("table", "jsonl", "pgn", "positions")
def command(folder: Path, output_format: str) -> None:
    """List or export the games of a run.

    The format `positions` is training data: CSV, with a row for each position in which an engine moved.

    \b
    Examples:
      arena games results/my-run
      arena games results/my-run --format pgn > games.pgn
      arena games results/my-run --format positions > positions.csv
    """
    from ..presentation import game_list, pgn
    from ..store import RunReader
    from ..terminal.game_list import as_table

    forms = {"table": as_table, "jsonl": game_list.as_jsonl, "pgn": pgn.as_pgn, "positions": game_list.as_positions}
    with RunReader.open(folder) as run:
        sys.stdout.writelines(forms[output_format](run))
