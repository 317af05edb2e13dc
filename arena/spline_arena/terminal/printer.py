"""The terminal as a job's listener. Progress goes to stderr: live on a terminal, and elsewhere as a plain line."""

import sys
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING

from ..model.events import Advanced, Building, Event, Noted, Warned
from ..process.transcript import EchoedTranscript
from ..support.text import printable
from .console import messages, note, warn

if TYPE_CHECKING:
    from rich.progress import Progress

FIRST_LINE_SECONDS = 5
LONGEST_GAP_SECONDS = 60


class Printer(ExitStack):
    """Prints the events that any job may send. Leaving its `with` block takes the progress display away."""

    def __init__(self) -> None:
        super().__init__()
        self._started: float | None = None
        self._display: Progress | None = None
        self._next_line: float = FIRST_LINE_SECONDS

    def showing_stderr(self, engine: str) -> EchoedTranscript:
        """A transcript that prints what the engine writes to stderr, each line after its name."""
        # A spinner takes over sys.stderr, and so keeps these lines above itself.
        transcript = EchoedTranscript(lambda line: print(f"{printable(engine)}| {line}", file=sys.stderr))
        self.callback(transcript.flush)
        return transcript

    def __call__(self, event: Event) -> None:
        match event:
            case Noted(text):
                note(text)
            case Warned(text):
                warn(text)
            case Building(engine):
                note(f"Building {engine}")
            case Advanced(activity, done, total):
                self._show_progress(activity, done, total)

    def _show_progress(self, activity: str, done: int, total: int | None) -> None:
        if self._started is None:
            self._started = monotonic()
            if sys.stderr.isatty() and not (messages().is_dumb_terminal or messages().no_color):
                self._display = self.enter_context(_live_display(done, total))
        elapsed = monotonic() - self._started
        clock = f"{int(elapsed) // 60}:{int(elapsed) % 60:02}"
        if self._display:
            description = activity if total else f"{clock} {activity}"
            self._display.update(self._display.task_ids[0], completed=done, total=total, description=description)
        elif elapsed >= self._next_line:
            self._next_line = elapsed + min(elapsed, LONGEST_GAP_SECONDS)
            note(f"{clock} {done:,}/{total:,} {activity}" if total else f"{clock} {activity}")


def _live_display(done: int, total: int | None) -> "Progress":
    """A bar with an ETA towards `total`, or a spinner if there is none."""
    from rich import progress  # It is slow to load, and most commands show no progress.

    text = progress.TextColumn("{task.description}", markup=False)
    bar = progress.BarColumn(24), progress.MofNCompleteColumn(), text, " ETA", progress.TimeRemainingColumn()
    parts = (progress.SpinnerColumn("line"), text) if total is None else bar
    display = progress.Progress(*parts, console=messages(), transient=True, refresh_per_second=4, redirect_stdout=False)
    display.add_task("", total=total, completed=done)
    return display
