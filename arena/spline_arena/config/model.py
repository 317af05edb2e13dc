"""The keys of a config. The JSON Schema is generated from here."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationInfo, field_validator, model_validator

from spline_rules import game_names, get_game
from spline_rules.geometry import SIZES

from ..formats import FORMATS
from ..model.tournament import BUILTIN_ENGINES, MOST_GAMES, PYTHON, SprtSettings, Timeouts, Tournament
from ..support.text import printable
from .fields import (
    LONGEST_NAME,
    CommandLine,
    Line,
    Memory,
    Name,
    Switch,
    Text,
    milliseconds,
    number_between,
    one_of,
    scalar,
    whole_number,
)
from .tuned_options import TunedOptions

MOST_ENGINES = 1000
MOST_CONCURRENCY = 1024
MOST_RANDOM_PLIES = 200
MAY_BE_EMPTY = ("timeouts", "sprt", "options", "env", "files", "outputs")

Count = Annotated[int, *whole_number(1, 10**15)]
Milliseconds = Annotated[int, *milliseconds()]
MillisecondsOrZero = Annotated[int, *milliseconds(least=0)]
Elo = Annotated[float, *number_between(-1000, 1000)]
ErrorRate = Annotated[float, *number_between(0, 0.5)]


def about(description: str, default: Any = None) -> Any:
    return Field(default, description=description)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_sections(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key not in MAY_BE_EMPTY}


class LimitSection(Section):
    """How long an engine may think about a move."""

    movetime: Annotated[int, *milliseconds(bare=True)] = about("Time for each move. A bare number is milliseconds.")
    nodes: Count = about("Nodes for each move; playouts, for mcts.")
    depth: Count = about("Depth in plies for each move.")
    clock: MillisecondsOrZero = about("Time for the whole game. It may be 0s with an increment.")
    increment: MillisecondsOrZero = about("Added to the clock after each move.", 0)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.increment and self.clock is None:
            raise ValueError("an increment needs a clock, as in {clock: 2s, increment: 20ms}")
        if self.clock == 0 and not self.increment:
            raise ValueError("a clock of 0s needs an increment, as in {clock: 0s, increment: 100ms}")
        if self.movetime and self.clock is not None:
            raise ValueError("give movetime or clock, not both")
        if not (self.movetime or self.nodes or self.depth or self.clock or self.increment):
            raise ValueError("give movetime, nodes, depth or clock")
        return self


class TimeoutsSection(Section):
    """How long the arena waits."""

    startup: Milliseconds = about("For the handshake, and for each isready.", Timeouts.startup_ms)
    move: Milliseconds = about("For a move that has only a nodes or depth limit.", Timeouts.move_ms)
    margin: MillisecondsOrZero = about("How late a move may be before it loses on time.", Timeouts.margin_ms)
    build: Milliseconds = about("For an engine's build.", Timeouts.build_ms)
    quit: MillisecondsOrZero = about("For an engine to exit after quit, before it is killed.", Timeouts.quit_ms)


class SprtSection(Section):
    """The two hypotheses about the first engine's Elo advantage, and the error rates."""

    elo0: Elo = about("The advantage under H0.", SprtSettings.elo0)
    elo1: Elo = about("The advantage under H1.", SprtSettings.elo1)
    alpha: ErrorRate = about("The chance of accepting H1 when H0 holds.", SprtSettings.alpha)
    beta: ErrorRate = about("The chance of accepting H0 when H1 holds.", SprtSettings.beta)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.elo1 <= self.elo0:
            raise ValueError(f"elo1 ({self.elo1:g}) must be greater than elo0 ({self.elo0:g})")
        return self


class EngineIdentity(Section):
    """The keys that an engine's name depends on. They are read apart too, to find duplicates despite other errors."""

    model_config = ConfigDict(extra="ignore")

    name: Name = about("Its name in the tables. Defaults to that of the bundled engine or the program.")
    builtin: Annotated[str, *one_of(BUILTIN_ENGINES)] = about("A bundled engine.")
    command: CommandLine = about("A program and its arguments; no shell is used. {python} is the arena's interpreter.")

    @property
    def shown_name(self) -> str:
        """Of a command, the script if there is one, or else the program."""
        words = [Path(word) for word in self.command or () if word != PYTHON and not word.startswith("-")]
        program = next((word for word in words if word.suffix[1:].isalpha()), words[0]).stem if words else "engine"
        return self.name or self.builtin or printable(program)[:LONGEST_NAME] or "engine"


class EngineSection(EngineIdentity):
    """One engine: a bundled engine or a command."""

    model_config = ConfigDict(extra="forbid")

    build: CommandLine = about("Run once before the games.", ())
    limit: LimitSection = about("Replaces the tournament's limit.")
    options: dict[Line, Line] = about("Sent with setoption.", {})
    dir: Text = about("The working folder, relative to this file.", ".")
    env: dict[Line, Text] = about("Added to the arena's environment.", {})
    files: list[Text] = about("Files or folders that it needs, beyond those that command and build name.", [])
    outputs: list[Text] = about("Files or folders that it writes, which are no part of the program.", [])
    memory: Memory = about("A cap on the memory that it has in use. Replaces the tournament's.")

    @field_validator("options")
    @classmethod
    def _leave_the_game_alone(cls, options: dict[str, str]) -> dict[str, str]:
        for name in options:
            if name.lower() in ("game", "size"):
                raise ValueError(f"the arena sets {name} itself; write {name.lower()}: at the top of the config")
        return options

    @field_validator("env")
    @classmethod
    def _variable_names(cls, env: dict[str, str]) -> dict[str, str]:
        if any("=" in name or not name for name in env):
            raise ValueError("write each variable as NAME: value")
        return env

    @model_validator(mode="after")
    def _one_program(self) -> Self:
        if bool(self.builtin) == bool(self.command):
            raise ValueError(f"give either command, or builtin with one of {', '.join(BUILTIN_ENGINES)}")
        return self


class RandomOpenings(Section):
    """Openings of random moves."""

    random: Annotated[int, *whole_number(1, MOST_RANDOM_PLIES)] = Field(description="The plies of each opening.")


def _openings(value: Any) -> str | RandomOpenings:
    """Not left to a union, which would report a mistake once for each form."""
    return RandomOpenings.model_validate(value) if isinstance(value, dict) else scalar(value)


class BookKeys(Section):
    """The keys that a book depends on. They are read apart too, so that a book is checked despite other errors."""

    model_config = ConfigDict(extra="ignore")

    game: Annotated[str, *one_of(game_names())] = about("The game.", Tournament.game)
    size: Annotated[int, *whole_number(min(SIZES), max(SIZES))] = about("The side of the base.", Tournament.size)
    openings: Annotated[
        str | RandomOpenings, PlainValidator(_openings, json_schema_input_type=Text | RandomOpenings)
    ] = about("hard (the default where a book is bundled), random, {random: PLIES}, none, or a book's path.")

    @field_validator("size")
    @classmethod
    def _suits_the_game(cls, size: int, info: ValidationInfo) -> int:
        return get_game(info.data.get("game", Tournament.game), size).size


class Config(BookKeys):
    """A spline-arena tournament."""

    model_config = ConfigDict(extra="forbid")

    fewest_engines: ClassVar[int] = 2

    name: Name = about("Defaults to the file's name.")
    format: Annotated[str, *one_of(FORMATS)] = about("Who plays whom.", Tournament.format)
    games: Annotated[int, *whole_number(2, MOST_GAMES, even=True)] = about(
        "Games in each match, in colour-swapped pairs: 40. For sprt, the most to play: 10,000."
    )
    rounds: Annotated[int, *whole_number(1, MOST_ENGINES)] = about("For swiss. Defaults to log2 of the field.")
    sprt: SprtSection = about("For sprt.")
    tune: TunedOptions = about("For arena tune: the options' names, their ranges by name, or OpenBench's lines.", ())
    check: Annotated[int, *whole_number(2, MOST_GAMES, even=True)] = about(
        "For arena tune: the games of the tuned values against the starting ones. A fifth of games, and at least 100.",
        0,
    )
    newest_only: Switch = about("For a league: a new version retires the older ones of its name.", False)
    limit: LimitSection = about("For engines without their own. Defaults to a movetime of 100ms.")
    concurrency: Annotated[int, *whole_number(1, MOST_CONCURRENCY)] = about("Games at once. Defaults to the cores.")
    cores: Annotated[int, *whole_number(1, MOST_CONCURRENCY)] = about("Cores that each game has to itself.")
    sandbox: Switch = about("Build and run every engine in a sandbox, paused off its turn.", Tournament.sandbox)
    pause: Switch = about("Give an engine no CPU off its turn. The sandbox always does this.", Tournament.pause)
    memory: Memory = about("A cap on the memory in use, for engines without their own. In the sandbox: 1GB.")
    seed: Annotated[int, *whole_number(0, 2**64)] = about(
        "Chooses the openings and seeds the engines.", Tournament.seed
    )
    timeouts: TimeoutsSection = about("How long the arena waits.")
    engines: list[EngineSection] = Field(
        description="Two or more; for arena tune, one.", json_schema_extra={"minItems": 1}
    )

    @field_validator(*(key for kind in FORMATS.values() for key in kind.own_keys))
    @classmethod
    def _suits_the_format(cls, value: Any, info: ValidationInfo) -> Any:
        needed = next(name for name, kind in FORMATS.items() if info.field_name in kind.own_keys)
        if info.data.get("format", needed) != needed:
            raise ValueError(f"it only applies with format: {needed}")
        return value
