import json
from pathlib import Path

import click

from ..model.file_names import RESULTS_FOLDER
from .parameters import PATH, format_option


@click.command("list")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@format_option("table", "json")
def command(folder: Path | None, output_format: str) -> None:
    """List the runs in results/, with what each found.

    The newest comes first. A commit is marked -dirty if the engine had uncommitted changes.

    \b
    Examples:
      arena list
      arena list old-results --format json
    """
    from ..support.errors import BadInput
    from ..terminal.run_list import print_runs
    from ..web.run_folders import RunFolders

    if folder and not folder.exists():
        raise BadInput(f"there is no folder {folder}")
    runs = RunFolders(folder or RESULTS_FOLDER, public=False).summaries()
    if output_format == "json":
        click.echo(json.dumps({"runs": runs}, indent=2))
    else:
        print_runs(runs, folder or RESULTS_FOLDER)
