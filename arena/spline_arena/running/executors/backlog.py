"""The games that are still to be played, handed out in batches. Its memory does not grow with them.

The matches take turns, so that the pairings advance together and an interrupted run has rated everybody.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...books.openings import RunOpenings
from ...model.records import Batch, GameTask, Match
from ...store import RunReader
from ..referee import pool
from .field import Field

MOST_GAMES_IN_A_BATCH = 2000
# A few short games say little about the rest, so a batch is at most this many times the last.
GROWTH = 8
TURNS_OF_A_MATCH = 8
# The shortest turn, in batches. In a field too large to keep running, each turn has engines to start.
SHORTEST_TURN, SHORTEST_TURN_WITH_STARTS = 0.25, 5


class _OpenMatch:
    def __init__(self, match: Match, missing: Iterator[int]) -> None:
        self.match = match
        self.missing = missing
        self.next_id = next(missing, None)
        self.left_in_turn = 0
        self.last_size = 0
        self.seconds_per_game: float | None = None

    @property
    def most_left(self) -> int:
        return self.match.ids.stop - self.next_id if self.next_id else 0

    def games_in(self, seconds: float) -> int:
        return int(seconds / self.seconds_per_game) if self.seconds_per_game else 0


class Backlog:
    """The games still to be handed out. `more` is asked for further matches whenever there are none."""

    def __init__(
        self, run: RunReader, matches: Iterable[Match], more: Callable[[], Sequence[Match]] | None, field: Field
    ) -> None:
        self.field = field
        self._run = run
        self._openings = RunOpenings(run.openings(), run.tournament)
        self._more = more
        self.plans_ahead = more is not None
        self._waiting = deque(matches)
        self._open: dict[Match, _OpenMatch] = {}
        self._in_turn: dict[Match, _OpenMatch] = {}

    def take(self, previous: Match | None, seconds: float, players: int, whole_pairs: bool = False) -> Batch | None:
        """Games that should take about `seconds`, for one of so many `players`.

        A player stays with its previous match until that has had its turn, and joins another's only when none waits.
        """
        self._follow_the_field()
        if self.field.is_pausing():
            return None
        state = self._in_turn.get(previous) if previous else None
        if (state := state or self._begin_a_turn(seconds) or self._longest_in_turn()) is None:
            return None
        size = max(2, min(state.games_in(seconds), GROWTH * state.last_size, MOST_GAMES_IN_A_BATCH))
        if not self._waiting and not self._more:
            size = min(size, -(-state.most_left // players))
        tasks = self._next_tasks(state, min(size, state.left_in_turn), whole_pairs)
        state.left_in_turn -= len(tasks)
        if state.next_id is None:
            del self._open[state.match], self._in_turn[state.match]
        elif state.left_in_turn <= 0:
            self._waiting.append(self._in_turn.pop(state.match).match)
        return Batch(state.match, tasks, self.field.specs_for(state.match))

    def record_pace(self, batch: Batch, seconds: float) -> None:
        if state := self._open.get(batch.match):
            state.last_size = len(batch.tasks)
            state.seconds_per_game = seconds / len(batch.tasks)

    def is_empty(self) -> bool:
        self._follow_the_field()
        return self.field.is_pausing() or not (self._in_turn or self._next_waiting())

    def _follow_the_field(self) -> None:
        """A newcomer's first match goes before all that are waiting."""
        if not self.field.can_change:
            return
        self.field.refresh()
        if self.field.has_grown() and self._more:
            self._waiting.extendleft(self._more())
        for match in [match for match in self._open if not self.field.still_plays(match)]:
            del self._open[match]
            self._in_turn.pop(match, None)

    def _begin_a_turn(self, batch_seconds: float) -> _OpenMatch | None:
        if (state := self._next_waiting()) is None:
            return None
        self._in_turn[self._waiting.popleft()] = state
        has_starts = len(self._run.tournament.engines) > pool.MOST_ENGINES
        shortest = state.games_in(batch_seconds * (SHORTEST_TURN_WITH_STARTS if has_starts else SHORTEST_TURN))
        state.left_in_turn = 2 * max(-(-state.match.games // (2 * TURNS_OF_A_MATCH)), shortest // 2)
        return state

    def _next_waiting(self) -> _OpenMatch | None:
        """Bring a match that lacks games to the head of the queue."""
        while self._waiting or self._plan_more():
            match = self._waiting[0]
            state = self._open.get(match) or _OpenMatch(match, self._run.missing_ids(match))
            if state.next_id is not None and self.field.still_plays(match):
                return self._open.setdefault(match, state)
            self._waiting.popleft()
        return None

    def _plan_more(self) -> bool:
        if self._more and not self._in_turn:
            self._waiting.extend(self._more())
            self.field.refresh()
        return bool(self._waiting)

    def _longest_in_turn(self) -> _OpenMatch | None:
        return max(self._in_turn.values(), key=lambda state: state.most_left, default=None)

    def _next_tasks(self, state: _OpenMatch, count: int, whole_pairs: bool) -> list[GameTask]:
        tasks: list[GameTask] = []
        while state.next_id is not None:
            completes_pair = whole_pairs and tasks and state.next_id == tasks[-1].id + 1 and state.next_id % 2 == 0
            if len(tasks) >= count and not completes_pair:
                break
            tasks.append(self._task(state.match, state.next_id))
            state.next_id = next(state.missing, None)
        return tasks

    def _task(self, match: Match, game_id: int) -> GameTask:
        pair, swapped = divmod(game_id - match.first_id, 2)
        opening = self._openings[match.first_opening + pair]
        if swapped:
            return GameTask(game_id, match.second, match.first, opening)
        return GameTask(game_id, match.first, match.second, opening)
