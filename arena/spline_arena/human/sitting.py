"""The dialogue with the person: the board, the prompt and what can be typed at it."""

import sys
from collections.abc import Callable
from textwrap import fill

from rich.text import Text

from spline_rules import Game, IllegalMove, MalformedMove, Outcome, Position, Side

from ..support.text import plural, printable, shorten, suggestion
from ..terminal.board import WIDEST, board, legend
from ..terminal.console import results
from .thinker import Thinker

LONGEST_INPUT = 40
_DRAWS = {"repetition": "the same position came up three times", "move-limit": "the game reached its move limit"}


class Sitting:
    """`adviser` gives the engine behind `hint`, which is started only if it is wanted."""

    def __init__(self, game: Game, side: Side, opponent: Thinker, adviser: Callable[[], Thinker]) -> None:
        self._game = game
        self._side = side
        self._opponent = opponent
        self._adviser = adviser
        self._moves: list[str] = []
        self._commands = {
            "hint": self._hint,
            "undo": self._undo,
            "moves": self._list_moves,
            "new": self._restart,
            "help": self._help,
        }

    @property
    def _position(self) -> Position:
        return self._game.start().after(self._moves)

    def run(self) -> None:
        size = self._game.size
        _say(f"{self._game.name} {size}x{size}: you are {self._side.title()} against {self._opponent.name}.", "bold")
        self._help()
        self._restart()
        while (typed := self._ask()) not in ("quit", "q", "exit", "resign"):
            if typed in self._commands:
                self._commands[typed]()
            elif typed and self._position.outcome:
                _say("The game is over.", "yellow")
            elif typed:
                self._play(typed)
        if self._moves:
            _say(f"The game: {' '.join(self._moves)}")

    def _ask(self) -> str:
        prompt = "undo, new or quit> " if self._position.outcome else f"Your move ({self._side.title()})> "
        try:
            typed = input(prompt)
        except EOFError:
            print()
            return "quit"
        except KeyboardInterrupt:
            print()
            raise
        except UnicodeDecodeError:
            return "?"
        if not sys.stdin.isatty():
            print(printable(typed))
        return shorten("-".join(typed.lower().replace("-", " ").split()), LONGEST_INPUT)

    def _play(self, move: str) -> None:
        try:
            after = self._position.play(move)
        except MalformedMove:
            _say(f"{move!r} is not a move here; {self._guess(move)}", "yellow")
            return
        except IllegalMove as error:
            _say(f"You cannot play {move}: {error}. Try again, or type help.", "yellow")
            return
        self._moves.append(move)
        # A lift can make balls drop, which is hard to follow once the reply is on the board too.
        if after.outcome or "-" in move:
            self._show()
        if not after.outcome:
            self._reply()

    def _guess(self, typed: str) -> str:
        if cells := [move for move in self._position.legal_moves() if move[1:] == typed]:
            return f"the level comes first, so did you mean {' or '.join(cells)}?"
        if typed.isalpha():
            return suggestion(typed, [*self._commands, "quit"])
        return "type a level, a file and a rank, such as 1b2, or moves to list them."

    def _reply(self) -> None:
        with results().status(Text(f"{self._opponent.name} is thinking"), spinner="line"):
            thought = self._opponent.think(self._moves)
        self._moves.append(thought.move)
        _say(f"{self._opponent.name} plays {thought.move}.", "bold")
        self._show()

    def _show(self) -> None:
        position = self._position
        results().print(Text("\n") + board(position, self._moves[-1] if self._moves else None) + "\n", soft_wrap=True)
        if position.outcome:
            _say(self._result(position.outcome), "bold")

    def _result(self, outcome: Outcome) -> str:
        if outcome.winner is None:
            return f"A draw: {_DRAWS.get(outcome.reason, outcome.reason)}."
        winner = "You win" if outcome.winner is self._side else f"{self._opponent.name} wins"
        return f"{winner} as {outcome.winner.title()}, with the line {' '.join(outcome.line)}."

    def _hint(self) -> None:
        if self._position.outcome:
            _say("The game is over.")
            return
        with results().status("Looking for a hint", spinner="line"):
            move, mate = self._adviser().think(self._moves)
        if mate is None:
            _say(f"Hint: try {move}.")
        elif mate > 0:
            _say(f"Hint: {move} wins {'at once' if mate == 1 else f'within {mate} moves'}.")
        else:
            _say(f"Hint: try {move}, though the best replies beat you within {plural(-mate, 'move')}.")

    def _undo(self) -> None:
        own_plies = range(0 if self._side is Side.WHITE else 1, len(self._moves), 2)
        if not own_plies:
            _say("There is no move of yours to undo.", "yellow")
            return
        self._moves, taken = self._moves[: own_plies[-1]], self._moves[own_plies[-1] :]
        _say(f"Took back {' and '.join(taken)}.")
        self._show()

    def _list_moves(self) -> None:
        moves = self._position.legal_moves()
        _say(f"Legal moves: {' '.join(moves)}" if moves else "The game is over.")

    def _restart(self) -> None:
        self._moves = []
        if self._side is Side.WHITE:
            self._show()
        else:
            _say("")
            self._reply()

    def _help(self) -> None:
        _say("To win, fill a row, a column or a long diagonal of any level but the top.")
        _say("To place a ball, type its level, file and rank, such as 1b2.")
        if self._game.name == "spline-plus":
            _say("To move a ball of yours that holds up at most one, type both cells: 1a1-2b2.")
        _say("You can also type hint, undo, moves, new, help or quit.")
        results().print(Text("\n") + legend(), soft_wrap=True)


def _say(text: str, style: str = "") -> None:
    results().print(Text(fill(printable(text), WIDEST, break_on_hyphens=False), style), soft_wrap=True)
