from pathlib import Path

import click

from .parameters import cluster_option, run_argument


@click.command("resume")
@run_argument
@click.option("--force", is_flag=True, help="Go on even if an engine's files have changed.")
@cluster_option
def command(folder: Path, force: bool, cluster: str | None) -> None:
    """Play the games that a run is missing.

    \b
    Example:
      arena resume results/first
    """
    from ..running.setup import resume_run

    resume_run(folder, force, cluster)
