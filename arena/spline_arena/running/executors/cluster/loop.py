"""An event loop on a thread of its own. The caller's thread may be running one already, as a notebook's is."""

import asyncio
from collections.abc import Coroutine
from threading import Thread
from typing import Any, TypeVar

Returned = TypeVar("Returned")


class BackgroundLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, Returned]) -> Returned:
        """Wait for the work. If the wait is interrupted, the work is cancelled."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def close(self, seconds: float) -> None:
        self.run(_cancel_other_tasks(seconds))
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def _cancel_other_tasks(seconds: float) -> None:
    if others := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in others:
            task.cancel()
        await asyncio.wait([asyncio.gather(*others, return_exceptions=True)], timeout=seconds)
