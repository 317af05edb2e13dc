"""An engine that is asked about single positions, outside any rated game."""

from dataclasses import replace
from typing import Self

from spline_protocol.messages import Limits

from ..model.events import Listener, Warned, ignore
from ..model.tournament import Limit
from ..model.variation import Variation
from .client import EngineClient, Thought

# Nothing is rated here, so a slow engine is waited for.
EXTRA_SECONDS = 30


class Searcher:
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
        """The engine's answer for a position. Raises EngineError if it fails."""
        limits = first_move_limits(limit)
        thought = self.client.think(variation.moves, limits, seconds_to_wait(limits), fen=variation.fen)
        self._pass_on_warnings()
        return thought

    def _pass_on_warnings(self) -> None:
        for warning in self.client.warnings[self._warnings_passed :]:
            self._listener(Warned(f"{self.name}: {warning}"))
        self._warnings_passed = len(self.client.warnings)


def first_move_limits(limit: Limit) -> Limits:
    """What `go` says for a game's first move, when both sides have all their time left."""
    limits = Limits(movetime=limit.movetime_ms, depth=limit.depth, nodes=limit.nodes)
    if limit.clock_ms is None:
        return limits
    time, increment = limit.clock_ms or limit.increment_ms, limit.increment_ms
    return replace(limits, p1time=time, p2time=time, p1inc=increment, p2inc=increment)


def seconds_to_wait(limits: Limits, extra_seconds: float = EXTRA_SECONDS) -> float | None:
    """How long to wait for a move, or None if the limits set no time."""
    allowed_ms = limits.movetime or limits.p1time
    return allowed_ms / 1000 + extra_seconds if allowed_ms else None
