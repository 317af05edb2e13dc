"""Python objects over a pipe, between the arena and a worker process of its own."""

import os
import pickle
import signal
from typing import Any

HEADER_BYTES = 4
ABANDON_BATCH = signal.SIGUSR1
"""Tells a worker to drop its games and let its engines quit."""


def send(descriptor: int, message: object) -> None:
    body = pickle.dumps(message)
    data = len(body).to_bytes(HEADER_BYTES) + body
    while (written := os.write(descriptor, data)) < len(data):
        data = data[written:]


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
