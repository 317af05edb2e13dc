import json
from pathlib import Path

import click

from ..support.errors import ArenaError, BadInput
from ..support.text import plural, printable, suggestion
from .parameters import Time, format_option, run_argument


@click.command()
@run_argument
@click.option("--engine", metavar="NAME", help="Show only this engine, with all of its mistakes.")
@click.option(
    "--time",
    "time_ms",
    type=Time(),
    help="The solver's time for each position.  [default: no limit up to 4x4 Spline, else 100ms]",
)
@format_option("table", "json", "book")
def command(folder: Path, engine: str | None, time_ms: int | None, output_format: str) -> None:
    """Judge every move of a run against perfect play.

    The format `book` gives the positions in which a win was thrown away, as openings to practise on.

    \b
    Examples:
      arena grade results/my-run
      arena grade results/my-run --engine mine --format book > practice.txt
    """
    from ..books.book_file import format_book
    from ..presentation.grades import GradeView
    from ..solving.grading import update_grades
    from ..store import RunReader
    from ..terminal.console import warn
    from ..terminal.grades import as_text
    from ..terminal.layout import print_blocks
    from ..terminal.watcher import Watcher

    with RunReader.open(folder) as run:
        names = run.tournament.names
        if engine is not None and engine not in names:
            raise BadInput(f"this run has no engine {engine!r}; {suggestion(engine, names)}")
        with Watcher() as watcher:
            view = GradeView(run, update_grades(run, time_ms, watcher), engine)
        _refresh_report(run.folder)
        if output_format == "json":
            click.echo(json.dumps(view.as_json()))
        elif output_format == "book":
            openings = view.failed_positions()
            if not openings:
                warn("no mistake was found, so the book is empty")
            whose = printable(f"{engine or 'an engine'} threw a win away, in {run.tournament.name}")
            click.echo(format_book(openings, f"{plural(len(openings), 'position')} in which {whose}."), nl=False)
        else:
            print_blocks(as_text(view))


def _refresh_report(folder: Path) -> None:
    """From a new reader: of a run that is playing, the earlier one is a snapshot without the new grades."""
    from ..model.file_names import REPORT
    from ..report import write_report
    from ..store import RunReader
    from ..terminal.console import note, warn

    page = folder / REPORT
    if not page.exists():
        return
    try:
        with RunReader.open(folder) as run:
            write_report(run, page)
    except (OSError, ArenaError) as error:
        warn(f"the report was not refreshed: {error}")
    else:
        note(f"The mistakes are now marked in {page}")
