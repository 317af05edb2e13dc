import sys
from pathlib import Path

import click

from .parameters import format_option, run_argument


@click.command("games")
@run_argument
@format_option("table", "jsonl", "pgn")
def command(folder: Path, output_format: str) -> None:
    """List or export the games of a run.

    \b
    Examples:
      arena games results/my-run
      arena games results/my-run --format pgn > games.pgn
    """
    from ..presentation import game_list
    from ..store import RunReader

    lines = {"table": game_list.as_table, "jsonl": game_list.as_jsonl, "pgn": game_list.as_pgn}[output_format]
    with RunReader.open(folder) as run:
        sys.stdout.writelines(lines(run))
