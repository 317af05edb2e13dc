"""What a run says while it plays."""

from textwrap import indent

from ..model.events import Event
from ..model.records import GameRecord, describe_fault
from ..running import events
from ..support.text import plural, shell_command
from .console import note, warn
from .printer import Printer


class Commentary(Printer):
    """Shows a run's events. `playing` is set once its games begin, and `stored` counts its games."""

    def __init__(self) -> None:
        super().__init__()
        self.playing: events.PlayBegan | None = None
        self.stored = 0
        self._faulty: set[str] = set()

    def __call__(self, event: Event) -> None:
        match event:
            case events.PlayBegan(folder, stored, resumed):
                self.playing, self.stored = event, stored
                note(f"Resuming {folder} after {plural(stored, 'game')}" if resumed and stored else f"Run: {folder}")
            case events.GamesStored(games):
                self.stored += len(games)
                for game in games:
                    self._show_first_forfeit(game)
            case _:
                super().__call__(event)

    def _show_first_forfeit(self, game: GameRecord) -> None:
        if self.playing and game.fault and game.fault.engine not in self._faulty:
            self._faulty.add(game.fault.engine)
            warn(f"game {game.id} was forfeited ({game.reason})")
            later = f"For its later forfeits: {shell_command('arena', 'show', self.playing.folder, 'ID')}"
            note(indent(f"{describe_fault(game.fault)}\n{later}", "  "))
