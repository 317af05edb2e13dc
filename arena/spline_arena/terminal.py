"""The two output streams. Nothing printed through them is read as markup."""

import sys
from functools import cache

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from .text import printable


class _Results(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, but a reader that has seen enough is no failure.
        raise BrokenPipeError


@cache
def results() -> Console:
    return _Results(markup=False, highlight=False, emoji=False)


@cache
def messages() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def note(message: str, style: str = "") -> None:
    messages().print(Text(printable(message, keep="\n"), style), soft_wrap=True)


def warn(message: str) -> None:
    note(f"warning: {message}", "yellow")


def progress_bar() -> Progress:
    """A bar with a count and an ETA, then the task's description. It is drawn only on a terminal."""
    return Progress(
        BarColumn(bar_width=24),
        MofNCompleteColumn(),
        TextColumn("ETA"),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
        console=messages(),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not sys.stderr.isatty() or messages().is_dumb_terminal or messages().no_color,
    )
