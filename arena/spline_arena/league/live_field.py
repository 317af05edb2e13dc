"""A league's field while it plays: entries join, retire and are set aside."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..model.engine_record import EngineRecord
from ..model.events import Listener, Warned
from ..model.failure import Failure
from ..model.records import GameRecord, Match
from ..model.tournament import EngineSpec
from ..programs.sharing import unshare
from ..running.executors.field import Field
from ..store import RunWriter
from .events import StatusChanged
from .league import League
from .trial import check_frozen, local_failure, local_text

MOST_FORFEITS_IN_A_ROW = 5
# These catch an entry that fails only with one colour, or in every other game.
RECENT_GAMES, MOST_RECENT_FORFEITS = 20, 10
GAMES_REMEMBERED_FROM_EARLIER_PLAY = 500


def set_aside_the_changed(league: League) -> None:
    """Check the files of every version that counts, as play does before an entry's first game."""
    checked: set[str] = set()
    while due := [each for each in league.run.engine_records() if each.counts and each.name not in checked]:
        for record in due:
            checked.add(record.name)
            if failure := check_frozen(record):
                league.run.set_failure(record.name, failure)
                league.listener(Warned(f"{record.name} was set aside: {failure}"))


class EntryField(Field):
    """A field of a league's entries, which are sent with their games."""

    can_change = True
    _entries: Mapping[str, EngineRecord]
    _unshared: frozenset[str] = frozenset()

    def specs_for(self, match: Match) -> tuple[EngineSpec, ...]:
        specs = tuple(spec for name in (match.first, match.second) if (spec := self._entries[name].spec))
        for spec in specs:
            if spec.name not in self._unshared:
                self._unshared |= {spec.name}
                unshare(spec)
        return specs

    def worth_storing(self, games: Sequence[GameRecord]) -> Sequence[GameRecord]:
        return [self._with_a_local_fault(game) for game in games]

    def _with_a_local_fault(self, game: GameRecord) -> GameRecord:
        """The game with its fault's paths made relative to the entry's folder, as entrants read them."""
        if not (fault := game.fault) or not (spec := self._entries[fault.engine].spec):
            return game
        cause, stderr, *dialogue = (
            local_text(text, spec.base) for text in (fault.cause, fault.stderr, *fault.dialogue)
        )
        return game._replace(fault=replace(fault, cause=cause, stderr=stderr, dialogue=tuple(dialogue)))


class LiveField(EntryField):
    """A league's active entries. At most `most_games` more of their games are stored."""

    def __init__(
        self, run: RunWriter, most_games: int | None, listener: Listener, should_pause: Callable[[], bool]
    ) -> None:
        self._should_pause = should_pause
        self._is_paused = False
        self._run = run
        self._room = most_games
        self._listener = listener
        self._edition = run.edition()
        self._entries = run.state().entries
        self._active = run.state().active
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
        for name in ({match.first, match.second} & self._active) - self._inspected:
            self._inspected.add(name)
            if failure := check_frozen(self._entries[name]):
                self._fail(name, failure)
        return match.first in self._active and match.second in self._active

    def set_aside(self, engine: str, failure: Failure) -> None:
        self._fail(engine, replace(failure, stage="play", summary=f"it no longer starts: {failure.summary}"))

    def worth_storing(self, games: Sequence[GameRecord]) -> Sequence[GameRecord]:
        self.refresh()
        wanted = [game for game in games if game.white in self._active and game.black in self._active][: self._room]
        if self._room is not None:
            self._room -= len(wanted)
        return super().worth_storing(wanted)

    def observe(self, games: Sequence[GameRecord]) -> None:
        for game in games:
            self._remember(game)
            if game.fault and (count := _too_many(self._forfeited[game.fault.engine])):
                last = f"In the last, game {game.id}, it {game.fault.cause}"
                self._fail(game.fault.engine, Failure("play", f"it forfeited {count}", last))

    def _remember(self, game: GameRecord) -> None:
        """Notes who forfeited a game. Its opponent gets no credit, as it may not have had to do anything yet."""
        for name in (game.fault.engine,) if game.fault else (game.white, game.black):
            self._forfeited[name].append(game.fault is not None)

    def _fail(self, name: str, failure: Failure) -> None:
        if name in self._active and (spec := self._entries[name].spec):
            self._run.set_failure(name, local_failure(failure, spec.base))
            self._read_the_entries()

    def _read_the_entries(self) -> None:
        self._entries = self._run.state().entries
        for name, record in self._entries.items():
            if record.status == "active" and name not in self._active:
                self._active.add(name)
                self._has_grown = True
                self._run.forget_tournament()
                self._listener(StatusChanged(record))
            elif record.status != "active" and name in self._active:
                self._active.remove(name)
                self._inspected.discard(name)
                self._listener(StatusChanged(record))


def _too_many(forfeited: deque[bool]) -> str | None:
    if sum(list(forfeited)[-MOST_FORFEITS_IN_A_ROW:]) == MOST_FORFEITS_IN_A_ROW:
        return f"{MOST_FORFEITS_IN_A_ROW} games in a row"
    return f"{sum(forfeited)} of its last {len(forfeited)} games" if sum(forfeited) >= MOST_RECENT_FORFEITS else None
