from pathlib import Path

import click

from .parameters import run_argument


@click.command("show")
@run_argument
@click.argument("game_id", metavar="ID", type=int)
def command(folder: Path, game_id: int) -> None:
    """Replay one game, and explain it if it was forfeited.

    `arena games RUN` lists the ids.

    \b
    Example:
      arena show results/my-run 17
    """
    from ..store import RunReader
    from ..support.errors import BadInput
    from ..support.text import plural
    from ..terminal.replay import print_replay

    with RunReader.open(folder) as run:
        game = run.game(game_id)
        if game is None:
            raise BadInput(f"{folder} has no game {game_id}; arena games lists its {plural(run.count(), 'game')}")
        run.require_sound(game)
        print_replay(run, game)
