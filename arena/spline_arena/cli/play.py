import click

from .parameters import Time, game_option, size_option

STRONGEST = "alphabeta"


@click.command("play")
@click.option(
    "--as",
    "side",
    type=click.Choice(["white", "black"], case_sensitive=False),
    default="white",
    show_default=True,
    help="Your colour. White moves first.",
)
@game_option
@size_option
@click.option("--time", "movetime_ms", type=Time(), default="1s", show_default=True, help="The engine's time a move.")
@click.argument("words", metavar="[ENGINE | -- COMMAND...]", nargs=-1)
def command(side: str, game_name: str, size: int, movetime_ms: int, words: tuple[str, ...]) -> None:
    """Play against an engine in the terminal.

    ENGINE is random, greedy, mcts, alphabeta (the default) or perfect.

    \b
    Examples:
      arena play greedy
      arena play --as black --size 5 -- ./bot
    """
    from contextlib import ExitStack, suppress
    from functools import cache

    from spline_rules import Side, get_game

    from ..engines.client import EngineClient
    from ..engines.notation import read_engine
    from ..human.sitting import Sitting
    from ..human.thinker import Thinker
    from ..terminal.console import warn
    from ..terminal.play import Prompt

    # Importing it gives `input` line editing and a history.
    with suppress(ImportError):
        import readline  # noqa: F401

    game = get_game(game_name, size)
    with ExitStack() as engines:

        def start(*words: str) -> Thinker:
            client = engines.enter_context(EngineClient(read_engine(words), game))
            for warning in client.warnings:
                warn(f"{client.spec.name}: {warning}")
            return Thinker(client, movetime_ms)

        opponent = start(*words or [STRONGEST])
        sitting = Sitting(game, Side(side), lambda: opponent, cache(lambda: start(STRONGEST)))
        Prompt(sitting, opponent.name).run()
