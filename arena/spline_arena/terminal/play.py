"""A game between a person and an engine: the board, the prompt and what can be typed at it."""

import random
import sys
from collections.abc import Callable

from rich.text import Text

from spline_rules import IllegalMove, MalformedMove, Outcome, Side

from ..client.client import Thought
from ..client.searcher import Searcher
from ..model.tournament import Limit
from ..model.variation import Variation, read_variation
from ..support.text import plural, printable, shorten, suggestion
from .board import board_after, legend
from .console import results
from .layout import paragraph, print_blocks

LONGEST_INPUT = 40


class HumanGame:
    """The person plays `side` against `opponent`, which searches to `limit`. `advise` gives the hints."""

    def __init__(self, side: Side, opponent: Searcher, limit: Limit, advise: Callable[[Variation], Thought]) -> None:
        self._side = side
        self._opponent = opponent
        self._limit = limit
        self._advise = advise
        self._rules = opponent.client.game
        self._played = Variation(self._rules.start())

    def run(self) -> None:
        rules, opponent = self._rules, self._opponent.name
        commands = {
            "hint": self._hint,
            "undo": self._undo,
            "moves": self._list_moves,
            "new": lambda: self._start_from(0),
            "help": self._help,
        }
        _say(f"{rules.title} {rules.size}x{rules.size}: you are {self._side.title()} against {opponent}.", "bold")
        self._help()
        self._start_from(0)
        while (typed := self._ask()) not in ("quit", "q", "exit", "resign"):
            if typed in commands:
                commands[typed]()
            elif typed and self._played.position.outcome:
                _say("The game is over.", "yellow")
            elif typed.isalpha() and typed not in self._played.position.legal_moves():  # A plug-in may have `pass`.
                _say(f"{typed!r} is not a move here; {suggestion(typed, [*commands, 'quit'])}", "yellow")
            elif typed:
                self._play(typed)
        if self._played.moves:
            _say(f"The game: {' '.join(self._played.moves)}")

    def _ask(self) -> str:
        prompt = "undo, new or quit> " if self._played.position.outcome else f"Your move ({self._side.title()})> "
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
        """The move that is meant by one typed with spaces, such as `1b2 - 1c3` or `1b2 1c3`."""
        game, words = self._rules, typed.split()
        cells = game.geometry.cells_in(typed)
        alike = [move for move in self._played.position.legal_moves() if game.geometry.cells_in(move) == cells]
        if len(words) > 1 and words == list(cells):
            return alike[0] if len(alike) == 1 else "-".join(words)
        return "".join(words)

    def _play(self, move: str) -> None:
        before = self._played.position
        try:
            self._played = self._played.then(move)
        except MalformedMove:
            _say(f"{move!r} is not a move here; {self._guess(move)}", "yellow")
            return
        except IllegalMove as error:
            _say(f"You cannot play {move}: {error}. Try again, or type help.", "yellow")
            return
        # Balls that move or leave are hard to follow once the reply is on the board too.
        effect = before.game.effect(before, self._played.moves[-1])
        if self._played.position.outcome or effect.moved or effect.removed:
            self._show()
        if not self._played.position.outcome:
            self._reply()

    def _guess(self, typed: str) -> str:
        if cells := [move for move in self._played.position.legal_moves() if move[1:] == typed]:
            return f"the level comes first, so did you mean {' or '.join(cells)}?"
        return "type a level, a file and a rank, such as 1b2, or moves to list them."

    def _reply(self) -> None:
        with results().status(Text(f"{self._opponent.name} is thinking"), spinner="line"):
            self._played = self._played.then(self._opponent.think(self._played, self._limit).move)
        _say(f"{self._opponent.name} plays {self._played.moves[-1]}.", "bold")
        self._show()

    def _show(self) -> None:
        results().print(Text("\n") + board_after(self._rules, self._played.moves) + "\n", soft_wrap=True)
        if outcome := self._played.position.outcome:
            _say(self._result(outcome), "bold")

    def _result(self, outcome: Outcome) -> str:
        how = self._rules.describe_ending(self._played.position)
        if outcome.winner is None:
            return f"The game is drawn {how}."
        winner = "You win" if outcome.winner is self._side else f"{self._opponent.name} wins"
        return f"{winner} as {outcome.winner.title()}, {how}."

    def _hint(self) -> None:
        if self._played.position.outcome:
            _say("The game is over.")
            return
        with results().status("Looking for a hint", spinner="line"):
            move, score, *_ = self._advise(self._played)
        mate = score.value if score and score.unit == "mate" else None
        if mate is None:
            _say(f"Hint: try {move}.")
        elif mate > 0:
            _say(f"Hint: {move} wins {'at once' if mate == 1 else f'within {mate} moves'}.")
        else:
            _say(f"Hint: try {move}, though the best replies beat you within {plural(-mate, 'move')}.")

    def _undo(self) -> None:
        moves = self._played.moves
        if own_plies := [ply for ply in range(len(moves)) if self._rules.turn_at(ply) is self._side]:
            _say(f"Took back {' and '.join(moves[own_plies[-1] :])}.")
            self._start_from(own_plies[-1])
        else:
            _say("There is no move of yours to undo.", "yellow")

    def _list_moves(self) -> None:
        moves = self._played.position.legal_moves()
        _say(f"Legal moves: {' '.join(moves)}" if moves else "The game is over.")

    def _start_from(self, plies: int) -> None:
        """Keep only the first `plies` of the game. To the engine it is then a new one."""
        self._played = read_variation(self._rules, self._played.moves[:plies])
        self._opponent.client.new_game(random.getrandbits(31))
        if self._played.position.turn is not self._side:
            _say("")
            self._reply()
        else:
            self._show()

    def _help(self) -> None:
        for sentence in self._rules.instructions:
            _say(sentence)
        _say("You can also type hint, undo, moves, new, help or quit.")
        results().print(Text("\n") + legend(self._rules), soft_wrap=True)


def _say(text: str, style: str = "") -> None:
    print_blocks([paragraph(text, style)])
