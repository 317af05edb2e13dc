from pathlib import Path

import click

from .parameters import PATH, cluster_option, set_option


@click.command("run")
@click.argument("config", type=PATH)
@set_option
@click.option("--out", type=PATH, metavar="DIR", help="Folder for the run.  [default: a new one under results/]")
@click.option("--log", is_flag=True, help="Keep a timestamped transcript of each game in the run's logs/ folder.")
@cluster_option
def command(config: Path, overrides: tuple[str, ...], out: Path | None, log: bool, cluster: str | None) -> None:
    """Play a tournament and print its table.

    CONFIG is looked for as given, then in ./configs/, then among the bundled ones.

    \b
    Examples:
      arena run round-robin.yaml
      arena run bot/arena.yaml --out results/first --log
    """
    from ..api.jobs import play_config
    from .watching import watching_a_run

    with watching_a_run() as listener:
        play_config(config, out, log, cluster, listener, overrides)
