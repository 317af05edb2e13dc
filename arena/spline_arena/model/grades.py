"""What the solver made of a game's moves."""

from dataclasses import dataclass

from spline_rules import Game, Side


@dataclass(frozen=True)
class Mistake:
    """A move that threw a win away, and the moves known to keep it. Ply 1 is the first move of the game."""

    ply: int
    move: str
    winning: list[str]


@dataclass(frozen=True)
class GameGrade:
    """Plies `first_ply` to `last_ply` are the engines' own. The first `unsolved` of them were beyond `time_ms`."""

    id: int
    white: str
    black: str
    first_ply: int
    last_ply: int
    unsolved: int
    time_ms: int | None
    decisions: list[int]
    mistakes: list[Mistake]

    def mover(self, ply: int) -> str:
        return self.white if Game.turn_at(ply - 1) is Side.WHITE else self.black
