"""What a run says while it plays."""

from collections.abc import Sequence
from textwrap import indent

from ..model.events import Event
from ..model.records import GameRecord, describe_fault
from ..model.tournament import Tournament
from ..running import events
from ..support.text import plural, shell_command
from .console import note, warn
from .printer import Printer


def print_match_settings(tournaments: Sequence[Tournament]) -> None:
    """Say what matches with no config have chosen for themselves."""
    for line in dict.fromkeys(f"Match: {each.board}, {each.limits}, seed {each.seed}" for each in tournaments):
        note(line)


class Commentary(Printer):
    """Shows a run's events. `playing` is set until its report is written, and `stored` counts its games."""

    def __init__(self) -> None:
        super().__init__()
        self.playing: events.PlayBegan | None = None
        self.stored = 0
        self._faulty: set[str] = set()

    def __call__(self, event: Event) -> None:
        match event:
            case events.ConfigFound(path):
                note(f"Config: {path}")
            case events.CommitFound(engine, commit):
                note(f"{engine} is commit {commit}")
            case events.PlayBegan(folder, stored, resumed):
                self.playing, self.stored = event, stored
                note(f"Resuming {folder} after {plural(stored, 'game')}" if resumed and stored else f"Run: {folder}")
            case events.NothingToPlay(folder):
                note(f"{folder} is complete; there is nothing to play")
            case events.GamesStored(games):
                self.stored += len(games)
                for game in games:
                    self._show_first_forfeit(game)
            case events.ReportWritten(path):
                self.playing = None
                note(f"Report: {path}")
            case events.RunNotMade(error):
                note(f"error: {error}")
            case events.WorkerReady(name, threads):
                note(f"Worker {name} is ready, with {plural(threads, 'thread')}")
            case events.WorkerLeft(name):
                note(f"Worker {name} has left; its unfinished games will be played again")
            case events.WaitingForWorker(address):
                note(f"Waiting for a worker; start one with: {shell_command('dask', 'worker', address)}")
            case _:
                super().__call__(event)

    def _show_first_forfeit(self, game: GameRecord) -> None:
        if self.playing and game.fault and game.fault.engine not in self._faulty:
            self._faulty.add(game.fault.engine)
            warn(f"game {game.id} was forfeited ({game.reason})")
            later = f"For its later forfeits: {shell_command('arena', 'show', self.playing.folder, 'ID')}"
            note(indent(f"{describe_fault(game.fault)}\n{later}", "  "))
