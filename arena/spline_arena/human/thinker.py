"""An engine that is asked for one move at a time."""

import random
from typing import NamedTuple

from spline_protocol.messages import Go, Limits, SetPosition
from spline_rules import RulesError

from ..engines.client import EngineClient, encode
from ..engines.process import EngineFailure
from ..model.faults import describe_fault
from ..model.variation import Variation
from ..support.errors import ArenaError
from ..support.text import shorten

# Nothing is rated here, so a slow engine is waited for.
EXTRA_SECONDS = 30


class Thought(NamedTuple):
    """`mate` is the engine's claim of a win in so many of its own moves, negative for a loss."""

    move: str
    mate: int | None


class Thinker:
    def __init__(self, client: EngineClient, movetime_ms: int) -> None:
        self.name = client.spec.name
        self._client = client
        self._movetime_ms = movetime_ms
        self._known: tuple[str, ...] | None = None

    def think(self, variation: Variation) -> Thought:
        """Raises ArenaError, with a fault report, if the engine fails or breaks the rules."""
        client, moves = self._client, variation.moves
        try:
            if self._known is None or tuple(moves[: len(self._known)]) != self._known:
                client.begin_game(random.getrandbits(31))
                client.wait_until_ready()
            request = encode(SetPosition(tuple(moves)), Go(Limits(movetime=self._movetime_ms)))
            move, score = client.best_move(request, self._movetime_ms / 1000 + EXTRA_SECONDS)[:2]
            variation.position.play(move)
        except EngineFailure as failure:
            raise ArenaError(describe_fault(client.fault(failure))) from None
        except RulesError as error:
            cause = f"played the illegal move {shorten(move, 40)!r}: {shorten(str(error), 120)}"
            raise ArenaError(describe_fault(client.fault(cause))) from None
        self._known = (*moves, move.lower())
        unit, _, value = (score or "").partition(" ")
        return Thought(move.lower(), int(value) if unit == "mate" else None)
