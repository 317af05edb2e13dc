import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..model.events import Listener
from ..model.tournament import Tournament
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, plural, printable
from .parameters import AT_LEAST_ONE, Time, engine_set_option, format_option, run_argument

if TYPE_CHECKING:
    from ..presentation.grades import GradeView
    from ..solving.judge import Judge


@click.command()
@run_argument
@click.option("--engine", metavar="NAME", help="Show only this engine, with all of its mistakes and blunders.")
@click.option(
    "--time",
    "time_ms",
    type=Time(),
    help="The solver's time for each position.  [default: no limit in Spire and up to 4x4 Spline, else 100ms]",
)
@click.option(
    "--judge",
    metavar="ENGINE",
    help="The engine that estimates what is not proved.  [default: alphabeta, or mcts for a plug-in's game]",
)
@click.option(
    "--nodes",
    metavar="N",
    type=AT_LEAST_ONE,
    help="The judge's nodes for each position.  [default: 30,000, or 200 for a plug-in's game, or a --judge's limit]",
)
@format_option("table", "json", "book")
@engine_set_option
def command(
    folder: Path,
    engine: str | None,
    time_ms: int | None,
    judge: str | None,
    nodes: int | None,
    output_format: str,
    overrides: tuple[str, ...],
) -> None:
    """Find the moves that lost a run's games.

    A mistake is a move that the solver proves to throw a win away. Where it has no proof, an engine called the
    judge estimates, and a move that lowers its side's chances by 20 percentage points is a blunder. The format `book`
    gives the positions before both, as openings to practise on.

    \b
    Examples:
      arena grade results/my-run
      arena grade results/my-run --judge my-best-bot --nodes 100000
      arena grade results/my-run --engine mine --format book > practice.txt
    """
    from ..presentation.grades import GradeView
    from ..solving.grading import update_grades
    from ..store import RunReader
    from ..terminal.grades import as_text
    from ..terminal.layout import print_blocks
    from ..terminal.printer import Printer

    with RunReader.open(folder) as run:
        if engine is not None:
            run.require_engine(engine)
        with Printer() as printer:
            start_judge = (
                _chosen_judge(run.tournament, judge, nodes, overrides, printer) if judge or nodes or overrides else None
            )
            view = GradeView(run, update_grades(run, time_ms, start_judge, printer), engine)
        _refresh_report(run.folder)
        if output_format == "json":
            click.echo(json.dumps(view.as_json()))
        elif output_format == "book":
            _print_book(view)
        else:
            print_blocks(as_text(view))


def _chosen_judge(
    tournament: Tournament, typed: str | None, nodes: int | None, overrides: tuple[str, ...], listener: Listener
) -> "Callable[[], Judge]":
    from ..api.readiness import make_ready
    from ..solving.judge import Judge

    ready = make_ready([] if typed is None else [typed], tournament.game, tournament.size, listener, overrides)
    if nodes and ready.given_limit:
        raise BadInput("--nodes and --set each give the judge's limit; leave one out")
    return lambda: Judge(ready.game, ready.spec if typed else None, nodes, ready.timeouts, listener)


def _print_book(view: "GradeView") -> None:
    from ..books.book_file import format_book
    from ..terminal.console import warn

    proved, estimated = view.failed_positions()
    who, where = printable(view.only or "an engine"), printable(view.run.tournament.name)
    if not (proved or estimated):
        warn("no mistake or blunder was found, so the book is empty")
    if proved or not estimated:
        heading = f"{plural(len(proved), 'position')} in which {who} threw a win away, in {where}."
        click.echo(format_book(proved, heading), nl=False)
    if estimated:
        heading = f"{plural(len(estimated), 'position')} in which {who} made a blunder, in {where}."
        caution = f"Blunders are estimated by {printable(listing(view.judges))}, and not proved."
        click.echo(format_book(estimated, f"{heading}\n{caution}"), nl=False)


def _refresh_report(folder: Path) -> None:
    """From a new reader: of a run that is playing, the earlier one is a snapshot without the new grades."""
    from ..model.file_names import REPORT
    from ..report.page import write_report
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
        note(f"The grades are now marked in {page}")
