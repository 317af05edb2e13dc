"""How the commands that play games show them."""

from pathlib import Path

from ..api.jobs import read_overview
from ..model.events import ignore
from ..terminal.commentary import Commentary
from ..terminal.summary import print_overview


def watching_a_run() -> Commentary:
    return Commentary(_print_table)


def _print_table(folder: Path) -> None:
    print_overview(read_overview([folder], ignore))
