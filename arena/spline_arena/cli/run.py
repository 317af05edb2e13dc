from pathlib import Path

import click

from .parameters import PATH, cluster_option, format_option, log_option, out_option, requirement_options, set_option


@click.command("run")
@click.argument("config", type=PATH)
@set_option
@out_option
@log_option
@cluster_option
@format_option("table", "json")
@requirement_options
def command(
    config: Path,
    overrides: tuple[str, ...],
    out: Path | None,
    log: bool,
    cluster: str | None,
    output_format: str,
    verdict: str | None,
    most_forfeits: int | None,
) -> None:
    """Play a tournament and print its table.

    CONFIG is looked for as given, then in ./configs/, then among the bundled ones.

    \b
    Examples:
      arena run round-robin.yaml
      arena run bot/arena.yaml --set games=200 --out results/my-run
    """
    from ..api.jobs import play_tournament, read_config
    from .watching import Requirements, watching_a_run

    requirements = Requirements(verdict, most_forfeits)
    with watching_a_run(output_format, requirements, may_be_a_league=False) as listener:
        tournament, openings = read_config(config, overrides, listener)
        requirements.refuse_the_impossible(tournament, remedy="add --set format=sprt")
        play_tournament(tournament, openings, out, log, cluster, listener)
