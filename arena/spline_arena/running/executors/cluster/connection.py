"""The connection to the scheduler. Its security is whatever Dask's own configuration says."""

import asyncio
import logging
import re
import warnings
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, suppress
from threading import Thread
from typing import Any, TypeVar

from distributed import Client

from ....support.errors import ArenaError, BadInput

CONNECT_SECONDS = 4
ANSWER_SECONDS = 30
SECONDS_TO_CLOSE = 0.5
_NOISY = ("distributed", "asyncio", "tornado")

Returned = TypeVar("Returned")


class Connection:
    """Dask's client, with an event loop on a thread of its own, as a notebook's thread already runs one."""

    def __init__(self, address: str, cleanup: ExitStack) -> None:
        self.address = address
        _silence_dask(cleanup)
        # Dask's own LoopRunner would never stop, as an asynchronous client takes a share in it and keeps that.
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._run_until_stopped, name="event loop", daemon=True)
        self._thread.start()
        cleanup.callback(self._stop)
        self.client = self.run(_open_client(address))

    def run(self, work: Coroutine[Any, Any, Returned]) -> Returned:
        """Runs the work in the event loop, and waits for it. If the wait is interrupted, the work is cancelled."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    async def ask(self, question: Callable[[Any], Awaitable[Any]]) -> Any:
        """The answer to a call of the scheduler's. Raises ArenaError if none comes."""
        if self.client.status == "running":
            with suppress(OSError, RuntimeError):
                return await asyncio.wait_for(question(self.client.scheduler), ANSWER_SECONDS)
        raise ArenaError(f"lost the connection to the scheduler at {self.address}")

    def _run_until_stopped(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):  # It cancels any tasks left, and closes the loop.
            self._loop.run_forever()

    def _stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(SECONDS_TO_CLOSE)


def _silence_dask(cleanup: ExitStack) -> None:
    """Dask logs a traceback for each lost connection; the arena says what that means for the run instead."""
    cleanup.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="|".join(_NOISY))
    for name in {*_NOISY, *logging.root.manager.loggerDict}:
        if name.partition(".")[0] in _NOISY:
            logger = logging.getLogger(name)
            cleanup.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)


async def _open_client(address: str) -> Client:
    if not address.strip():
        # Given no address, Dask would start a cluster of its own.
        raise BadInput("--cluster needs the scheduler's address, such as tcp://HOST:8786")
    try:
        client: Client = await asyncio.wait_for(
            Client(address, asynchronous=True, timeout=CONNECT_SECONDS, set_as_default=False), CONNECT_SECONDS + 1
        )
    except ValueError as error:
        raise BadInput(f"{address} is not a scheduler's address, such as tcp://HOST:8786: {error}") from None
    except (OSError, RuntimeError, TypeError, AssertionError) as error:
        cause = re.sub(r"^in <[^>]*>: ", "", str(error.__cause__ or error))
        raise ArenaError(
            f"cannot reach a Dask scheduler at {address}: {cause or 'no answer'}\n"
            "Check that `dask scheduler` runs there, and that both sides have the same TLS settings."
        ) from None
    return client
