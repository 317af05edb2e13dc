"""Taking turns with the cores in a league, so that no build runs beside a timed game.

Whoever builds, plays or grades holds the lock `.turn`. Whoever is next holds `.next` while it waits, which tells the
holder that its turn is wanted, and keeps it from taking two turns in a row. The system drops both when a holder dies.
"""

from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import Self

from ..model.events import Listener, Warned, ignore
from ..process.disk import lock, unlock
from ..store.connection import writing

SHORTEST_SECONDS = 3
"""Starting the engines takes a while, so a turn that ended sooner would get little done."""

_TURN, _NEXT = ".turn", ".next"


class CoresTurn(ExitStack):
    """A turn with the cores, for its `with` block. It does nothing unless the cores are `shared`."""

    def __init__(self, league: Path, listener: Listener = ignore, shared: bool = True) -> None:
        super().__init__()
        self._folder = league
        self._listener = listener
        self._is_shared = shared
        self._began = monotonic()

    def __enter__(self) -> Self:
        if self._is_shared:
            with ExitStack() as opened:
                with writing(self._folder):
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
            listener(Warned("another arena is building or playing in this league; waiting for a turn"))
            lock(self._turn)
        unlock(self._next)
        self._began = monotonic()
