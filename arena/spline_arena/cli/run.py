from pathlib import Path

import click

from .parameters import PATH, flags_as_overrides, new_run_options, requirement_options


@click.command("run")
@click.argument("config", type=PATH)
@click.option(
    "--engine",
    "engines",
    metavar="ENGINE",
    multiple=True,
    help="Add this to the config's engines, named as in arena match. May be repeated.",
)
@new_run_options
@requirement_options
def command(
    config: Path,
    engines: tuple[str, ...],
    overrides: tuple[str, ...],
    note: str | None,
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
      arena run round-robin.yaml --engine bot
      arena run bot/arena.yaml --set games=200 --out results/my-run
    """
    from ..api.jobs import play_tournament, read_config
    from ..terminal.commentary import Commentary
    from .playing import Requirements, show, watching

    requirements = Requirements(verdict, most_forfeits)
    with watching(Commentary(), output_format) as listener:
        plan = read_config(config, [*flags_as_overrides(note=note), *overrides], listener, engines)
        requirements.refuse_the_impossible(plan.tournament, remedy="add --set format=sprt")
        overview = play_tournament(plan, out, log, cluster, listener)
    show(overview, output_format)
    requirements.enforce(overview)
