import json
from pathlib import Path

import click

from ..support.errors import BadInput
from .parameters import (
    AT_LEAST_ONE,
    PATH,
    engine_board_options,
    engine_set_option,
    flags_as_overrides,
    format_option,
    limit_options,
)

USUAL_COUNT = 100


@click.command("suite")
@click.argument("engine", metavar="ENGINE")
@click.argument("baseline", metavar="[BASELINE]", required=False)
@click.option("--book", "path", metavar="FILE", type=PATH, help="The positions.  [default: the bundled hard book]")
@click.option(
    "--count", metavar="N", type=AT_LEAST_ONE, help=f"Use only the first N.  [default: {USUAL_COUNT}, or all of --book]"
)
@engine_board_options
@limit_options
@format_option("table", "json")
@engine_set_option
def command(
    engine: str,
    baseline: str | None,
    path: Path | None,
    count: int | None,
    game_name: str | None,
    size: int | None,
    output_format: str,
    overrides: tuple[str, ...],
    **limit: int | None,
) -> None:
    """Count the won positions in which an engine keeps the win.

    The solver grades its move in each, and where there is no proof a search looks for a blunder. With a BASELINE
    engine, it lists the positions that only ENGINE fails. This is a regression check, not a rating. With --nodes it
    repeats exactly.

    \b
    Examples:
      arena suite mcts --nodes 2000
      arena suite bot bot@HEAD --book practice.txt
    """
    from ..api.readiness import make_ready
    from ..books.book_file import Book
    from ..solving.suite import run_suite
    from ..support.bundled import hard_book
    from ..terminal.layout import print_blocks
    from ..terminal.printer import Printer
    from ..terminal.suite_result import as_json, as_text

    flags = [f"{flag.key}={flag.text}" for flag in flags_as_overrides(**limit)]
    typed = [word for word in (engine, baseline) if word is not None]
    ready = make_ready(typed, game_name, size, Printer(), [*flags, *overrides])
    game, specs = ready.game, ready.specs
    if not (source := path or hard_book(game)):
        advice = "give one with --book; arena grade RUN --format book makes one from a run's lost games"
        raise BadInput(f"no book is bundled for {game.name} on size {game.size}; {advice}")
    openings = Book(source, game)[: count or (None if path else USUAL_COUNT)]
    with Printer() as printer:
        result = run_suite(game, openings, specs, ready.timeouts, printer)
    if not (result.positions or result.estimated):
        raise BadInput(f"in no position of {source} has the side to move a win, so it tests nothing")
    if output_format == "json":
        click.echo(json.dumps(as_json(result)))
    else:
        print_blocks(as_text(result))
