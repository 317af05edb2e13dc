from pathlib import Path

import click

from ..model.file_names import FOLDER_CONFIG
from ..starters.languages import LANGUAGES
from .parameters import PATH, game_option, size_option


@click.command("new")
@click.argument("language_name", metavar="LANGUAGE", type=click.Choice(list(LANGUAGES), case_sensitive=False))
@click.argument("folder", metavar="DIR", type=PATH)
@game_option
@size_option
def command(language_name: str, folder: Path, game_name: str, size: int) -> None:
    """Write a starter engine, with a config that rates it.

    LANGUAGE is python, c, cpp, javascript, rust or java. No file is ever overwritten.

    \b
    Examples:
      arena new c bot && arena run bot/arena.yaml
      arena new cpp bot --game pylos
    """
    from spline_rules import get_game

    from ..model.tournament import BUILTIN_ENGINES
    from ..programs.git import is_in_a_repository
    from ..starters.project import IGNORE_FILE, ignored_patterns, knows_rules, write_starter
    from ..support.text import printable, shell_command
    from ..terminal.console import warn

    language, game = LANGUAGES[language_name], get_game(game_name, size)
    written = write_starter(language_name, folder, game)
    marked = "evaluate" if knows_rules(language_name, game) else "it plays at random; see THE SEARCH GOES HERE"
    # A bundled engine's name would mean that engine.
    engine = shell_command(f"./{folder}" if str(folder).lower() in BUILTIN_ENGINES else folder)
    start = "" if is_in_a_repository(folder) else f"git -C {engine} init && "
    lines = [
        f"Wrote a {language.title} engine for {game.title} in {folder}: {', '.join(written)}",
        f"  Rate it:       arena run {shell_command(folder / FOLDER_CONFIG)}",
        f"  Commit it:     {start}git -C {engine} add . && git -C {engine} commit -m first",
        f"  Improve it:    {marked} in {folder / language.source}",
        f"  Is it better?  arena match {engine} {engine}@HEAD --sprt",
    ]
    click.echo("\n".join(map(printable, lines)))
    if IGNORE_FILE not in written:
        warn(f"{folder / IGNORE_FILE} was kept; have it ignore {' '.join(ignored_patterns(language))}")
    if missing := language.missing_tools():
        warn(f"{' and '.join(missing)} not found on PATH; to run this engine, install {language.toolchain}")
