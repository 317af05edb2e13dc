"""The games of a round that are still to be played, handed out in batches. Its memory does not grow with them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from ...model.records import Batch, GameTask, Match, Opening
from ...store import RunReader

MOST_GAMES_IN_A_BATCH = 500
# A few short games say little about the rest, so a batch is at most this many times the last.
GROWTH = 8


class _OpenMatch:
    def __init__(self, missing: Iterator[int]) -> None:
        self.missing = missing
        self.next_id = next(missing, None)
        self.last_size = 0
        self.seconds_per_game: float | None = None


class Backlog:
    def __init__(self, run: RunReader, matches: Iterable[Match], openings: Sequence[Opening]) -> None:
        self._run = run
        self._openings = openings
        self._unopened = iter(matches)
        self._open: dict[Match, _OpenMatch] = {}
        self._returned: deque[Batch] = deque()

    def take(self, previous: Match | None, seconds: float, players: int, whole_pairs: bool = False) -> Batch | None:
        """Games that should take about `seconds`, for one of so many `players`.

        To save engine starts, a player stays with its previous match, and joins another's only when none is free.
        """
        if self._returned:
            return self._returned.popleft()
        match = previous if previous in self._open else self._open_another() or self._longest_open()
        if match is None:
            return None
        state = self._open[match]
        wanted = int(seconds / state.seconds_per_game) if state.seconds_per_game else 1
        fair_share = -(-self._most_left(match) // players)
        size = max(1, min(wanted, fair_share, GROWTH * state.last_size, MOST_GAMES_IN_A_BATCH))
        tasks: list[GameTask] = []
        while state.next_id is not None:
            completes_pair = whole_pairs and tasks and state.next_id == tasks[-1].id + 1 and state.next_id % 2 == 0
            if len(tasks) >= size and not completes_pair:
                return Batch(match, tasks)
            tasks.append(self._task(match, state.next_id))
            state.next_id = next(state.missing, None)
        del self._open[match]
        return Batch(match, tasks)

    def is_empty(self) -> bool:
        return not (self._returned or self._open or self._open_another())

    def record_pace(self, batch: Batch, seconds: float) -> None:
        if state := self._open.get(batch.match):
            state.last_size = len(batch.tasks)
            state.seconds_per_game = seconds / len(batch.tasks)

    def give_back(self, batch: Batch) -> None:
        self._returned.append(batch)

    def _open_another(self) -> Match | None:
        for match in self._unopened:
            state = _OpenMatch(self._run.missing_ids(match))
            if state.next_id is not None:
                self._open[match] = state
                return match
        return None

    def _longest_open(self) -> Match | None:
        return max(self._open, key=self._most_left, default=None)

    def _most_left(self, match: Match) -> int:
        return match.ids.stop - (self._open[match].next_id or match.ids.stop)

    def _task(self, match: Match, game_id: int) -> GameTask:
        pair, swapped = divmod(game_id - match.first_id, 2)
        opening = self._openings[(match.first_opening + pair) % len(self._openings)]
        if swapped:
            return GameTask(game_id, match.second, match.first, opening)
        return GameTask(game_id, match.first, match.second, opening)
