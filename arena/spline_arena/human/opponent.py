"""An engine that plays, or advises, a person."""

import random

from ..engines.thinker import Thinker
from ..engines.thought import Thought
from ..model.tournament import Limit
from ..model.variation import Variation


class Opponent:
    """Called with a position, it gives a move. After an undo, or in another game, the engine starts afresh."""

    def __init__(self, thinker: Thinker, limit: Limit) -> None:
        self._thinker = thinker
        self._limit = limit
        self._known: tuple[str, ...] | None = None

    def __call__(self, variation: Variation) -> Thought:
        if self._known is None or variation.moves[: len(self._known)] != self._known:
            self._thinker.client.new_game(random.getrandbits(31))
        thought = self._thinker.think(variation, self._limit)
        self._known = variation.then(thought.move).moves
        return thought
