"""One game between a person and an engine. Its whole state is the list of moves."""

from collections.abc import Callable, Sequence

from spline_rules import Game, IllegalMove, Position, Side

from ..model.variation import read_variation
from .thinker import Thinker, Thought


class Sitting:
    """The person plays `side`. The engines are given as functions, so that each is started only if it is wanted.

    Raises BadInput if `moves` are not legal.
    """

    def __init__(
        self,
        game: Game,
        side: Side,
        opponent: Callable[[], Thinker],
        adviser: Callable[[], Thinker],
        moves: Sequence[str] = (),
    ) -> None:
        self.game = game
        self.side = side
        self._opponent = opponent
        self._adviser = adviser
        self.variation = read_variation(game, moves)

    @property
    def position(self) -> Position:
        return self.variation.position

    @property
    def moves(self) -> tuple[str, ...]:
        return self.variation.moves

    @property
    def awaits_reply(self) -> bool:
        return not self.position.outcome and self.position.turn is not self.side

    def play(self, move: str) -> None:
        """The person's move. Raises MalformedMove or IllegalMove, and then nothing has changed."""
        if self.awaits_reply:
            raise IllegalMove("it is the engine's turn")
        self.variation = self.variation.then(move.lower())

    def reply(self) -> Thought | None:
        """Play the engine's move, if it is its turn. Raises ArenaError if it fails or breaks the rules."""
        if not self.awaits_reply:
            return None
        thought = self._opponent().think(self.variation)
        self.variation = self.variation.then(thought.move)
        return thought

    def hint(self) -> Thought | None:
        """What the adviser would play, unless the game is over."""
        return None if self.position.outcome else self._adviser().think(self.variation)

    def undo(self) -> tuple[str, ...]:
        """Take back the person's last move and any reply, and return them."""
        own_plies = range(0 if self.side is Side.WHITE else 1, len(self.moves), 2)
        if not own_plies:
            return ()
        kept, taken = self.moves[: own_plies[-1]], self.moves[own_plies[-1] :]
        self.variation = read_variation(self.game, kept)
        return taken

    def restart(self) -> None:
        self.variation = read_variation(self.game, ())
