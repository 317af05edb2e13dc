"""A tournament with every default filled in: what a config means, what a run stores and what a worker is sent."""

from dataclasses import dataclass, field, replace
from typing import Literal

from spline_rules import Game, get_game

from ..support.text import duration

BUILTIN_ENGINES = ("random", "greedy", "mcts", "alphabeta", "perfect")
PYTHON = "{python}"
MOST_GAMES = 10**9

SandboxView = Literal["files", "folder"]
"""What an engine in the sandbox sees as its own: the files that its entry names, or its `base` and nothing else.

An entry that a stranger wrote must have the second, as it could name any file.
"""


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
            self.clock_ms is not None and f"{duration(self.clock_ms)} + {duration(self.increment_ms)}",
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
    quit_ms: int = 2000


@dataclass(frozen=True)
class EngineSpec:
    """`command` and `build` are as the user wrote them, and run in `dir`, which is relative to `base`.

    Whatever builds or starts a spec obeys its `sandbox`, `pause` and `memory_bytes`.
    """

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
    outputs: tuple[str, ...] = ()
    sandbox: SandboxView | None = None
    pause: bool = False
    looks_in_base: bool = False
    """Only in runs of format 1, where a word that named no file in `dir` could name one in `base`."""

    @property
    def is_bundled(self) -> bool:
        return self.command == builtin_command(self.command[-1])


def builtin_command(name: str) -> tuple[str, ...]:
    return (PYTHON, "-P", "-m", "spline_engine", name)


@dataclass(frozen=True)
class SprtSettings:
    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05


@dataclass(frozen=True)
class TunedOption:
    """What the config leaves out is filled in from the engine's declaration. Only SPSA has a `c_end` and an `r_end`."""

    name: str
    type: Literal["int", "float"] | None = None
    start: float | None = None
    min: float | None = None
    max: float | None = None
    c_end: float | None = None
    r_end: float | None = None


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
    tune: tuple[TunedOption, ...] = ()
    check: int = 0
    """The games that a tuning plays after its `games`."""
    sandbox: bool = False
    pause: bool = False
    cores: int | None = None
    memory_bytes: int | None = None
    limit: Limit = EngineSpec.limit
    """A league's, for the engines that join it."""
    newest_only: bool = False

    def on_its_terms(self, spec: EngineSpec) -> EngineSpec:
        """An engine that joins from a folder of its own, held to this tournament's sandbox, pause and memory."""
        caps = [cap for cap in (spec.memory_bytes, self.memory_bytes) if cap]
        if self.sandbox:
            return replace(spec, sandbox="folder", pause=True, memory_bytes=self.memory_bytes)
        return replace(spec, pause=self.pause, memory_bytes=min(caps, default=None))

    @property
    def rules(self) -> Game:
        return get_game(self.game, self.size)

    @property
    def board(self) -> str:
        return f"{self.size}x{self.size} {self.game}"

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]
