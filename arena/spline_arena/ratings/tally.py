"""A table's engines and games, as columns of numbers, and what each game is worth."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

from ..model.engine_record import EngineRecord
from ..model.records import FORFEIT_REASONS
from ..store import RunReader
from ..store.reader import LAST_ID
from ..store.results import WHITE_HALF_POINTS, opening_finder, rated_games
from .evidence import correlation_of_moves
from .libraries import Flags, Floats, Integers, np

LOST, DRAWN, WON = range(3)
"""A game's result, as White's half points."""

# `start` stands for an opening's moves, `opening` for its position, and `mover` is 1 if Black moves there.
GAME = np.dtype(
    [
        (column, np.int64)
        for column in ("id", "white", "black", "result", "reason", "moves", "start", "opening", "mover")
    ]
)


@dataclass(frozen=True)
class Tally:
    """In `games`, an engine is its place in `engines`, and a reason its place in `reasons`."""

    engines: list[EngineRecord]
    """The founders, who were there from the start, by name; then the others in the order of their arrival."""
    games: np.ndarray[Any, Any]
    reasons: list[str]

    def only(self, chosen: Flags) -> "Tally":
        return replace(self, games=self.games[chosen])

    @cached_property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    @cached_property
    def played(self) -> Floats:
        """Each engine's number of games."""
        return self.by_engine(np.ones(len(self.games)))

    def by_engine(self, values: Floats) -> Floats:
        """Sums a value of each game for both of its engines."""
        white, black = (np.bincount(self.games[side], values, len(self.engines)) for side in ("white", "black"))
        return np.add(white, black, dtype=np.float64)

    @cached_property
    def weights(self) -> Floats:
        """What each game counts for: 1, or less where its engines repeat themselves on an opening."""
        return np.asarray(1 / (1 + _others_alike(self._with_colours("opening")) * self.repetition))

    @property
    def duplicates(self) -> int:
        """The games that repeat another move for move, unless they are so few that it is luck."""
        moves = (self._with_colours("opening") ^ self.games["moves"])[self.repetition > 0]
        return len(moves) - len({*moves.tolist()})  # A plain np.unique would load numpy.ma, which is slow.

    def evidence(self, chosen: Flags | slice = slice(None)) -> dict[int, tuple[Hashable, float]]:
        """The opening and the weight of each chosen game, by its id."""
        games, weights = self.games[chosen][["id", "opening"]].tolist(), self.weights[chosen].tolist()
        return {game: (opening, weight) for (game, opening), weight in zip(games, weights, strict=True)}

    def previous_versions(self) -> dict[int, int]:
        """For each engine that has one, the last of its family to have arrived before it and played soundly."""
        previous, latest = {}, dict[str, int]()
        for number, engine in enumerate(self.engines):
            if (family := engine.family or engine.name) in latest:
                previous[number] = latest[family]
            if self.played[number] and engine.status != "disqualified":
                latest[family] = number
        return previous

    def anchors(self) -> list[int]:
        """The engines that average 25: the founders or, with none, the first to arrive. So arrivals move nobody.

        One that has no games, or has only forfeited them, would widen every other engine's interval.
        """
        players = np.flatnonzero(self.played).tolist()
        sound = [number for number in players if self.engines[number].status != "disqualified"] or players
        return [number for number in sound if self.engines[number].arrived is None] or sound[:1]

    @cached_property
    def pairings(self) -> Integers:
        """For each game, a number from 0 on that stands for its two engines."""
        white, black = self.games["white"], self.games["black"]
        return np.unique(np.minimum(white, black) << 32 | np.maximum(white, black), return_inverse=True)[1]

    @cached_property
    def repetition(self) -> Floats:
        """For each game, how far its two engines repeat themselves against each other."""
        starts = self._with_colours("start")
        identical = np.bincount(self.pairings, _others_alike(starts ^ self.games["moves"])).tolist()
        compared = np.bincount(self.pairings, _others_alike(starts)).tolist()
        return np.fromiter(map(correlation_of_moves, identical, compared), np.float64)[self.pairings]

    def _with_colours(self, column: str) -> Integers:
        """A number that games share if they have the same White, the same Black and the same value in this column."""
        return np.asarray(self.games["white"] << 44 | self.games["black"] << 26 | self.games[column])


def tally(runs: Sequence[RunReader], up_to: int = LAST_ID) -> Tally:
    """Reads the games with ids up to `up_to`. Engines of one name in several runs are one engine."""
    records = {record.name: record for run in runs for record in run.engine_records() if record.spec}
    engines = sorted(records.values(), key=lambda record: (True, "") if record.arrived else (False, record.name))
    numbers = {engine.name: number for number, engine in enumerate(engines)}
    reasons, openings = _numbering(), _numbering()
    starts: dict[str, tuple[int, int, int]] = {}
    opening_of = opening_finder(runs[0])

    def games() -> Iterator[tuple[int, ...]]:
        for run in runs:
            for game_id, white, black, start, moves, winner, reason in rated_games(run, up_to):
                if start not in starts:
                    starts[start] = len(starts), openings[opening_of(start)], len(start.split()) % 2
                # A forfeit is never a mere repeat, so it gets moves of its own.
                moves = hash((game_id,) if reason in FORFEIT_REASONS else moves)
                result = WHITE_HALF_POINTS[winner]
                yield game_id, numbers[white], numbers[black], result, reasons[reason], moves, *starts[start]

    return Tally(engines, np.fromiter(games(), GAME), list(map(str, reasons)))


def _numbering() -> dict[Hashable, int]:
    return defaultdict(count().__next__)


def _others_alike(keys: Integers) -> Integers:
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[kinds] - 1
