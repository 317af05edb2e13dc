"""The connection to the scheduler. Its security is whatever Dask's own configuration says."""

import asyncio
import logging
import re
import warnings
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from distributed import Client

from ....support.errors import ArenaError, BadInput

CONNECT_SECONDS = 4
ANSWER_SECONDS = 30
_NOISY = ("distributed", "asyncio", "tornado")


@contextmanager
def quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each lost connection; the arena says what that means for the run instead."""
    with warnings.catch_warnings(), ExitStack() as restore:
        warnings.filterwarnings("ignore", module="|".join(_NOISY))
        for name in {*_NOISY, *logging.root.manager.loggerDict}:
            if name.partition(".")[0] in _NOISY:
                logger = logging.getLogger(name)
                restore.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL + 1)
        yield


async def open_client(address: str) -> Client:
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


async def threads_by_worker(client: Client, address: str) -> dict[str, int]:
    return dict(await _ask(client, address, client.nthreads))


async def worker_names(client: Client, address: str) -> dict[str, str]:
    scheduler: Any = client.scheduler
    identity = await _ask(client, address, lambda: scheduler.identity(n_workers=-1))
    return {worker: str(facts["name"]) for worker, facts in identity["workers"].items()}


async def _ask(client: Client, address: str, question: Callable[[], Awaitable[Any]]) -> Any:
    if client.status == "running":
        with suppress(OSError, RuntimeError):
            return await asyncio.wait_for(question(), ANSWER_SECONDS)
    raise ArenaError(f"lost the connection to the scheduler at {address}")
