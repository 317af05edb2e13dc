from pathlib import Path

import click

from ..process.machine import require_linux
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command
from .parameters import WholeNumber, league_argument


@click.command("host")
@league_argument
@click.option(
    "--port", metavar="N", type=WholeNumber(0, 65535), default=8044, show_default=True, help="0 takes any free one."
)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option("--disk", metavar="SIZE", default="2GB", show_default=True, help="For each entrant's uploads and builds.")
def command(folder: Path, port: int, host: str, disk: str) -> None:
    """Run a contest unattended: take hand-ins, build, play and grade.

    Entrants hand in and follow their engines through private links, which `roster --links` prints. All else that is
    served is public. The first line printed is the URL. The other league commands work meanwhile.

    \b
    Examples:
      arena league host contest --host 0.0.0.0
      arena league roster contest --links https://example.org/ai/ > links.csv
    """
    require_linux("arena league host")
    from ..contest.hosting import hosted, keep_working
    from ..support.quantities import read_bytes
    from ..terminal.console import note
    from ..terminal.hosting import HostPrinter
    from ..web.host_process import serving_a_contest

    try:
        most_disk = read_bytes(disk)
    except ValueError as error:
        raise BadInput(f"--disk: {error}") from None
    with (
        hosted(folder, HostPrinter()) as league,
        serving_a_contest(league.folder, host, port, most_disk) as (urls, is_served),
    ):
        click.echo("\n".join(urls))
        if len(league.run.secrets()) < len(league.run.state().people):
            note(f"For the entrants' links: {shell_command('arena', 'league', 'roster', folder, '--links', urls[-1])}")
        keep_working(league, is_served)
    raise ArenaError("the web server has ended; every hand-in that has a receipt is kept, so start the host again")
