"""What a run says while it plays, and when it stops."""

from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import indent
from types import TracebackType

from ..model.events import Event
from ..model.records import GameRecord, describe_fault
from ..model.tournament import Tournament
from ..running import events
from ..support.text import plural, shell_command
from .console import note, warn
from .watcher import Watcher


def print_match_settings(tournament: Tournament, commits: Mapping[str, str]) -> None:
    """Say what a match with no config has chosen for itself. `commits` are those of its engines, by name."""
    limits = " or ".join(dict.fromkeys(str(engine.limit) for engine in tournament.engines))
    note(f"Match: {tournament.board}, {limits}, seed {tournament.seed}")
    for name, commit in commits.items():
        note(f"{name} is commit {commit}")


class Commentary(Watcher):
    """Shows a run's events. `show_result` is given the run's folder once it is over, or interrupted."""

    def __init__(self, show_result: Callable[[Path], None]) -> None:
        super().__init__()
        self._show_result = show_result
        self._playing: events.PlayBegan | None = None
        self._stored = 0
        self._faulty: set[str] = set()

    def __call__(self, event: Event) -> None:
        match event:
            case events.ConfigFound(path):
                note(f"Config: {path}")
            case events.PlayBegan(folder, stored, resumed):
                self._playing, self._stored = event, stored
                note(f"Resuming {folder} after {plural(stored, 'game')}" if resumed else f"Run: {folder}")
            case events.NothingToPlay(folder):
                note(f"{folder} is complete; there is nothing to play")
            case events.GamesStored(games):
                self._stored += len(games)
                for game in games:
                    self._show_first_forfeit(game)
            case events.PlayEnded(folder):
                self._playing = None
                self.close()
                self._show_result(folder)
            case events.ReportWritten(path):
                note(f"Report: {path}")
            case events.WorkerReady(name, threads):
                note(f"Worker {name} is ready, with {plural(threads, 'thread')}")
            case events.WorkerLeft(name):
                note(f"Worker {name} has left; its unfinished games will be played again")
            case events.WaitingForWorker(address):
                note(f"Waiting for a worker; start one with: {shell_command('dask', 'worker', address)}")
            case _:
                super().__call__(event)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        super().__exit__(kind, error, traceback)
        if self._playing and isinstance(error, KeyboardInterrupt):
            self._show_result(self._playing.folder)
            note(f"Interrupted after {plural(self._stored, 'game')}. To go on: {self._playing.resume_command}")

    def _show_first_forfeit(self, game: GameRecord) -> None:
        if self._playing and game.fault and game.fault.engine not in self._faulty:
            self._faulty.add(game.fault.engine)
            warn(f"game {game.id} was forfeited ({game.reason})")
            later = f"For its later forfeits: {shell_command('arena', 'show', self._playing.folder, 'ID')}"
            note(indent(f"{describe_fault(game.fault)}\n{later}", "  "))
