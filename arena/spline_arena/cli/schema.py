import click


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of a config, for editors.

    \b
    Example:
      arena schema > schema.json
    """
    from ..config.sections import json_schema

    click.echo(json_schema(), nl=False)
