from pathlib import Path

import click

from .parameters import cluster_option, format_option, requirement_options, run_argument


@click.command("resume")
@run_argument
@click.option("--games", metavar="N", type=int, help="First lengthen each match to N games, on further openings.")
@click.option("--force", is_flag=True, help="Go on even if an engine's files have changed.")
@cluster_option
@format_option("table", "json")
@requirement_options
def command(
    folder: Path,
    games: int | None,
    force: bool,
    cluster: str | None,
    output_format: str,
    verdict: str | None,
    most_forfeits: int | None,
) -> None:
    """Play the games that a run is missing, or make it longer.

    \b
    Examples:
      arena resume results/my-run
      arena resume results/my-run --games 400
    """
    from ..api.jobs import play_the_rest
    from ..store import RunReader
    from .watching import Requirements, watching_a_run

    requirements = Requirements(verdict, most_forfeits)
    with RunReader.open(folder) as run:
        requirements.refuse_the_impossible(run.tournament, remedy="only an SPRT has")
    with watching_a_run(output_format, requirements) as listener:
        play_the_rest(folder, games, force, cluster, listener)
