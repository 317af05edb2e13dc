"""Progress of a long job: live on a terminal, and elsewhere as a plain line now and then."""

from time import monotonic
from typing import Self

from rich.progress import SpinnerColumn, TextColumn

from ..terminal import note, progress_bar

FIRST_LINE_SECONDS = 5
LONGEST_GAP_SECONDS = 60


class Progress:
    """A bar towards `total`, or a spinner if there is none."""

    def __init__(self, total: int | None = None) -> None:
        self._total = total
        self._bar = progress_bar()
        if total is None:
            self._bar.columns = (SpinnerColumn("line"), TextColumn("{task.description}", markup=False))
        self._task = self._bar.add_task("", total=total)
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
            self._bar.update(self._task, completed=done, description=text if self._total else f"{clock} {text}")
        elif elapsed >= self._next_line:
            self._next_line = elapsed + min(elapsed, LONGEST_GAP_SECONDS)
            note(f"{clock} {done:,}/{self._total:,} {text}" if self._total else f"{clock} {text}")
