"""A value that is worked out once for all readers, and again when its source has changed."""

import asyncio
from collections.abc import Callable
from time import monotonic, thread_time
from typing import Generic, TypeVar

from spline_rules import RulesError

from ..support.errors import ArenaError

LOOK_SECONDS = 0.1
# A reader is given the last value rather than kept waiting for a slow next, unless the last has grown too old.
PATIENCE_SECONDS = 0.05
OLDEST_SECONDS = 2.5

Made = TypeVar("Made")


class Feed(Generic[Made]):
    """`make` runs in a thread, and only while someone asks. `stamp` must be cheap, and change when the source does.

    `rest` turns the CPU time that `make` took into the time until it may start again, which leaves the cores to games.
    """

    def __init__(self, make: Callable[[], Made], stamp: Callable[[], object], rest: Callable[[float], float]) -> None:
        self._make, self._stamp, self._rest = make, stamp, rest
        self.value: Made | None = None
        self.renewals = 0
        self._error: Exception | None = None
        self._cost = 0.0
        self._made_for: object = None
        self._true_at = self._next_look = -OLDEST_SECONDS
        self._renewal: asyncio.Task[None] | None = None

    def poke(self) -> asyncio.Task[None] | None:
        """Start a renewal if one is due, and return any that is under way."""
        if not self._renewal and (now := monotonic()) >= self._next_look:
            if (stamp := self._stamp()) == self._made_for:
                self._true_at, self._next_look = now, now + LOOK_SECONDS
            else:
                self._renewal = asyncio.create_task(self._renew(stamp, now))
        return self._renewal

    async def latest(self) -> Made:
        if renewal := self.poke():
            usable = self.value is not None and monotonic() < max(self._true_at, self._next_look) + OLDEST_SECONDS
            if not usable or self._cost < PATIENCE_SECONDS:
                await asyncio.wait([renewal], timeout=PATIENCE_SECONDS if usable else None)
            if renewal.done():
                renewal.result()
        if self._error or self.value is None:
            raise ArenaError(str(self._error or "it could not be read"))
        return self.value

    async def wait_a_while(self) -> None:
        """Until there may be something new."""
        if renewal := self.poke():
            await asyncio.wait([renewal])
        else:
            await asyncio.sleep(min(max(self._next_look - monotonic(), 2 * LOOK_SECONDS), OLDEST_SECONDS))

    async def _renew(self, stamp: object, started: float) -> None:
        try:
            self.value, self._cost = await asyncio.to_thread(self._timed)
            self._error = None
        except (ArenaError, RulesError) as error:
            self._error = error
        finally:
            self._made_for, self._true_at, self._next_look = stamp, started, started + self._rest(self._cost)
            self.renewals += 1
            self._renewal = None

    def _timed(self) -> tuple[Made, float]:
        started = thread_time()
        return self._make(), thread_time() - started
