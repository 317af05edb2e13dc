from pathlib import Path

import click

from .parameters import PATH, run_argument


@click.command("report")
@run_argument
@click.option("--output", metavar="FILE", type=PATH, help="Where to write the page.  [default: RUN/report.html]")
def command(folder: Path, output: Path | None) -> None:
    """Write a run as one offline HTML page.

    The page has the ratings, the statistics and a replay of the games. It can be written while the run goes on.

    \b
    Example:
      arena report results/my-league --output league.html
    """
    from ..report import write_report
    from ..store import Run
    from ..text import printable

    with Run.open(folder) as run:
        path = output or run.folder / "report.html"
        write_report(run, path)
    click.echo(printable(str(path)))
