"""A tournament with every default filled in: what a config means, what a run stores and what a worker is sent."""

from dataclasses import dataclass, field

from spline_rules import Game, get_game

from ..support.text import duration

BUILTIN_ENGINES = ("random", "greedy", "mcts", "alphabeta", "perfect")
PYTHON = "{python}"


@dataclass(frozen=True)
class Limit:
    movetime_ms: int | None = None
    nodes: int | None = None
    depth: int | None = None
    clock_ms: int | None = None
    increment_ms: int = 0

    @property
    def is_timed(self) -> bool:
        return self.movetime_ms is not None or self.clock_ms is not None

    def __str__(self) -> str:
        parts = [
            self.movetime_ms and f"{duration(self.movetime_ms)} a move",
            self.clock_ms and f"{duration(self.clock_ms)} + {duration(self.increment_ms)}",
            self.nodes and f"{self.nodes:,} nodes",
            self.depth and f"depth {self.depth}",
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Timeouts:
    startup_ms: int = 10_000
    move_ms: int = 60_000
    margin_ms: int = 100
    build_ms: int = 600_000


@dataclass(frozen=True)
class EngineSpec:
    """`command` and `build` are as the user wrote them; relative paths start from `base`, the config's folder."""

    name: str
    command: tuple[str, ...]
    limit: Limit = Limit(movetime_ms=100)
    base: str = "."
    dir: str = "."
    build: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    memory_bytes: int | None = None


def builtin_command(name: str) -> tuple[str, ...]:
    return (PYTHON, "-P", "-m", "spline_engine", name)


@dataclass(frozen=True)
class SprtSettings:
    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05


@dataclass(frozen=True)
class Tournament:
    """`games` is per match. `openings` only says where they came from; the run holds the openings themselves."""

    engines: tuple[EngineSpec, ...]
    name: str = "tournament"
    game: str = "spline"
    size: int = 4
    format: str = "round-robin"
    games: int = 40
    openings: str = "none"
    concurrency: int | None = None
    seed: int = 1
    timeouts: Timeouts = Timeouts()
    rounds: int | None = None
    sprt: SprtSettings = SprtSettings()

    @property
    def rules(self) -> Game:
        return get_game(self.game, self.size)

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]
