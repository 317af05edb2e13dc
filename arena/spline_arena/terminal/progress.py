"""Progress of a long job on stderr: live on a terminal, and elsewhere as a plain line now and then."""

import sys
from time import monotonic
from typing import Self

from rich import progress

from .console import messages, note

FIRST_LINE_SECONDS = 5
LONGEST_GAP_SECONDS = 60


class Progress:
    """A bar with an ETA towards `total`, which may be changed on the way, or a spinner if there is none."""

    def __init__(self, total: int | None = None, done: int = 0) -> None:
        self.total = total
        console = messages()
        text = progress.TextColumn("{task.description}", markup=False)
        bar = progress.BarColumn(24), progress.MofNCompleteColumn(), text, " ETA", progress.TimeRemainingColumn()
        self._bar = progress.Progress(
            *((progress.SpinnerColumn("line"), text) if total is None else bar),
            console=console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=not sys.stderr.isatty() or console.is_dumb_terminal or console.no_color,
        )
        self._task = self._bar.add_task("", total=total, completed=done)
        self._started = monotonic()
        self._next_line: float = FIRST_LINE_SECONDS

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self, text: str, done: int = 0) -> None:
        elapsed = monotonic() - self._started
        clock = f"{int(elapsed) // 60}:{int(elapsed) % 60:02}"
        if not self._bar.disable:
            description = text if self.total else f"{clock} {text}"
            self._bar.update(self._task, completed=done, total=self.total, description=description)
        elif elapsed >= self._next_line:
            self._next_line = elapsed + min(elapsed, LONGEST_GAP_SECONDS)
            note(f"{clock} {done:,}/{self.total:,} {text}" if self.total else f"{clock} {text}")
