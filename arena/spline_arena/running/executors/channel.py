"""Python objects over a pipe, between the arena and a worker process of its own."""

import os
import pickle
import signal
from collections import deque
from contextlib import suppress
from threading import Event, Lock, Thread
from time import sleep
from typing import Any

HEADER_BYTES = 4
# Games that end closer together than this share a wake-up and a commit, which cost as much as many fast games.
GATHER_SECONDS = 0.05
ABANDON_BATCH = signal.SIGUSR1
"""Tells a worker to drop its games and let its engines quit."""


def send(descriptor: int, message: object) -> None:
    body = pickle.dumps(message)
    data = len(body).to_bytes(HEADER_BYTES) + body
    while (written := os.write(descriptor, data)) < len(data):
        data = data[written:]


class Outbox:
    """Sends lists of messages: one at once, if it follows a quiet spell, and those on its heels together."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._messages: deque[object] = deque()
        self._waiting = Event()
        self._sending = Lock()
        Thread(target=self._send_in_time, daemon=True).start()

    def put(self, message: object) -> None:
        self._messages.append(message)
        if not self._waiting.is_set():
            self._waiting.set()

    def flush(self) -> None:
        with self._sending:
            if messages := [self._messages.popleft() for _ in range(len(self._messages))]:
                send(self._descriptor, messages)

    def _send_in_time(self) -> None:
        with suppress(BrokenPipeError):
            while self._waiting.wait():
                self._waiting.clear()
                self.flush()
                sleep(GATHER_SECONDS)


class Receiver:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._unfinished = b""

    def read(self) -> list[Any]:
        """Read once, and return the messages that are now whole. Raises EOFError when the sender is gone."""
        chunk = os.read(self.descriptor, 1 << 16)
        if not chunk:
            raise EOFError
        data, at, messages = self._unfinished + chunk, 0, []
        while (end := at + HEADER_BYTES + int.from_bytes(data[at : at + HEADER_BYTES])) <= len(data):
            messages.append(pickle.loads(data[at + HEADER_BYTES : end]))
            at = end
        self._unfinished = data[at:]
        return messages
