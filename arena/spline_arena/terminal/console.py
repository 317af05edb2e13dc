"""The two output streams. Nothing printed through them is read as markup."""

import os
from functools import cache

from rich.console import Console
from rich.text import Text

from ..support.text import printable


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Fall silent, as a reader that has seen enough changes neither the job nor its exit code."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


@cache
def results() -> Console:
    return _Console(markup=False, highlight=False, emoji=False)


@cache
def messages() -> Console:
    return _Console(stderr=True, markup=False, highlight=False, emoji=False)


def note(message: str, style: str = "") -> None:
    messages().print(Text(printable(message, keep="\n"), style), soft_wrap=True)


def warn(message: str) -> None:
    note(f"warning: {message}", "yellow")
