"""How hard each engine worked: its time on the clock and on the CPU, and its depth and nodes by its own word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ..model.records import GameRecord
from ..model.searches import read_report
from ..model.tournament import Limit
from ..store import RunReader

# The figures need whole games, which would be slow to take from all of a large run.
MOST_PAIRS, FEWEST_PAIRS = 1000, 100
MOST_MOVES = 50_000
GAMES_TO_JUDGE_LENGTH = 20
# An honest engine looks at its limit only now and then, and may count extensions in its depth.
FAR_MORE = 2
SPARE = {"nodes": 100, "depth": 1}
# Even an engine that ignores its limit stays within it when the end of the game is near.
HABITUAL_SHARE = 0.1
# A busy machine makes any engine late now and then.
LATE_FACTOR, SPARE_US = 1.2, 10_000
HABITUALLY_LATE, FEWEST_LATE_MOVES = 0.25, 5
# A runtime compiles and collects garbage on threads of its own, most of all while it is young.
FAR_MORE_CPU = 1.5
SPARE_CPU_US = 250_000


@dataclass
class Reported:
    """One figure of an engine's `info` lines, over the moves that had it."""

    moves: int = 0
    total: int = 0
    time_us: int = 0
    overruns: int = 0
    limit: int = 0
    """The limit of the last overrun."""
    highest: int = 0

    @property
    def mean(self) -> float | None:
        return self.total / self.moves if self.moves else None

    def add(self, figures: Sequence[int | None], times_us: Sequence[int], limit: int | None, spare: int) -> None:
        given = [figure for figure in figures if figure is not None]
        self.moves += len(given)
        self.total += sum(given)
        self.time_us += sum([time_us for figure, time_us in zip(figures, times_us, strict=True) if figure is not None])
        if limit and (overruns := [figure for figure in given if figure > FAR_MORE * limit + spare]):
            self.overruns += len(overruns)
            self.limit, self.highest = limit, max(self.highest, *overruns)


@dataclass
class SearchStats:
    """An engine's figures. Its reports are parsed when `depth` or `nodes` is first asked for."""

    moves: int = 0
    time_us: int = 0
    late_moves: int = 0
    cpu_us: int = 0
    metered_time_us: int = 0
    """Its time on the clock in the games whose CPU time is known."""
    _searches: list[tuple[Sequence[str | None], Sequence[int], Limit]] = field(default_factory=list)

    @property
    def depth(self) -> Reported:
        return self._reported[0]

    @property
    def nodes(self) -> Reported:
        return self._reported[1]

    @property
    def mean_time_us(self) -> float:
        return self.time_us / self.moves

    @property
    def nodes_per_second(self) -> float | None:
        return self.nodes.total / self.nodes.time_us * 1e6 if self.nodes.time_us else None

    @property
    def overruns(self) -> list[str]:
        """The limits that the engine regularly passes."""
        has_such_a_limit = any(limit.nodes or limit.depth for _, _, limit in self._searches)
        passed = {
            "time": self.late_moves > max(HABITUALLY_LATE * self.moves, FEWEST_LATE_MOVES),
            "nodes": has_such_a_limit and self.nodes.overruns > HABITUAL_SHARE * self.nodes.moves,
            "depth": has_such_a_limit and self.depth.overruns > HABITUAL_SHARE * self.depth.moves,
            "share of the CPU": self.cpu_us > FAR_MORE_CPU * self.metered_time_us + SPARE_CPU_US,
        }
        return [limit for limit, is_passed in passed.items() if is_passed]

    def add(self, times_us: Sequence[int], reports: Sequence[str | None], limit: Limit) -> None:
        """Count these moves of its own."""
        self.moves += len(times_us)
        self.time_us += sum(times_us)
        if limit.movetime_ms:
            self.late_moves += sum(time_us > LATE_FACTOR * 1000 * limit.movetime_ms + SPARE_US for time_us in times_us)
        if any(reports):
            self._searches.append((reports, times_us, limit))

    @cached_property
    def _reported(self) -> tuple[Reported, Reported]:
        depth, nodes = Reported(), Reported()
        for reports, times_us, limit in self._searches:
            _, depths, counts, _ = zip(*map(read_report, reports), strict=True)
            depth.add(depths, times_us, limit.depth, SPARE["depth"])
            nodes.add(counts, times_us, limit.nodes, SPARE["nodes"])
        return depth, nodes


def measure_searches(runs: Iterable[RunReader], names: Sequence[str]) -> dict[str, SearchStats]:
    """The statistics of the engines that have moved, in the order of `names`."""
    by_engine: dict[str, SearchStats] = defaultdict(SearchStats)
    for run in runs:
        measure_games(sample_of_games(run), {spec.name: spec.limit for spec in run.tournament.engines}, by_engine)
    return {name: by_engine[name] for name in names if name in by_engine}


def measure_games(
    games: Iterable[GameRecord], limits: Mapping[str, Limit], so_far: dict[str, SearchStats] | None = None
) -> dict[str, SearchStats]:
    """Each engine's statistics, added to those `so_far`."""
    by_engine = defaultdict(SearchStats) if so_far is None else so_far
    limits = defaultdict(Limit, limits)
    times_us, reports = defaultdict[str, list[int]](list), defaultdict[str, list[str | None]](list)
    for game in games:
        # The sides alternate, so each has every second time.
        for first in range(min(len(game.times_us), 2)):
            name, own_us = game.mover(game.opening_plies + first + 1), game.times_us[first::2]
            times_us[name] += own_us
            reports[name] += game.reports[first::2]
            by_engine[name].metered_time_us += sum(own_us) if game.cpu_us and not game.fault else 0
        # In a forfeit, the time of the last thought is on no clock.
        for name, cpu_us in zip((game.white, game.black), game.cpu_us or (), strict=False):
            if name in by_engine and not game.fault:
                by_engine[name].cpu_us += cpu_us
    for name in times_us:
        by_engine[name].add(times_us[name], reports[name], limits[name])
    return by_engine


def sample_of_games(run: RunReader) -> Iterator[GameRecord]:
    """Every game of a small run. Of a large one, pairs at even steps, and the latest so that no newcomer is missed."""
    lengths = [len(game.times_us) for game in islice(run.games(), GAMES_TO_JUDGE_LENGTH)]
    affordable = MOST_MOVES * len(lengths) // (2 * sum(lengths) or 1)
    pairs = min(max(affordable, FEWEST_PAIRS), MOST_PAIRS)
    if run.count() <= 2 * pairs:
        yield from run.games()
        return
    latest = pairs // 4
    spread, earlier = pairs - latest, run.last_id() // 2 - latest
    yield from run.games_with(2 * (step * earlier // spread) + game for step in range(spread) for game in (1, 2))
    yield from run.games(after=2 * earlier)
