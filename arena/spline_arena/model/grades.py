"""What was found in a game's moves: mistakes, which the solver proves, and blunders, which a search estimates."""

from dataclasses import dataclass, field
from typing import Literal

from spline_rules import Game, Side

LEAST_BLUNDER = 0.2
"""How much of its side's expected score a move must lose to be a blunder."""


@dataclass(frozen=True)
class Mistake:
    """A move that threw a win away, and the moves known to keep it. Ply 1 is the first move of the game."""

    ply: int
    move: str
    winning: list[str]


@dataclass(frozen=True)
class Blunder:
    """A move after which, by the judge's search, its side expects a much lower score. Scores are from 0 to 1."""

    ply: int
    move: str
    better: str
    before: float
    after: float


@dataclass(frozen=True)
class Slip:
    """Any move that had `better` ones. An inaccuracy is estimated as a blunder is, but costs less.

    `before` and `after` are its side's expected score. For a shortening, which is a move that makes a proved loss
    come sooner, they are the game's last ply with best play.
    """

    kind: Literal["mistake", "blunder", "inaccuracy", "shortening"]
    ply: int
    move: str
    better: list[str]
    before: float
    after: float

    @property
    def cost(self) -> float:
        return self.before - self.after


@dataclass(frozen=True)
class GameGrade:
    """Plies `first_ply` to `last_ply` are the engines' own.

    The first `unsolved` of them were beyond what the solver proves in `time_ms`, and only those can be blunders.
    """

    id: int
    white: str
    black: str
    first_ply: int
    last_ply: int
    unsolved: int
    time_ms: int | None
    decisions: list[int]
    mistakes: list[Mistake]
    blunders: list[Blunder] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    """White's expected score just before each of the unsolved plies, and then after the last of them."""
    judge: str | None = None
    """The engine and the limit that gave the chances, in words."""
    lesser_slips: list[Slip] | None = None
    """The loser's largest inaccuracy and shortening, or None if they have not been looked for."""

    def mover(self, ply: int) -> str:
        return self.white if Game.turn_at(ply - 1) is Side.WHITE else self.black
