"""The dialogue with the person: the board, the prompt and what can be typed at it."""

import sys
from textwrap import fill

from rich.text import Text

from spline_rules import IllegalMove, MalformedMove, Outcome

from ..human import HumanGame
from ..support.text import plural, printable, shorten, suggestion
from .board import WIDEST, board_after, legend
from .console import results

LONGEST_INPUT = 40


class Prompt:
    def __init__(self, human: HumanGame, opponent: str) -> None:
        self._human = human
        self._opponent = opponent
        self._commands = {
            "hint": self._hint,
            "undo": self._undo,
            "moves": self._list_moves,
            "new": self._restart,
            "help": self._help,
        }

    def run(self) -> None:
        game, side = self._human.game, self._human.side
        _say(f"{game.title} {game.size}x{game.size}: you are {side.title()} against {self._opponent}.", "bold")
        self._help()
        self._restart()
        while (typed := self._ask()) not in ("quit", "q", "exit", "resign"):
            if typed in self._commands:
                self._commands[typed]()
            elif typed and self._human.position.outcome:
                _say("The game is over.", "yellow")
            elif typed:
                self._play(typed)
        if self._human.moves:
            _say(f"The game: {' '.join(self._human.moves)}")

    def _ask(self) -> str:
        prompt = "undo, new or quit> " if self._human.position.outcome else f"Your move ({self._human.side.title()})> "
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
        return shorten(self._joined(typed.lower()), LONGEST_INPUT)

    def _joined(self, typed: str) -> str:
        """A typed move without spaces, which may stand beside the signs between its cells or in place of them."""
        game, words = self._human.game, typed.split()
        cells = game.geometry.cells_in(typed)
        alike = [move for move in self._human.position.legal_moves() if game.geometry.cells_in(move) == cells]
        if len(words) > 1 and words == list(cells):
            return alike[0] if len(alike) == 1 else "-".join(words)
        return "".join(words)

    def _play(self, move: str) -> None:
        before = self._human.position
        try:
            self._human.play(move)
        except MalformedMove:
            _say(f"{move!r} is not a move here; {self._guess(move)}", "yellow")
            return
        except IllegalMove as error:
            _say(f"You cannot play {move}: {error}. Try again, or type help.", "yellow")
            return
        # Balls that move or leave are hard to follow once the reply is on the board too.
        effect = before.game.effect(before, self._human.moves[-1])
        if self._human.position.outcome or effect.moved or effect.removed:
            self._show()
        if self._human.awaits_reply:
            self._reply()

    def _guess(self, typed: str) -> str:
        if cells := [move for move in self._human.position.legal_moves() if move[1:] == typed]:
            return f"the level comes first, so did you mean {' or '.join(cells)}?"
        if typed.isalpha():
            return suggestion(typed, [*self._commands, "quit"])
        return "type a level, a file and a rank, such as 1b2, or moves to list them."

    def _reply(self) -> None:
        with results().status(Text(f"{self._opponent} is thinking"), spinner="line"):
            self._human.reply()
        _say(f"{self._opponent} plays {self._human.moves[-1]}.", "bold")
        self._show()

    def _show(self) -> None:
        position = self._human.position
        results().print(
            Text("\n") + board_after(position.game, self._human.moves) + "\n",
            soft_wrap=True,
        )
        if position.outcome:
            _say(self._result(position.outcome), "bold")

    def _result(self, outcome: Outcome) -> str:
        how = self._human.game.describe_ending(self._human.position)
        if outcome.winner is None:
            return f"The game is drawn {how}."
        winner = "You win" if outcome.winner is self._human.side else f"{self._opponent} wins"
        return f"{winner} as {outcome.winner.title()}, {how}."

    def _hint(self) -> None:
        with results().status("Looking for a hint", spinner="line"):
            thought = self._human.hint()
        if thought is None:
            _say("The game is over.")
            return
        move, score = thought.move, thought.score
        mate = score.value if score and score.unit == "mate" else None
        if mate is None:
            _say(f"Hint: try {move}.")
        elif mate > 0:
            _say(f"Hint: {move} wins {'at once' if mate == 1 else f'within {mate} moves'}.")
        else:
            _say(f"Hint: try {move}, though the best replies beat you within {plural(-mate, 'move')}.")

    def _undo(self) -> None:
        if taken := self._human.undo():
            _say(f"Took back {' and '.join(taken)}.")
            self._show()
        else:
            _say("There is no move of yours to undo.", "yellow")

    def _list_moves(self) -> None:
        moves = self._human.position.legal_moves()
        _say(f"Legal moves: {' '.join(moves)}" if moves else "The game is over.")

    def _restart(self) -> None:
        self._human.restart()
        if self._human.awaits_reply:
            _say("")
            self._reply()
        else:
            self._show()

    def _help(self) -> None:
        for sentence in self._human.game.instructions:
            _say(sentence)
        _say("You can also type hint, undo, moves, new, help or quit.")
        results().print(Text("\n") + legend(self._human.game), soft_wrap=True)


def _say(text: str, style: str = "") -> None:
    results().print(Text(fill(printable(text), WIDEST, break_on_hyphens=False), style), soft_wrap=True)
