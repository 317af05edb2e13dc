"""The two output streams. Nothing printed through them is read as markup."""

from functools import cache

from rich.console import Console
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
