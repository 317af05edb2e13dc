import click


@click.command("protocol")
def command() -> None:
    """Print all that an engine must and may say, as Markdown.

    \b
    Example:
      arena protocol | less
    """
    from ..presentation.manual import page

    click.echo(page("protocol"), nl=False)
