"""A league's field while it plays: entries join, retire and are set aside."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from pathlib import Path

from ..model.engine_record import EngineRecord
from ..model.events import Listener
from ..model.records import GameRecord, Match
from ..model.tournament import EngineSpec
from ..programs.files import has_digest
from ..running.executors.field import Field
from ..store import RunWriter
from ..support.text import printable
from .admission import restore_replaced
from .events import EntryJoined, EntryLeft
from .trial import reason_from

MOST_FORFEITS_IN_A_ROW = 5
# For one that fails only with one colour, or in every other game.
RECENT_GAMES, MOST_RECENT_FORFEITS = 20, 10
GAMES_REMEMBERED_FROM_EARLIER_PLAY = 500


class LiveField(Field):
    """A league's active entries, which it lets store at most `most_games` more games."""

    changes = True

    def __init__(
        self, run: RunWriter, most_games: int | None, listener: Listener, should_pause: Callable[[], bool]
    ) -> None:
        self._should_pause = should_pause
        self._is_paused = False
        self._run = run
        self._room = most_games
        self._listener = listener
        self._edition = run.edition()
        self._active = {record.name: record for record in run.engine_records() if record.status == "active"}
        self._has_grown = False
        self._inspected: set[str] = set()
        self._forfeited: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=RECENT_GAMES))
        for game in run.games(after=run.last_id() - GAMES_REMEMBERED_FROM_EARLIER_PLAY):
            self._remember(game)

    def has_a_pair(self) -> bool:
        self.refresh()
        return len(self._active) >= 2

    def refresh(self) -> None:
        if (edition := self._run.edition()) != self._edition:
            self._edition = edition
            self._read_the_entries()

    def has_grown(self) -> bool:
        has_grown, self._has_grown = self._has_grown, False
        return has_grown

    def is_pausing(self) -> bool:
        self._is_paused = self._is_paused or self._should_pause()
        return self._is_paused

    def resume(self) -> bool:
        """Let games begin again, and say whether they had been paused."""
        was_paused, self._is_paused = self._is_paused, False
        return was_paused

    def still_plays(self, match: Match) -> bool:
        for name in {match.first, match.second} - self._inspected:
            if record := self._active.get(name):
                self._inspected.add(name)
                if changed := _changed_since_frozen(record):
                    self._disqualify(name, f"its frozen copy has changed: {', '.join(changed[:5])}")
        return match.first in self._active and match.second in self._active

    def specs_for(self, match: Match) -> tuple[EngineSpec, ...]:
        return tuple(spec for name in (match.first, match.second) if (spec := self._active[name].spec))

    def set_aside(self, engine: str, problem: str) -> None:
        self._disqualify(engine, f"it no longer starts: {reason_from(problem, engine)}")

    def worth_storing(self, games: Sequence[GameRecord]) -> Sequence[GameRecord]:
        self.refresh()
        wanted = [game for game in games if game.white in self._active and game.black in self._active][: self._room]
        if self._room is not None:
            self._room -= len(wanted)
        return wanted

    def observe(self, games: Sequence[GameRecord]) -> None:
        for game in games:
            self._remember(game)
            if game.fault and (count := _too_many(self._forfeited[game.fault.engine])):
                last = f"In the last, game {game.id}, it {game.fault.cause}"
                self._disqualify(game.fault.engine, f"it forfeited {count}\n{last}")

    def _remember(self, game: GameRecord) -> None:
        """A game that the opponent forfeits may end before this engine has had to do anything."""
        for name in (game.fault.engine,) if game.fault else (game.white, game.black):
            self._forfeited[name].append(game.fault is not None)

    def _disqualify(self, name: str, reason: str) -> None:
        """The version that it replaced comes back, as it would have stayed had `add` seen the fault."""
        if name in self._active:
            with self._run.transaction():
                self._run.set_status(name, "disqualified", printable(reason, keep="\n"))
                restore_replaced(self._run, name)
            self._read_the_entries()

    def _read_the_entries(self) -> None:
        for record in self._run.engine_records():
            if record.status == "active" and record.name not in self._active:
                self._active[record.name], self._has_grown = record, True
                self._run.forget_tournament()
                self._listener(EntryJoined(record.name))
            elif record.status != "active" and record.name in self._active:
                del self._active[record.name]
                self._inspected.discard(record.name)
                self._listener(EntryLeft(record))


def _too_many(forfeited: deque[bool]) -> str | None:
    if sum(list(forfeited)[-MOST_FORFEITS_IN_A_ROW:]) == MOST_FORFEITS_IN_A_ROW:
        return f"{MOST_FORFEITS_IN_A_ROW} games in a row"
    return f"{sum(forfeited)} of its last {len(forfeited)} games" if sum(forfeited) >= MOST_RECENT_FORFEITS else None


def _changed_since_frozen(record: EngineRecord) -> list[str]:
    if record.spec is None or record.spec.is_bundled:
        return []
    base = Path(record.spec.base)
    return [
        name
        for name, digest in record.program.fingerprint.items()
        if not (name.startswith("/") or name.endswith(".log") or has_digest(base / name, digest))
    ]
