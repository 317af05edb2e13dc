"""A process that plays one game at a time for the local executor.

It is sent the arguments of a MatchPlayer, and then batches. It answers a batch with each game as it finishes, and then
the seconds that the batch took; or with an ArenaError. When the arena hangs up, it asks its engines to quit.
"""

import gc
from contextlib import suppress
from time import monotonic

from ...model.records import Batch
from ...process.worker import Abandoned, Parent
from ...support.errors import ArenaError
from ..referee.match_player import MatchPlayer

# A worker that is given no next batch in this time keeps its engines from taking CPU from the other games.
IDLE_SECONDS = 0.1


def serve(arena: Parent) -> None:
    gc.freeze()  # A collection would be charged to the engine that is thinking, so keep them short.
    with MatchPlayer(*arena.listen()) as player, suppress(Abandoned):
        arena.may_be_abandoned(True)
        with suppress(EOFError, ConnectionError):
            while True:
                _play(arena.listen(), player, arena)
                if not arena.has_news(IDLE_SECONDS):
                    player.rest()
        arena.may_be_abandoned(False)


def _play(batch: Batch, player: MatchPlayer, arena: Parent) -> None:
    started = monotonic()
    try:
        for game in player.play(batch):
            arena.tell(game)
    except ArenaError as error:
        arena.tell(error)
    else:
        arena.tell(monotonic() - started)
    arena.flush()
