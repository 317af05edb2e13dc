from pathlib import Path
from typing import Any

import click

from .parameters import PATH, new_run_options, requirement_options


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
def command(config: Path, engines: tuple[str, ...], **flags: Any) -> None:
    """Play a tournament and print its table.

    CONFIG is looked for as given, then in ./configs/, then among the bundled ones.

    \b
    Examples:
      arena run round-robin.yaml
      arena run round-robin.yaml --engine bot
      arena run bot/arena.yaml --set games=200 --out results/my-run
    """
    from ..api.jobs import read_config
    from ..terminal.printer import Printer
    from .playing import play_one, read_flags

    options, overrides = read_flags(**flags)
    plan = read_config(config, overrides, Printer(), engines)
    options.refuse_the_impossible(plan.tournament, remedy="add --set format=sprt")
    play_one(plan, options, keeps_table=True)
