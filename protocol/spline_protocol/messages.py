"""What the arena and an engine say to each other. Moves are opaque tokens; times are in milliseconds."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

OptionValue = int | float | bool | str
EMPTY = "<empty>"
LARGEST_SCORE = 2**31 - 1


@dataclass(frozen=True)
class Limits:
    """The limits of one search. Player 1 is White. Whichever limit is reached first ends the search."""

    movetime: int | None = None
    depth: int | None = None
    nodes: int | None = None
    p1time: int | None = None
    p2time: int | None = None
    p1inc: int | None = None
    p2inc: int | None = None
    infinite: bool = False


@dataclass(frozen=True)
class Score:
    """A score for the side to move: hundredths of a point, or a win in so many own moves (negative when losing).

    A decimal is rounded, and an infinite one becomes the largest score. Any other value is left as it is.
    """

    unit: Literal["cp", "mate"]
    value: int

    def __post_init__(self) -> None:
        if type(self.value) is not int and hasattr(self.value, "__float__") and not math.isnan(self.value):
            number = max(-LARGEST_SCORE, min(float(self.value), LARGEST_SCORE))
            # Half a move is a move: a mate in 0 would not say who wins.
            whole = round(number) if self.unit == "cp" else math.ceil(number) if number > 0 else math.floor(number)
            object.__setattr__(self, "value", whole)

    def __str__(self) -> str:
        return f"{self.unit} {self.value}"


class Signal(StrEnum):
    """A command that is one word."""

    UGI = "ugi"
    UCI = "uci"
    IS_READY = "isready"
    NEW_GAME = "uginewgame"
    STOP = "stop"
    QUIT = "quit"
    DISPLAY = "d"


class Ok(StrEnum):
    """A reply that is one word."""

    UGI = "ugiok"
    UCI = "uciok"
    READY = "readyok"


@dataclass(frozen=True)
class SetOption:
    """Gives an option a value or, with none, presses a button."""

    name: str
    value: str | None = None


@dataclass(frozen=True)
class SetPosition:
    """The moves from the start, or from a FEN."""

    moves: tuple[str, ...] = ()
    fen: str | None = None


@dataclass(frozen=True)
class Go:
    """Asks for a move. `searchmoves` are the legal moves, for an engine that asks for them; the SDK does not."""

    limits: Limits
    searchmoves: tuple[str, ...] = ()


@dataclass(frozen=True)
class GoPerft:
    """Asks how many sequences of so many moves there are."""

    depth: int


@dataclass(frozen=True)
class GoSolve:
    """Asks for the value of the position; with `distance`, for how soon the game ends; with `all`, for every win."""

    movetime: int | None = None
    distance: bool = False
    all: bool = False


@dataclass(frozen=True)
class Query:
    """Asks whose turn it is, whether the game is over, or who won."""

    topic: str


@dataclass(frozen=True)
class Id:
    """The engine's name or author."""

    field: str
    value: str


@dataclass(frozen=True)
class Option:
    """A setting that an engine declares in its handshake.

    A spin takes whole numbers, unless its default or a bound is a float. A button has no value: it is pressed.
    """

    name: str
    type: Literal["spin", "check", "combo", "string", "button"]
    default: OptionValue = ""
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()

    @property
    def is_decimal(self) -> bool:
        return self.type == "spin" and any(isinstance(number, float) for number in (self.default, self.min, self.max))

    def read(self, text: str) -> OptionValue:
        """The value that `text` stands for, which for a button is whether to press it. Raises ValueError if none."""
        if text == EMPTY:
            text = ""
        match self.type:
            case "string":
                return text
            case "spin":
                return self._read_number(text)
            case "combo":
                return self._read_choice(text, self.choices)
            case "button" if not text:
                return True
        return self._read_choice(text, ("true", "false")) == "true"

    def _read_choice(self, text: str, choices: tuple[str, ...]) -> str:
        if text in choices:
            return text
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError(f"{self.name} must be one of {', '.join(choices)}, not {text!r}")

    def _read_number(self, text: str) -> float:
        try:
            number = float(text) if self.is_decimal else int(text)
        except ValueError:
            number = math.nan
        if isinstance(number, float) and not math.isfinite(number):
            raise ValueError(f"{self.name} must be a {'number' if self.is_decimal else 'whole number'}, not {text!r}")
        if self.min is not None and number < self.min:
            raise ValueError(f"{self.name} must be at least {self.min}, not {number}")
        if self.max is not None and number > self.max:
            raise ValueError(f"{self.name} must be at most {self.max}, not {number}")
        return number


@dataclass(frozen=True)
class Info:
    """A report on a search. `multipv` ranks its line of play, from 1; with a `bound`, its score is not exact."""

    depth: int | None = None
    score: Score | None = None
    nodes: int | None = None
    nps: int | None = None
    hashfull: int | None = None
    time: int | None = None
    currmove: str | None = None
    pv: tuple[str, ...] = ()
    string: str | None = None
    multipv: int | None = None
    bound: Literal["lower", "upper"] | None = None


@dataclass(frozen=True)
class BestMove:
    """The answer to `Go`."""

    move: str


@dataclass(frozen=True)
class Response:
    """The answer to `Query`."""

    answer: str


@dataclass(frozen=True)
class NodeCount:
    """The answer to `GoPerft`."""

    nodes: int


@dataclass(frozen=True)
class Solved:
    """The value of a position for the side to move; a win comes with a winning move."""

    value: Literal["win", "loss", "unknown"]
    move: str | None = None
    winning: tuple[str, ...] = ()
    """Every winning move, if they were asked for."""


NO_SCORE = "info score none"
"""Takes back the scores that a search has reported, as they are not those of its move."""

SearchCommand = Go | GoPerft | GoSolve
Command = Signal | SetOption | SetPosition | Query | SearchCommand
Reply = Ok | Id | Option | Info | BestMove | Response | NodeCount | Solved
