from pathlib import Path
from typing import Any

import click

from .parameters import PATH, cluster_option, format_option, requirement_options


@click.command("resume")
@click.argument("folders", metavar="RUN...", type=PATH, nargs=-1, required=True)
@click.option("--games", metavar="N", type=int, help="First lengthen each match to N games, on further openings.")
@click.option("--force", is_flag=True, help="Go on even if an engine's files have changed.")
@cluster_option
@format_option("table", "json")
@requirement_options
def command(folders: tuple[Path, ...], games: int | None, force: bool, **flags: Any) -> None:
    """Play the games that a run is missing, or make it longer.

    Several runs are played in turn, and one that fails does not stop the rest.

    \b
    Examples:
      arena resume results/my-run
      arena resume results/my-run --games 400
      arena resume results/bot-*
    """
    from ..api.jobs import play_the_rest
    from ..store import RunReader
    from ..support.errors import ArenaError, BadInput
    from ..terminal.league import LeagueCommentary
    from .playing import PlayOptions, commenting, play_in_turn, show

    options = PlayOptions(**flags)
    for folder in folders:
        try:
            with RunReader.open(folder) as run:
                options.refuse_the_impossible(run.tournament, remedy="only an SPRT has")
        except ArenaError as error:
            if isinstance(error, BadInput):  # A damaged run fails in its turn, but a slip shows at once.
                raise
    if len(folders) > 1:
        play_in_turn(folders, options, games=games, force=force)
        return
    with commenting(LeagueCommentary(), options.output_format) as listener:
        overview = play_the_rest(folders[0], games, force, options.cluster, listener)
    show(overview, options.output_format)
    if options.output_format != "json":
        listener.print_closing_words()
    options.enforce(overview)
