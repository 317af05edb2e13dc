from contextlib import ExitStack
from pathlib import Path

import click

from ..model.file_names import RESULTS_FOLDER
from .parameters import PATH, engine_set_option, port_option

USUAL_LIMIT = "limit={movetime: 1s}"


@click.command("serve")
@click.argument("folder", type=PATH, required=False)
@port_option
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option(
    "--engine",
    "engines",
    metavar="ENGINE",
    multiple=True,
    help="An engine to play against, at 1s a move. May be repeated.",
)
@click.option("--public", is_flag=True, help="Show only what a public report does, as on any address but loopback.")
@click.option("--allow-engines", is_flag=True, help="Let the readers of a public server play and analyse.")
@click.option("--allow-host", "names", metavar="NAME", multiple=True, help="Answer to this name too. Implies --public.")
@engine_set_option
def command(
    folder: Path | None,
    port: int,
    host: str,
    engines: tuple[str, ...],
    public: bool,
    allow_engines: bool,
    names: tuple[str, ...],
    overrides: tuple[str, ...],
) -> None:
    """Watch runs, play and analyse in a browser.

    FOLDER is a run, a league, or a folder of them; by default results/. The first line printed is the URL.

    \b
    Examples:
      arena serve
      arena serve --engine ./bot
      arena serve leagues/class --host 0.0.0.0
    """
    from ..api.readiness import ready_as_copies
    from ..process.launch import resolve
    from ..terminal.console import warn
    from ..terminal.printer import Printer
    from ..web.access import Access
    from ..web.app_state import AppState
    from ..web.run_folders import RunFolders
    from ..web.server import listen, serve_on, urls_of

    asked = allow_engines or bool(engines)
    access = Access.for_address(host, other_names=names, public=public, engines_asked_for=asked)
    runs = RunFolders(folder or RESULTS_FOLDER, public=access.public)
    with ExitStack() as stack:
        with Printer() as printer:
            settings = [USUAL_LIMIT, *overrides] if engines else overrides
            ready = stack.enter_context(ready_as_copies(engines, printer, settings))
        for spec in ready.specs:
            resolve(spec, spec.command)  # A missing program is refused now, and not in the middle of a game.
        listener = stack.enter_context(listen(host, port))
        click.echo("\n".join(urls_of(host, listener)))
        if folder and not folder.exists():
            warn(f"there is no folder {folder} yet; its runs will be shown when there is")
        serve_on(AppState(runs, access, ready.specs, ready.timeouts, ready.game), listener)
