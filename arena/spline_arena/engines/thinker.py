"""An engine that is asked about single positions, outside any rated game."""

from typing import Self

from spline_protocol.messages import Limits

from ..model.events import Listener, Warned, ignore
from ..model.tournament import Limit
from ..model.variation import Variation
from .client import EngineClient
from .thought import Thought

# Nothing is rated here, so a slow engine is waited for.
EXTRA_SECONDS = 30


class Thinker:
    """Passes the engine's warnings on to the listener, and ends the engine on leaving its `with` block."""

    def __init__(self, client: EngineClient, listener: Listener = ignore) -> None:
        self.name = client.spec.name
        self.client = client
        self._listener = listener
        self._warnings_passed = 0
        self._pass_on_warnings()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.client.close(politely=error_type is None)

    def think(self, variation: Variation, limit: Limit) -> Thought:
        """Under a clock, both sides have all their time left. Raises EngineError if the engine fails."""
        clock, increment = (
            (None, None) if limit.clock_ms is None else (limit.clock_ms or limit.increment_ms, limit.increment_ms)
        )
        limits = Limits(limit.movetime_ms, limit.depth, limit.nodes, clock, clock, increment, increment)
        seconds = (limit.movetime_ms or clock or 0) / 1000 + EXTRA_SECONDS if limit.is_timed else None
        thought = self.client.think(variation.moves, limits, seconds, fen=variation.fen)
        self._pass_on_warnings()
        return thought

    def _pass_on_warnings(self) -> None:
        for warning in self.client.warnings[self._warnings_passed :]:
            self._listener(Warned(f"{self.name}: {warning}"))
        self._warnings_passed = len(self.client.warnings)
