"""A process that plays one game at a time for the local executor.

It is sent `(tournament, log)`, then batches, and None when it should let its engines go. It answers a batch with each
game as it finishes, and then the seconds that the batch took; or with an ArenaError.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

from ...support.errors import ArenaError
from ..referee.match_player import MatchPlayer
from .channel import Receiver, send

STDIN, STDOUT = 0, 1


def serve() -> None:
    messages = _messages()
    with MatchPlayer(*next(messages)) as player:
        for batch in messages:
            if batch is None:
                player.release()
                continue
            started = monotonic()
            try:
                for game in player.play(batch):
                    send(STDOUT, game)
            except ArenaError as error:
                send(STDOUT, error)
            else:
                send(STDOUT, monotonic() - started)


def _messages() -> Iterator[Any]:
    receiver = Receiver(STDIN)
    with suppress(EOFError):
        while True:
            yield from receiver.read()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(BrokenPipeError, StopIteration):
        serve()
