"""How hard each engine worked: its time on the clock and on the CPU, and its depth and nodes by its own word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..model.records import GameRecord, SearchFigures
from ..model.tournament import Limit
from ..store import RunReader
from ..store.samples import sample_of_games
from .figures import microseconds, percent, short_number

# An honest engine looks at its limit only now and then, and may count extensions in its depth.
FAR_MORE = 2
SPARE = {"nodes": 100, "depth": 1}
# Even an engine that ignores its limit stays within it when the end of the game is near.
HABITUAL_SHARE = 0.1
# A busy machine makes any engine late now and then.
LATE_FACTOR, SPARE_US = 1.2, 10_000
HABITUALLY_LATE, FEWEST_LATE_MOVES = 0.25, 5
MOST_OVERRUNS_NOTED = 6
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

    def add(self, figure: int | None, time_us: int, limit: int | None, spare: int) -> None:
        if figure is None:
            return
        self.moves += 1
        self.total += figure
        self.time_us += time_us
        if limit and figure > FAR_MORE * limit + spare:
            self.overruns += 1
            self.limit, self.highest = limit, max(self.highest, figure)


@dataclass
class SearchStats:
    moves: int = 0
    time_us: int = 0
    depth: Reported = field(default_factory=Reported)
    nodes: Reported = field(default_factory=Reported)
    late_moves: int = 0
    cpu_us: int = 0
    metered_time_us: int = 0
    """Its time on the clock in the games whose CPU time is known."""

    @property
    def mean_time_us(self) -> float:
        return self.time_us / self.moves

    @property
    def nodes_per_second(self) -> float | None:
        return self.nodes.total / self.nodes.time_us * 1e6 if self.nodes.time_us else None

    def add(self, times_us: Sequence[int], searches: Sequence[SearchFigures | None], limit: Limit) -> None:
        """Count its moves in one game. `searches` is empty if neither engine reported any."""
        self.moves += len(times_us)
        self.time_us += sum(times_us)
        if limit.movetime_ms:
            self.late_moves += sum(time_us > LATE_FACTOR * 1000 * limit.movetime_ms + SPARE_US for time_us in times_us)
        for time_us, search in zip(times_us, searches, strict=False):
            if search:
                self.depth.add(search.depth, time_us, limit.depth, SPARE["depth"])
                self.nodes.add(search.nodes, time_us, limit.nodes, SPARE["nodes"])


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
    for game in games:
        # The sides alternate, so each has every second time.
        for first in range(min(len(game.times_us), 2)):
            name, times_us = game.mover(game.opening_plies + first + 1), game.times_us[first::2]
            by_engine[name].add(times_us, (game.searches or [])[first::2], limits[name])
            by_engine[name].metered_time_us += sum(times_us) if game.cpu_us and not game.fault else 0
        # In a forfeit, the time of the last thought is on no clock.
        for name, cpu_us in zip((game.white, game.black), game.cpu_us or (), strict=False):
            if name in by_engine and not game.fault:
                by_engine[name].cpu_us += cpu_us
    return by_engine


def overrun_notes(by_engine: Mapping[str, SearchStats]) -> list[str]:
    notes = [note for name, stats in by_engine.items() for _, note in overruns(name, stats)]
    if len(notes) > MOST_OVERRUNS_NOTED:
        notes[MOST_OVERRUNS_NOTED - 1 :] = [f"{len(notes) - MOST_OVERRUNS_NOTED + 1} more limits seem ignored too."]
    return notes


def overruns(name: str, stats: SearchStats) -> Iterator[tuple[str, str]]:
    """Each limit that the engine regularly passes, with a note on it."""
    if stats.late_moves > max(HABITUALLY_LATE * stats.moves, FEWEST_LATE_MOVES):
        share = percent(stats.late_moves / stats.moves)
        yield "time", f"{name} took longer than its time on {share} of its moves, though within timeouts.margin."
    for what, figure, amount in (("nodes", stats.nodes, "{:,} nodes"), ("depth", stats.depth, "depth {:,}")):
        if figure.overruns > HABITUAL_SHARE * figure.moves:
            note = (
                f"{name} seems to ignore its limit of {amount.format(figure.limit)}, so its result may be unfair: it "
                f"reported far more on {percent(figure.overruns / figure.moves)} of its moves, "
                f"up to {amount.format(figure.highest)}."
            )
            yield what, note
    if stats.cpu_us > FAR_MORE_CPU * stats.metered_time_us + SPARE_CPU_US:
        note = (
            f"{name} used {microseconds(stats.cpu_us)} of CPU time while its clock ran for "
            f"{microseconds(stats.metered_time_us)}, so it runs several threads or thinks on its opponent's time. "
            "For an equal share, set cores: 1 and pause: true."
        )
        yield "share of the CPU", note


def search_stats_as_json(stats: SearchStats) -> dict[str, float | None]:
    means = {
        "depth": stats.depth.mean,
        "nodes": stats.nodes.mean,
        "nodes_per_second": stats.nodes_per_second,
        "time_us": stats.mean_time_us,
    }
    return {"moves": stats.moves, **{key: mean and round(mean, 2) for key, mean in means.items()}}


def search_stats_cells(by_engine: Mapping[str, SearchStats]) -> tuple[list[str], list[list[str]]]:
    """A heading, and a row for each engine."""
    rows = [
        [
            name,
            "-" if stats.depth.mean is None else f"{stats.depth.mean:.1f}",
            _rounded(stats.nodes.mean),
            _rounded(stats.nodes_per_second),
            microseconds(stats.mean_time_us),
        ]
        for name, stats in by_engine.items()
    ]
    return ["Mean of a move", "Depth", "Nodes", "Nodes/s", "Time"], rows


def _rounded(count: float | None) -> str:
    return "-" if count is None else short_number(float(f"{count:.3g}"))
