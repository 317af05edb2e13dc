"""A game between a person and an engine, for any front end."""

import random
from collections.abc import Callable, Sequence

from spline_rules import Game, IllegalMove, Position, Side

from .client.searcher import Searcher
from .client.thought import Thought
from .model.tournament import Limit
from .model.variation import Variation, read_variation

Think = Callable[[Variation], Thought]


class Opponent:
    """An engine that plays or advises a person. After an undo, or in another game, it starts afresh."""

    def __init__(self, searcher: Searcher, limit: Limit) -> None:
        self._searcher = searcher
        self._limit = limit
        self._known: tuple[str, ...] | None = None

    def __call__(self, variation: Variation) -> Thought:
        if self._known is None or variation.moves[: len(self._known)] != self._known:
            self._searcher.client.new_game(random.getrandbits(31))
        thought = self._searcher.think(variation, self._limit)
        self._known = variation.then(thought.move).moves
        return thought


class HumanGame:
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
