"""One game between a person and an engine. Its whole state is the list of moves."""

from collections.abc import Callable, Sequence

from spline_rules import Game, IllegalMove, Position, Side

from ..engines.thought import Thought
from ..model.variation import Variation, read_variation

Think = Callable[[Variation], Thought]


class Sitting:
    """The person plays `side`, and `adviser` gives the hints. Raises BadInput if `moves` are not legal."""

    def __init__(self, game: Game, side: Side, opponent: Think, adviser: Think, moves: Sequence[str] = ()) -> None:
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
        self.variation = self.variation.then(move)

    def reply(self) -> Thought | None:
        """Play the engine's move, if it is its turn. Raises ArenaError if it fails or breaks the rules."""
        if not self.awaits_reply:
            return None
        thought = self._opponent(self.variation)
        self.variation = self.variation.then(thought.move)
        return thought

    def hint(self) -> Thought | None:
        """What the adviser would play, unless the game is over."""
        return None if self.position.outcome else self._adviser(self.variation)

    def undo(self) -> tuple[str, ...]:
        """Take back the person's last move and any reply, and return them."""
        own_plies = [ply for ply in range(len(self.moves)) if self.game.turn_at(ply) is self.side]
        if not own_plies:
            return ()
        kept, taken = self.moves[: own_plies[-1]], self.moves[own_plies[-1] :]
        self.variation = read_variation(self.game, kept)
        return taken

    def restart(self) -> None:
        self.variation = read_variation(self.game, ())
