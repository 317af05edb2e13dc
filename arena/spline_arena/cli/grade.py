import json
from functools import partial
from pathlib import Path

import click

from ..model.file_names import REPORT
from ..support.errors import ArenaError, BadInput
from .parameters import AT_LEAST_ONE, TIME, engine_set_option, format_option, run_argument


@click.command()
@run_argument
@click.option("--engine", metavar="NAME", help="Show only this engine, with all of its mistakes and blunders.")
@click.option(
    "--time",
    "time_ms",
    type=TIME,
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
    from ..api.readiness import make_ready
    from ..presentation.grades import GradeView
    from ..report.page import renew_report
    from ..solving.grading import update_grades
    from ..solving.judge import Judge
    from ..store import RunReader
    from ..terminal.console import note, warn
    from ..terminal.grades import as_book, as_text
    from ..terminal.layout import print_blocks
    from ..terminal.printer import Printer

    with RunReader.open(folder) as run:
        if engine is not None:
            run.require_engine(engine)
        with Printer() as printer:
            ready = make_ready([judge] if judge else [], run.tournament.game, run.tournament.size, printer, overrides)
            if nodes and ready.given_limit:
                raise BadInput("--nodes and --set each give the judge's limit; leave one out")
            start_judge = partial(Judge, ready.game, ready.spec if judge else None, nodes, ready.timeouts, printer)
            grades = update_grades(run, time_ms, start_judge if judge or nodes else None, printer)
        if (page := run.folder / REPORT).exists():
            try:
                with RunReader.open(folder) as graded:  # If the run is playing, the first reader lacks the new grades.
                    renew_report(graded)
                note(f"The grades are now marked in {page}")
            except (OSError, ArenaError) as error:
                warn(f"the report was not refreshed: {error}")
        view = GradeView(run, grades, engine)
        if output_format == "json":
            click.echo(json.dumps(view.as_json()))
        elif output_format == "book":
            click.echo(as_book(view), nl=False)
        else:
            print_blocks(as_text(view))
