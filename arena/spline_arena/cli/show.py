from pathlib import Path

import click

from ..model.records import describe_fault
from ..support.text import printable
from .parameters import run_argument


@click.command("show")
@run_argument
@click.argument("game_id", metavar="ID", type=int)
@click.option("--brief", is_flag=True, help="Show on one screen where the game turned.")
@click.option("--reproduce", is_flag=True, help="Run the engine that forfeited again, on the same terms.")
def command(folder: Path, game_id: int, brief: bool, reproduce: bool) -> None:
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
        game = run.require_game(game_id)
        if not reproduce:
            (print_brief if brief else print_replay)(run, game)
            return
        from ..running import reproduction

        outcome = reproduction.reproduce(run, game)
    if isinstance(outcome, str):
        click.echo(printable(f"It did not happen again: {outcome}."))
    else:
        click.echo(printable(f"It happened again: {describe_fault(outcome, with_command=False)}", keep="\n"))
        raise SystemExit(1)
