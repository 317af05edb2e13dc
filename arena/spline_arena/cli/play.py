import click

from .parameters import Time, engine_board_options, engine_set_option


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
@click.option("--time", "movetime_ms", type=Time(), default="1s", show_default=True, help="The engine's time a move.")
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
    from ..human import HumanGame, Opponent
    from ..model.tournament import Limit
    from ..terminal.play import Prompt
    from ..terminal.printer import Printer

    # Importing it gives `input` line editing and a history.
    with suppress(ImportError):
        import readline  # noqa: F401

    with Printer() as printer:
        ready = make_ready([words] if words else [], game_name, size, printer, overrides)
        game = ready.game

        def seat(client: EngineClient, limit: Limit | None = None) -> Opponent:
            return Opponent(printer.enter_context(Searcher(client, printer)), limit or Limit(movetime_ms=movetime_ms))

        if words:
            client = EngineClient(ready.spec, game, ready.timeouts, printer.showing_stderr(ready.spec.name))
        else:
            client = start_strongest(game)
        adviser = cache(lambda: seat(start_strongest(game)))
        played = HumanGame(game, Side(side), seat(client, ready.given_limit), lambda variation: adviser()(variation))
        Prompt(played, client.spec.name).run()
