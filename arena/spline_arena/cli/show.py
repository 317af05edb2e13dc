from pathlib import Path

import click

from .parameters import run_argument


@click.command("show")
@run_argument
@click.argument("game_id", metavar="ID", type=int)
@click.option("--brief", is_flag=True, help="Show on one screen where the game turned.")
def command(folder: Path, game_id: int, brief: bool) -> None:
    """Replay one game, and explain it if it was forfeited.

    `arena games RUN` lists the ids. After `arena grade RUN`, mistakes and blunders are marked.

    \b
    Examples:
      arena show results/my-run 17
      arena show results/my-run 17 --brief
    """
    from ..store import RunReader
    from ..terminal.replay import print_brief, print_replay

    with RunReader.open(folder) as run:
        (print_brief if brief else print_replay)(run, run.require_game(game_id))
