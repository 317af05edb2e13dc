"""What was found in a game's moves: mistakes, which the solver proves, and blunders, which a search estimates."""

from dataclasses import dataclass, field

from spline_rules import Game, Side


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

    def mover(self, ply: int) -> str:
        return self.white if Game.turn_at(ply - 1) is Side.WHITE else self.black
