"""The terminal as a job's listener."""

import sys
from contextlib import ExitStack

from ..model.events import Advanced, Building, Event, Warned
from ..process.transcript import EchoedTranscript
from ..support.text import printable
from .console import note, warn
from .progress import Progress


class Watcher(ExitStack):
    """Shows the events that any job may send. Leaving its `with` block takes the progress display away."""

    def __init__(self) -> None:
        super().__init__()
        self._progress: Progress | None = None

    def showing_stderr(self, engine: str) -> EchoedTranscript:
        """A transcript that prints what the engine writes to stderr, each line after its name."""
        # A spinner takes over sys.stderr, and so keeps these lines above itself.
        transcript = EchoedTranscript(lambda line: print(f"{printable(engine)}| {line}", file=sys.stderr))
        self.callback(transcript.flush)
        return transcript

    def __call__(self, event: Event) -> None:
        match event:
            case Warned(text):
                warn(text)
            case Building(engine):
                note(f"Building {engine}")
            case Advanced(activity, done, total):
                self._progress = self._progress or self.enter_context(Progress(total, done))
                self._progress.total = total
                self._progress.show(activity, done)
