"""Lets engines quit in their own time while the arena goes on."""

from threading import Thread
from typing import Self

from .client import EngineClient


class QuittingEngines:
    """Leaving the `with` block waits for them all, or kills them if it is left by an error or an interrupt."""

    def __init__(self) -> None:
        self._leaving: dict[Thread, EngineClient] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.finish(politely=error_type is None)

    def dismiss(self, engine: EngineClient) -> None:
        self._leaving = {thread: other for thread, other in self._leaving.items() if thread.is_alive()}
        thread = Thread(target=engine.close, name="quitting", daemon=True)
        thread.start()
        self._leaving[thread] = engine

    def finish(self, politely: bool = True) -> None:
        leaving, self._leaving = self._leaving, {}
        try:
            for thread in leaving if politely else ():
                thread.join()
        finally:
            for engine in leaving.values():
                engine.process.group.send_kill()
            for thread in leaving:
                thread.join()
