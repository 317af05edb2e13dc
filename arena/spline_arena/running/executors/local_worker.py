"""A process that plays one game at a time for the local executor.

It is sent the arguments of a MatchPlayer, and then batches. It answers a batch with each game as it finishes, and then
the seconds that the batch took; or with an ArenaError. When its input ends, it asks its engines to quit.
"""

import gc
import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

from ...process.group import one_guardian
from ...support.errors import ArenaError
from ..referee.match_player import MatchPlayer
from .channel import ABANDON_BATCH, Outbox, Receiver

STDIN, STDOUT = 0, 1
# A worker that is given no next batch in this time keeps its engines from taking CPU from the other games.
IDLE_SECONDS = 0.1
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Signalled(SystemExit):
    pass


class _Abandoned(BaseException):
    pass


def main() -> None:
    """A signal ends the engines first, and then this process, as it would have."""
    gc.freeze()  # A collection would be charged to the engine that is thinking, so keep them short.
    for number in ENDING_SIGNALS:
        signal.signal(number, _unwind)
    # Python would print and drop a signal that lands in a finaliser. The guardian ends the engines then.
    sys.unraisablehook = lambda dropped: os._exit(1) if dropped.exc_type in (_Signalled, _Abandoned) else None
    try:
        with suppress(BrokenPipeError, StopIteration):
            _serve()
    except _Signalled as signalled:
        signal.raise_signal(signalled.args[0])


def _unwind(number: int, _frame: object) -> None:
    for each in ENDING_SIGNALS:
        signal.signal(each, signal.SIG_DFL)
    raise _Signalled(number)


def _abandon(_number: int, _frame: object) -> None:
    raise _Abandoned


def _serve() -> None:
    messages, outbox = _messages(), Outbox(STDOUT)
    with one_guardian(), MatchPlayer(*next(messages)) as player, suppress(_Abandoned):
        signal.signal(ABANDON_BATCH, _abandon)
        for batch in messages:
            started = monotonic()
            try:
                for game in player.play(batch):
                    outbox.put(game)
            except ArenaError as error:
                outbox.put(error)
            else:
                outbox.put(monotonic() - started)
            outbox.flush()
            if not select.select([STDIN], [], [], IDLE_SECONDS)[0]:
                player.rest()
        signal.signal(ABANDON_BATCH, signal.SIG_IGN)


def _messages() -> Iterator[Any]:
    receiver = Receiver(STDIN)
    with suppress(EOFError):
        while True:
            yield from receiver.read()
