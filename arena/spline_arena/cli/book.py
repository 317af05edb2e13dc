from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from spline_rules import Game, get_game

from ..support.errors import ArenaError, BadInput
from ..support.text import plural
from .parameters import PATH, game_option, size_option


@click.command()
@game_option
@size_option
@click.option("--count", type=click.IntRange(1, 10**6), default=100, show_default=True, help="Openings to find.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same book.")
@click.option("--output", metavar="FILE", type=PATH, help="A new file for the book.  [default: standard output]")
def command(game_name: str, size: int, count: int, seed: int, output: Path | None) -> None:
    """Mine a book of hard openings.

    Up to 5x5 Spline, these are won positions in which a searcher throws the win away. Beyond the solver's reach,
    they are positions from which a stronger search beats a weaker one with either colour. Ctrl-C keeps the openings
    found so far.

    \b
    Examples:
      arena book --count 50 --seed 7 --output my-book.txt
      arena book --game spline-plus --count 20
    """
    from ..books.book_file import format_book
    from ..books.mining import Miner
    from ..books.recipes import recipe_for
    from ..terminal.watcher import Watcher

    game = get_game(game_name, size)
    openings = []
    with _new_file(output) as file:
        try:
            with Watcher() as watcher, Miner(game, recipe_for(game), seed, watcher) as miner:
                for opening in miner.openings(count):
                    openings.append(opening)
        finally:
            if openings:
                click.echo(format_book(openings, _heading(game, len(openings), seed)), file, nl=False)
    if len(openings) < count:
        raise ArenaError(f"found only {plural(len(openings), 'hard opening')} of the {count:,} asked for")


def _heading(game: Game, count: int, seed: int) -> str:
    return (
        f"arena book --game {game.name} --size {game.size} --count {count} --seed {seed}\n"
        "Engines whose search has changed since will mine other openings from this seed."
    )


@contextmanager
def _new_file(path: Path | None) -> Iterator[TextIO | None]:
    """Made before the mining, so that a bad path costs no time, and removed if nothing goes into it."""
    if path is None:
        yield None
        return
    try:
        file = path.open("x", encoding="utf-8")
    except FileExistsError:
        raise BadInput(f"{path} already exists; remove it, or choose another --output") from None
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    try:
        with file:
            yield file
    finally:
        if path.stat().st_size == 0:
            path.unlink()
