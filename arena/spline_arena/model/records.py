"""The plain records that pass between the schedule, the referee and the store."""

from dataclasses import dataclass
from textwrap import indent
from typing import NamedTuple

from spline_rules import Game, Side

from .tournament import EngineSpec

FORFEIT_REASONS = ("time", "illegal", "crash")

Opening = tuple[str, ...]
OptionValues = tuple[tuple[str, str], ...]


class Match(NamedTuple):
    """Two engines' games, with ids from `first_id` on. Each pair shares an opening; `first` has White first.

    A side's options are set for this match alone, over those of its config.
    """

    round: int
    first: str
    second: str
    first_id: int
    games: int
    first_opening: int = 0
    first_options: OptionValues = ()
    second_options: OptionValues = ()

    @property
    def ids(self) -> range:
        return range(self.first_id, self.first_id + self.games)


class GameTask(NamedTuple):
    id: int
    white: str
    black: str
    opening: Opening


class Batch(NamedTuple):
    match: Match
    tasks: list[GameTask]
    specs: tuple[EngineSpec, ...] = ()
    """Those of its engines that were not there when the games began."""


@dataclass(frozen=True)
class Fault:
    """Why an engine forfeited. All of it is printable text. In `dialogue`, `>` is to the engine and `<` from it."""

    engine: str
    cause: str
    exit: str | None
    stderr: str
    dialogue: tuple[str, ...]
    reproduce: str
    move_ms: int | None = None
    """The wall time of the move in which it failed. The next two help to tell a slow engine from a busy machine."""
    move_cpu_ms: int | None = None
    load: float | None = None
    """The machine's load average over the last minute, for each core."""


class GameRecord(NamedTuple):
    """A finished game. Ids count from 1, and games 2k-1 and 2k are a colour-swapped pair.

    `moves` is the whole game and holds only legal moves. `times_us` and `reports` have one item for each move after
    the opening; a report is the `info` line that stands for its search. `winner` is `white`, `black` or None.
    """

    id: int
    round: int
    white: str
    black: str
    moves: list[str]
    opening_plies: int
    winner: str | None
    reason: str
    times_us: list[int]
    reports: list[str | None]
    fault: Fault | None = None
    worker: str | None = None
    cpu_us: tuple[int, int] | None = None
    """White's and Black's, where the system tells."""
    ended: int | None = None
    """The time of day, in seconds since 1970, if it is known."""
    voided: str | None = None
    """Why the game was taken out of the ratings."""
    transcript: str | None = None
    """Only under `--log`, on its way to a file. The store does not keep it."""
    warnings: tuple[str, ...] = ()
    """What the engines newly warned of, each after its engine's name, on its way to the user. Not kept either."""

    def mover(self, ply: int) -> str:
        """The engine that moves at a ply, counted from 1."""
        return self.white if Game.turn_at(ply - 1) is Side.WHITE else self.black


def describe_fault(fault: Fault, with_command: bool = True) -> str:
    lines = [f"{fault.engine} {fault.cause}"]
    if fault.exit:
        lines.append(f"Process: {fault.exit}")
    if fault.move_ms is not None:
        cpu = "" if fault.move_cpu_ms is None else f", with {fault.move_cpu_ms:,} ms of CPU time"
        lines.append(f"The move took {fault.move_ms:,} ms{cpu}. The machine's load was {fault.load} for each core.")
    if fault.stderr:
        lines += ["End of stderr:", indent(fault.stderr, "  ")]
    if fault.dialogue:
        lines += ["Last protocol lines (> to the engine, < from it):", indent("\n".join(fault.dialogue), "  ")]
    if fault.reproduce and with_command:
        lines += ["To reproduce:", f"  {fault.reproduce}"]
    return "\n".join(lines)
