import click

from .parameters import TIME, engine_board_options, engine_set_option


@click.command("play")
@click.option(
    "--as",
    "side",
    type=click.Choice(["white", "black"], case_sensitive=False),
    default="white",
    show_default=True,
    help="Your colour. White moves first.",
)
@engine_board_options
@click.option("--time", "movetime_ms", type=TIME, default="1s", show_default=True, help="The engine's time a move.")
@click.argument("words", metavar="[ENGINE | -- COMMAND...]", nargs=-1)
@engine_set_option
def command(
    side: str,
    game_name: str | None,
    size: int | None,
    movetime_ms: int,
    words: tuple[str, ...],
    overrides: tuple[str, ...],
) -> None:
    """Play against an engine in the terminal.

    An ENGINE is named as in arena match. The default is alphabeta. What it prints to stderr is shown.

    \b
    Examples:
      arena play greedy
      arena play --as black --size 5 bot
    """
    from contextlib import suppress
    from functools import cache

    from spline_rules import Side

    from ..api.readiness import make_ready
    from ..client.bundled import start_strongest
    from ..client.client import EngineClient
    from ..client.searcher import Searcher
    from ..model.tournament import Limit
    from ..terminal.play import HumanGame
    from ..terminal.printer import Printer

    # Importing it gives `input` line editing and a history.
    with suppress(ImportError):
        import readline  # noqa: F401

    with Printer() as printer:
        ready = make_ready([words] if words else [], game_name, size, printer, overrides)
        game, limit = ready.game, Limit(movetime_ms=movetime_ms)
        if words:
            client = EngineClient(ready.spec, game, ready.timeouts, printer.showing_stderr(ready.spec.name))
        else:
            client = start_strongest(game)
        opponent = printer.enter_context(Searcher(client, printer))
        adviser = cache(lambda: printer.enter_context(Searcher(start_strongest(game), printer)))
        HumanGame(Side(side), opponent, ready.given_limit or limit, lambda played: adviser().think(played, limit)).run()
