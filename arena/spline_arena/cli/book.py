from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import click
from click.core import ParameterSource

from spline_rules import get_game
from spline_rules.catalogue import BUNDLED

from ..model.records import Opening
from ..support.errors import ArenaError, BadInput
from ..support.text import plural, printable, shell_command
from .parameters import PATH, TIME, game_option, size_option, whole_number

USUAL_COUNT = 100


@click.command()
@click.argument("folder", metavar="[RUN]", type=PATH, required=False)
@game_option
@size_option
@click.option(
    "--count",
    metavar="N",
    type=whole_number(1, 10**6),
    help=f"Openings to find.  [default: {USUAL_COUNT}, or all of a RUN's]",
)
@click.option("--seed", metavar="N", type=int, default=1, show_default=True, help="The same seed gives the same book.")
@click.option("--time", "time_ms", type=TIME, help="With a RUN, the solver's time for each position, as in grade.")
@click.option("--output", metavar="FILE", type=PATH, help="A new file for the book.  [default: standard output]")
def command(
    folder: Path | None,
    game_name: str,
    size: int,
    count: int | None,
    seed: int,
    time_ms: int | None,
    output: Path | None,
) -> None:
    """Mine a book of hard openings.

    From a RUN, each is the last position in which the loser of a game still had a win or, where there is no proof, made
    its largest blunder. With no RUN, the bundled engines look for positions in which a stronger search does better
    than a weaker one. Ctrl-C keeps the openings found so far.

    \b
    Examples:
      arena book --count 50 --seed 7 --output my-book.txt
      arena book results/my-run --output lost-wins.txt
    """
    from ..books.book_file import format_book
    from ..books.lost_games import mine_run
    from ..books.mining import mine, recipe_for
    from ..store import RunReader
    from ..terminal.console import note
    from ..terminal.printer import Printer

    _refuse_idle_options(("game_name", "size", "seed") if folder else ("time_ms",), "with" if folder else "without")
    openings: dict[Opening, str | None] = {}
    with _new_file(output) as file, ExitStack() as stack:
        printer = stack.enter_context(Printer())
        if folder:
            found = mine_run(stack.enter_context(RunReader.open(folder)), time_ms, printer)
            source, setting = shell_command(folder), f" --time {time_ms}ms" if time_ms else ""
            remark = "Each line below is the last position in which the loser of a game still had a win."
        else:
            game, count = get_game(game_name, size), count or USUAL_COUNT
            if game.name not in BUNDLED:
                raise BadInput(f"only a bundled game can be mined; for {game.name}, play a run and use arena book RUN")
            mined = stack.enter_context(closing(mine(game, recipe_for(game), count, seed, printer)))
            found = ((opening, None) for opening in mined)
            source, setting = f"--game {game.name} --size {game.size}", f" --seed {seed}"
            remark = "Engines whose search has changed since will mine other openings from this seed."
        try:
            openings.update(islice(stack.enter_context(closing(found)), count if folder else None))
        finally:
            stack.close()
            heading = f"arena book {source} --count {len(openings)}{setting}\n"
            for judge in sorted(set(openings.values()), key=bool):
                lines = [opening for opening, its_judge in openings.items() if its_judge == judge]
                click.echo(format_book(lines, heading + (_by_estimate(judge) if judge else remark)), file, nl=False)
                heading = ""
            if output and openings:
                note(f"Wrote {plural(len(openings), 'opening')} to {output}")
    if count and len(openings) < count:
        raise ArenaError(f"found only {plural(len(openings), 'hard opening')} of the {count:,} asked for")
    if not openings:
        raise ArenaError(
            f"in no game of {folder} was a lost win or a blunder of the loser's found, so there is no book"
        )


def _by_estimate(judge: str) -> str:
    return (
        "Each line below is the position before the largest blunder of a game's loser.\n"
        f"Blunders are estimated by {printable(judge)}, and not proved."
    )


def _refuse_idle_options(names: tuple[str, ...], when: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            raise BadInput(f"{option.opts[0]} has no effect {when} a RUN; leave it out")


@contextmanager
def _new_file(path: Path | None) -> Iterator[TextIO | None]:
    """The output file. It is made first, so that a bad path costs no time, and removed if nothing goes into it."""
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
