import os
from pathlib import Path

import click

from ..support.errors import BadInput
from ..support.text import printable
from .parameters import PATH, run_argument


@click.command("report")
@run_argument
@click.option("--output", metavar="FILE", type=PATH, help="Where to write the page.  [default: RUN/report.html]")
@click.option("--public", is_flag=True, help="Leave out every path, command, environment variable and stderr.")
def command(folder: Path, output: Path | None, public: bool) -> None:
    """Write a run as one offline HTML page.

    The page has the ratings, the statistics and a replay of the games. It can be written while the run goes on.

    \b
    Example:
      arena report results/my-run --public --output standings.html
    """
    from ..model.file_names import DATABASE, REPORT
    from ..report.page import write_report
    from ..store import RunReader

    with RunReader.open(folder) as run:
        path = output or run.folder / REPORT
        target = Path(os.path.realpath(path))
        if target.is_file() and target.suffix != ".html" and target.with_name(DATABASE).exists():
            raise BadInput(f"{path} is part of a run and would be lost; give --output a name that ends in .html")
        write_report(run, path, public=public)
    if path.is_file():
        click.echo(printable(str(path)))
