"""An engine for @GAME@. It asks the arena for the legal moves, so it plays before it knows any rules."""

import math
import random
import sys
from typing import NamedTuple

GREETING = """\
id name Python starter
id author you
option name Game type combo default @GAME@ var @GAME@
option name Size type spin default 4 min 3 max 6
option name Seed type spin default 0 min 0 max 2147483647
option name SearchMoves type check default true
ugiok"""


class Board:
    def __init__(self, size: int) -> None:
        self.size = size
        self.white_to_move = True

    def play(self, move: str) -> None:
        """THE RULES GO HERE. This is given each move of the game in turn, from the empty board. Track the balls."""
        self.white_to_move = not self.white_to_move


class Limits(NamedTuple):
    milliseconds: float
    nodes: float
    depth: float


def choose_move(board: Board, legal: list[str], limits: Limits) -> str:
    """THE SEARCH GOES HERE. Return one of the legal moves within the limits. Print your own messages to sys.stderr."""
    return random.choice(legal)


def words_after(words: list[str], key: str) -> list[str]:
    return words[words.index(key) + 1 :] if key in words else []


def number_after(words: list[str], key: str, otherwise: float = math.inf) -> float:
    return int(rest[0]) if (rest := words_after(words, key)) else otherwise


def read_limits(words: list[str], white: bool) -> Limits:
    """On a clock, a move takes a twentieth of the time left and half of the increment, but never most of that time."""
    nodes, depth = number_after(words, "nodes"), number_after(words, "depth")
    clock = number_after(words, "p1time" if white else "p2time")
    increment = number_after(words, "p1inc" if white else "p2inc", 0)
    movetime = number_after(words, "movetime", math.inf if min(nodes, depth, clock) < math.inf else 100)
    return Limits(min(movetime, clock / 20 + increment / 2, clock / 2), nodes, depth)


def main() -> None:
    board = Board(4)
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print(GREETING)
            case ["setoption", "name", "Size", "value", size]:
                board = Board(int(size))
            case ["setoption", "name", "Seed", "value", seed]:
                random.seed(int(seed))
            case ["isready"]:
                print("readyok")
            case ["position", *words]:
                board = Board(board.size)
                for move in words_after(words, "moves"):
                    board.play(move)
            case ["go", *words]:
                legal, limits = words_after(words, "searchmoves"), read_limits(words, board.white_to_move)
                print("bestmove", choose_move(board, legal, limits) if legal else "none")
            case ["quit"]:
                return
        sys.stdout.flush()  # Without this, the arena never sees the answer.


if __name__ == "__main__":
    main()
