from pathlib import Path

import click

from .parameters import cluster_option, run_argument


@click.command("resume")
@run_argument
@click.option("--games", metavar="N", type=int, help="First lengthen each match to N games, on further openings.")
@click.option("--force", is_flag=True, help="Go on even if an engine's files have changed.")
@cluster_option
def command(folder: Path, games: int | None, force: bool, cluster: str | None) -> None:
    """Play the games that a run is missing, or make it longer.

    \b
    Examples:
      arena resume results/first
      arena resume results/first --games 400
    """
    from ..api.jobs import play_the_rest
    from .watching import watching_a_run

    with watching_a_run() as listener:
        play_the_rest(folder, games, force, cluster, listener)
