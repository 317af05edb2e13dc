import sys
from contextlib import ExitStack
from pathlib import Path

import click

from .parameters import PATH, format_option


@click.command("ratings")
@click.argument("folders", metavar="RUN...", type=PATH, nargs=-1, required=True)
@format_option("table", "json", "csv", "markdown")
@click.option("--anchor", metavar="NAME", help="Fix this engine at 25 and measure the others from it.")
@click.option(
    "--sort",
    type=click.Choice(["mu", "conservative"], case_sensitive=False),
    default="mu",
    show_default=True,
    help="Rank by μ, or by μ - 3σ.",
)
@click.option(
    "--method",
    type=click.Choice(["converged", "sequential"], case_sensitive=False),
    default="converged",
    show_default=True,
    help="Fit all the games at once, or update game by game, which depends on their order.",
)
@click.option("--force", is_flag=True, help="Pool runs in which a name had different programs, options or limits.")
def command(
    folders: tuple[Path, ...], output_format: str, anchor: str | None, sort: str, method: str, force: bool
) -> None:
    """Print the rating table of one run, or of several pooled.

    Runs are pooled by engine name. A run that is still being played can be read.

    \b
    Examples:
      arena ratings results/my-run
      arena ratings results/monday results/tuesday --anchor random --format csv
    """
    from ..presentation import exports
    from ..presentation.overview import overview_of
    from ..ratings.pooling import pool
    from ..store import RunReader

    sequential, conservative = method == "sequential", sort == "conservative"
    with ExitStack() as stack:
        runs, warnings = pool([stack.enter_context(RunReader.open(folder)) for folder in folders], force)
        overview = overview_of(runs, sequential=sequential, anchor=anchor, conservative=conservative)
    for warning in warnings:
        from ..terminal.console import warn  # It loads rich, which JSON and CSV do not need.

        warn(warning)
    if output_format == "table":
        from ..terminal.overview import print_overview, print_search_stats

        print_overview(overview)
        if sys.stderr.isatty():
            print_search_stats(overview)
    else:
        export = {"json": exports.as_json, "csv": exports.as_csv, "markdown": exports.as_markdown}[output_format]
        click.echo(export(overview), nl=False)
