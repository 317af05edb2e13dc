"""Taking turns with the cores in a contest that is hosted, so that no build runs beside a timed game.

Whoever builds, plays or grades holds the lock `.turn`. Whoever is next holds `.next` while it waits, which tells the
holder that its turn is wanted, and keeps it from taking two turns in a row. The system drops both when a holder dies.
"""

from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import Self

from ..model.events import Listener, Warned, ignore
from ..model.file_names import HAND_INS
from ..process.disk import lock, unlock

SHORTEST_SECONDS = 3
"""Starting the engines takes a while, so a turn that ended sooner would get little done."""

_TURN, _NEXT = ".turn", ".next"


def begin_taking_turns(league: Path) -> None:
    for name in (_NEXT, _TURN):
        (league / HAND_INS / name).touch()


class CoresTurn(ExitStack):
    """A turn with the cores, for its `with` block. In a league that was never hosted it does nothing."""

    def __init__(self, league: Path, listener: Listener = ignore) -> None:
        super().__init__()
        self._folder = league / HAND_INS
        self._listener = listener
        self._is_shared = (self._folder / _TURN).exists()
        self._began = monotonic()

    def __enter__(self) -> Self:
        if self._is_shared:
            with ExitStack() as opened:
                self._turn, self._next = (opened.enter_context(open(self._folder / n, "a")) for n in (_TURN, _NEXT))
                self._wait(self._listener)
                self.push(opened.pop_all())
        return self

    @property
    def seconds(self) -> float:
        """How long it has lasted."""
        return monotonic() - self._began

    def is_over(self) -> bool:
        """Whether it has had a fair time, and another arena is waiting."""
        if not self._is_shared or self.seconds < SHORTEST_SECONDS:
            return False
        if not lock(self._next, wait=False):
            return True
        unlock(self._next)
        return False

    def pass_on(self) -> None:
        """If it is over, let the other arena have its turn, and wait for the next."""
        if self.is_over():
            unlock(self._turn)
            self._wait(ignore)

    def _wait(self, listener: Listener) -> None:
        lock(self._next)
        if not lock(self._turn, wait=False):
            listener(Warned("another arena is building or playing in this contest; waiting for a turn"))
            lock(self._turn)
        unlock(self._next)
        self._began = monotonic()
