"""The bundled engines that a book is mined with."""

from contextlib import ExitStack
from functools import cached_property
from itertools import cycle
from random import Random
from typing import NamedTuple

from spline_rules import Game, Side

from ..client.bundled import start_bundled
from ..client.searcher import Searcher
from ..model.events import Listener
from ..model.tournament import Limit
from ..model.variation import Variation
from ..solving.solver import SolverClient

# Each search starts from an empty table, and a small one is quickly emptied.
SEARCHER_HASH_MB = {"alphabeta": 2}


class BookPlayer(NamedTuple):
    engine: str
    limit: Limit


class PlayedOut(NamedTuple):
    """A game up to its end, or to the move with which a side proved its win."""

    variations: list[Variation]
    winner: Side | None


class Players(ExitStack):
    """Starts each engine when it is first wanted, and ends them all on leaving its `with` block."""

    def __init__(self, game: Game, listener: Listener) -> None:
        super().__init__()
        self.game = game
        self._listener = listener
        self._searchers: dict[tuple[str, int], Searcher] = {}

    @cached_property
    def solver(self) -> SolverClient:
        return self.enter_context(SolverClient(self.game, listener=self._listener))

    def move(self, player: BookPlayer, variation: Variation, random: Random) -> str:
        return self._fresh(player, random).think(variation, player.limit).move

    def play_out(self, start: Variation, first: BookPlayer, second: BookPlayer, random: Random) -> PlayedOut:
        turns = cycle([(self._fresh(player, random, seat), player) for seat, player in enumerate((first, second))])
        variations = [start]
        while not (position := variations[-1].position).outcome:
            searcher, player = next(turns)
            move, score, *_ = searcher.think(variations[-1], player.limit)
            if score and score.unit == "mate" and score.value > 0:
                return PlayedOut(variations, position.turn)
            variations.append(variations[-1].then(move))
        return PlayedOut(variations, position.outcome.winner)

    def _fresh(self, player: BookPlayer, random: Random, seat: int = 0) -> Searcher:
        """A searcher that is ready for a new game.

        Opponents get a seat each, so that neither reads the other's table.
        """
        if (player.engine, seat) not in self._searchers:
            started = Searcher(start_bundled(player.engine, self.game, SEARCHER_HASH_MB.get(player.engine)))
            self._searchers[player.engine, seat] = self.enter_context(started)
        searcher = self._searchers[player.engine, seat]
        searcher.client.new_game(random.getrandbits(31))
        return searcher
