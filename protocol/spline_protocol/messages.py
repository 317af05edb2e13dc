"""What the arena and an engine say to each other. Moves are opaque tokens; times are in milliseconds."""

from dataclasses import dataclass
from typing import Literal

OptionValue = int | bool | str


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
    """A score for the side to move: hundredths of a point, or a win in so many own moves (negative when losing)."""

    unit: Literal["cp", "mate"]
    value: int

    def __str__(self) -> str:
        return f"{self.unit} {self.value}"


@dataclass(frozen=True)
class Signal:
    """A message that is one word, such as `isready` or `ugiok`."""

    word: str


@dataclass(frozen=True)
class SetOption:
    name: str
    value: str


@dataclass(frozen=True)
class SetPosition:
    moves: tuple[str, ...] = ()
    fen: str | None = None


@dataclass(frozen=True)
class Go:
    limits: Limits


@dataclass(frozen=True)
class GoPerft:
    depth: int


@dataclass(frozen=True)
class GoSolve:
    movetime: int | None = None
    distance: bool = False


@dataclass(frozen=True)
class Query:
    topic: str


@dataclass(frozen=True)
class Id:
    field: str
    value: str


@dataclass(frozen=True)
class Option:
    """A setting that an engine declares in its handshake."""

    name: str
    type: Literal["spin", "check", "combo", "string"]
    default: OptionValue
    min: int | None = None
    max: int | None = None
    choices: tuple[str, ...] = ()

    def read(self, text: str) -> OptionValue:
        """The value that `text` stands for. Raises ValueError if this option cannot take it."""
        if self.type == "string":
            return text
        if self.type == "spin":
            return self._read_number(text)
        allowed = ("true", "false") if self.type == "check" else self.choices
        for choice in allowed:
            if choice.lower() == text.lower():
                return choice == "true" if self.type == "check" else choice
        raise ValueError(f"{self.name} must be one of {', '.join(allowed)}, not {text!r}")

    def _read_number(self, text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            raise ValueError(f"{self.name} must be a whole number, not {text!r}") from None
        if self.min is not None and number < self.min:
            raise ValueError(f"{self.name} must be at least {self.min}, not {number}")
        if self.max is not None and number > self.max:
            raise ValueError(f"{self.name} must be at most {self.max}, not {number}")
        return number


@dataclass(frozen=True)
class Info:
    depth: int | None = None
    score: Score | None = None
    nodes: int | None = None
    nps: int | None = None
    hashfull: int | None = None
    time: int | None = None
    currmove: str | None = None
    pv: tuple[str, ...] = ()
    string: str | None = None


@dataclass(frozen=True)
class BestMove:
    move: str


@dataclass(frozen=True)
class Response:
    answer: str


@dataclass(frozen=True)
class NodeCount:
    nodes: int


@dataclass(frozen=True)
class Solved:
    """The value of a position for the side to move; a win comes with a winning move."""

    value: Literal["win", "loss", "unknown"]
    move: str | None = None


UGI = Signal("ugi")
UCI = Signal("uci")
IS_READY = Signal("isready")
NEW_GAME = Signal("uginewgame")
STOP = Signal("stop")
QUIT = Signal("quit")
DISPLAY = Signal("d")
UGI_OK = Signal("ugiok")
UCI_OK = Signal("uciok")
READY_OK = Signal("readyok")

SearchCommand = Go | GoPerft | GoSolve
Command = Signal | SetOption | SetPosition | Query | SearchCommand
Reply = Signal | Id | Option | Info | BestMove | Response | NodeCount | Solved
