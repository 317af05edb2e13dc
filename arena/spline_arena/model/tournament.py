"""A tournament with every default filled in: what a config means, what a run stores and what a worker is sent.

Each field that is declared with `key` is a config key, and is declared nowhere else.
"""

from dataclasses import MISSING, dataclass, replace
from typing import Literal, get_args

from spline_rules import Game, get_game
from spline_rules.geometry import SIZES

from ..support.text import duration
from .keys import (
    COMMAND,
    FOLDER,
    LINE,
    MEMORY,
    MOMENT,
    NAME,
    PATH,
    SWITCH,
    TEXT,
    key,
    milliseconds,
    number_between,
    one_of,
    whole_number,
)

BUILTIN_ENGINES = ("random", "greedy", "mcts", "alphabeta", "perfect")
PYTHON = "{python}"
MOST_GAMES = 10**9
MOST_ENGINES = 1000

SandboxView = Literal["files", "folder"]
"""What an engine in the sandbox sees as its own: the files that its config names, or its `base` and nothing else.

An engine whose config a stranger wrote must have the second, as it could name any file.
"""

_COUNT = whole_number(1, 10**15)
_GAMES = whole_number(2, MOST_GAMES, even=True)
_CORES = whole_number(1, 1024)
_ELO = number_between(-1000, 1000)
_ERROR_RATE = number_between(0, 0.5)


@dataclass(frozen=True)
class Limit:
    """How long an engine may think about a move."""

    movetime_ms: int | None = key(milliseconds(bare=True), None, "Time for each move. A bare number is milliseconds.")
    nodes: int | None = key(_COUNT, None, "Nodes for each move; playouts, for mcts.")
    depth: int | None = key(_COUNT, None, "Depth in plies for each move.")
    clock_ms: int | None = key(milliseconds(least=0), None, "Time for the whole game. It may be 0s with an increment.")
    increment_ms: int = key(milliseconds(least=0), 0, "Added to the clock after each move.")

    def validate(self) -> None:
        if self.increment_ms and self.clock_ms is None:
            raise ValueError("an increment needs a clock, as in {clock: 2s, increment: 20ms}")
        if self.clock_ms == 0 and not self.increment_ms:
            raise ValueError("a clock of 0s needs an increment, as in {clock: 0s, increment: 100ms}")
        if self.movetime_ms and self.clock_ms is not None:
            raise ValueError("give movetime or clock, not both")
        if self == Limit():
            raise ValueError("give movetime, nodes, depth or clock")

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


USUAL_LIMIT = Limit(movetime_ms=100)


@dataclass(frozen=True)
class Timeouts:
    """How long the arena waits."""

    startup_ms: int = key(milliseconds(), 10_000, "For the handshake, and for each isready.")
    move_ms: int = key(milliseconds(), 60_000, "For a move that has only a nodes or depth limit.")
    margin_ms: int = key(milliseconds(least=0), 100, "How late a move may be before it loses on time.")
    build_ms: int = key(milliseconds(), 600_000, "For an engine's build.")
    quit_ms: int = key(milliseconds(least=0), 2000, "For an engine to exit after quit, before it is killed.")


@dataclass(frozen=True)
class EngineSpec:
    """One engine: a bundled engine or a command.

    `command` and `build` are as the user wrote them, and run in `dir`. Whatever builds or starts a spec obeys its
    `sandbox`, `pause` and `memory_bytes`.
    """

    name: str = key(NAME, MISSING, "Its name in the tables. Defaults to that of the bundled engine or the program.")
    command: tuple[str, ...] = key(
        COMMAND, MISSING, "A program and its arguments; no shell is used. {python} is the arena's interpreter."
    )
    limit: Limit = key(Limit, USUAL_LIMIT, "Replaces the tournament's limit.")
    base: str = key(PATH, ".", "Takes the place of this file's folder. A run's config.yaml has it.")
    dir: str = key(FOLDER, ".", "The working folder, relative to this file.")
    build: tuple[str, ...] = key(COMMAND, (), "Run once before the games.")
    files: tuple[str, ...] = key([TEXT], (), "Files or folders that it needs, beyond those that its commands name.")
    env: dict[str, str] = key({str: TEXT}, {}, "Added to the arena's environment.")
    options: dict[str, str] = key({str: LINE}, {}, "Sent with setoption.")
    memory_bytes: int | None = key(MEMORY, None, "A cap on the memory that it has in use. Replaces the tournament's.")
    outputs: tuple[str, ...] = key([TEXT], (), "Files or folders that it writes, which are no part of the program.")
    sandbox: SandboxView | None = key(
        one_of(get_args(SandboxView)),
        None,
        "In the sandbox: only the files that it names, or only its base folder. A run's config.yaml has it.",
        name="sees",
    )
    hide_bundled: bool = key(
        SWITCH, False, "In the sandbox: keep the bundled engines out of its sight. A contest's entries have it."
    )
    pause: bool = False

    @property
    def is_bundled(self) -> bool:
        return self.command == builtin_command(self.command[-1])


def builtin_command(name: str) -> tuple[str, ...]:
    return (PYTHON, "-P", "-m", "spline_engine", name)


@dataclass(frozen=True)
class SprtSettings:
    """The two hypotheses about the first engine's Elo advantage, and the error rates."""

    elo0: float = key(_ELO, 0.0, "The advantage under H0, in logistic Elo.")
    elo1: float = key(_ELO, 20.0, "The advantage under H1, in logistic Elo.")
    alpha: float = key(_ERROR_RATE, 0.05, "The chance of accepting H1 when H0 holds.")
    beta: float = key(_ERROR_RATE, 0.05, "The chance of accepting H0 when H1 holds.")

    def validate(self) -> None:
        if self.elo1 <= self.elo0:
            raise ValueError(f"elo1 ({self.elo1:g}) must be greater than elo0 ({self.elo0:g})")


@dataclass(frozen=True)
class TunedOption:
    """An option to tune.

    What the config leaves out is filled in from the engine's declaration. Only SPSA has a `c_end` and an `r_end`.
    """

    name: str
    type: Literal["int", "float"] | None = None
    start: float | None = None
    min: float | None = None
    max: float | None = None
    c_end: float | None = None
    r_end: float | None = None


@dataclass(frozen=True)
class Tournament:
    """A spline-arena tournament.

    `openings` only says where they came from; the run holds the openings themselves.
    """

    engines: tuple[EngineSpec, ...] = key([EngineSpec], MISSING, "Two or more; for arena tune, one.")
    name: str = key(NAME, "tournament", "Defaults to the file's name.")
    note: str | None = key(TEXT, None, "What the run is for, for its report and the list of runs.")
    game: str = key(None, "spline", "The game.")
    size: int = key(whole_number(min(SIZES), max(SIZES)), 4, "The side of the base.")
    format: str = key(None, "round-robin", "Who plays whom.")
    games: int = key(_GAMES, 40, "Games in each match, in colour-swapped pairs: 40. For sprt, the most: 10,000.")
    openings: str = key(
        None, "none", "hard (the default where a book is bundled), random, {random: PLIES}, none, or a book's path."
    )
    concurrency: int | None = key(_CORES, None, "Games at once. Defaults to the cores.")
    seed: int = key(whole_number(0, 2**64), 1, "Chooses the openings and seeds the engines.")
    timeouts: Timeouts = key(Timeouts, Timeouts(), "How long the arena waits.")
    rounds: int | None = key(
        whole_number(1, MOST_ENGINES), None, "For swiss. Defaults to log2 of the field.", only_with_format="swiss"
    )
    sprt: SprtSettings = key(SprtSettings, SprtSettings(), "For sprt.", only_with_format="sprt")
    tune: tuple[TunedOption, ...] = key(
        None,
        (),
        "For arena tune: the options' names, their ranges by name, or OpenBench's or fishtest's lines.",
        only_with_format="tuning",
    )
    check: int = key(
        _GAMES,
        0,
        "For arena tune: the games of the tuned values against the starting ones. A fifth of games, and at least 100.",
        only_with_format="tuning",
    )
    sandbox: bool = key(SWITCH, False, "Build and run every engine in a sandbox, paused off its turn.")
    pause: bool = key(SWITCH, False, "Give an engine no CPU off its turn. The sandbox always does this.")
    cores: int | None = key(_CORES, None, "Cores that each game has to itself.")
    memory_bytes: int | None = key(MEMORY, None, "A memory cap for engines without their own. In the sandbox: 1GB.")
    limit: Limit = key(Limit, USUAL_LIMIT, "For engines without their own. Defaults to a movetime of 100ms.")
    newest_only: bool = key(
        SWITCH, False, "For a league: a new version retires the older ones of its name.", only_with_format="league"
    )
    roster: str | None = key(
        PATH,
        None,
        "Makes a league a contest: a CSV with id and name. Then sandbox and newest_only default to true.",
        only_with_format="league",
    )
    deadline: str | None = key(
        MOMENT, None, "For a contest: a clone is taken as it was then, and uploads close.", only_with_format="league"
    )
    earlier_lengths: tuple[int, ...] = ()
    """The `games` that a tuning had before each time that it was lengthened."""
    seeds_by_pair: bool = False
    """Whether both games of a pair have the same seeds, so that two engines that are alike play the same moves."""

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
    def limits(self) -> str:
        """Its engines' limits, in a few words."""
        limits = dict.fromkeys(engine.limit for engine in self.engines) or [self.limit]
        return " or ".join(map(str, limits)) if len(limits) <= 2 else "various limits"

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]
