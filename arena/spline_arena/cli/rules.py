import click

from .parameters import GAME_NAME


@click.command("rules")
@click.argument("game_name", metavar="[GAME]", type=GAME_NAME, required=False)
def command(game_name: str | None) -> None:
    """Print the rules of one game, or of all, as Markdown.

    \b
    Examples:
      arena rules
      arena rules pylos | less
    """
    from ..presentation.manual import page, rules_of

    click.echo(page("rules") if game_name is None else rules_of(game_name), nl=False)
