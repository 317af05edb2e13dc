"""Asking one engine for moves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from spline_protocol import Limits

from ..client.client import EngineClient
from ..client.searcher import seconds_to_wait
from ..client.thought import Thought
from ..config.document import as_typed
from ..support.errors import BadInput
from .errors import as_arena_errors
from .readiness import make_ready

USUAL_MOVETIME_MS = 1000


class Connection:
    """A running engine. It ends with its `with` block, or with `close`. Use it from one thread at a time."""

    def __init__(self, client: EngineClient) -> None:
        self._client = client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._client.close(politely=error_type is None)

    @property
    def name(self) -> str:
        """The name that the engine gives itself."""
        return self._client.reported_name or self._client.spec.name

    def go(
        self,
        moves: Sequence[str] = (),
        *,
        movetime: int | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        fen: str | None = None,
    ) -> Thought:
        """The engine's move after `moves`, which start from `fen` or the empty board. With no limit it has a second."""
        for name, limit in {"movetime": movetime, "nodes": nodes, "depth": depth}.items():
            if limit is not None and (not isinstance(limit, int) or limit < 1):
                raise BadInput(f"{name} must be a whole number of at least 1, not {limit!r}")
        if not (movetime or nodes or depth):
            movetime = USUAL_MOVETIME_MS
        limits = Limits(movetime=movetime, nodes=nodes, depth=depth)
        played = moves.split() if isinstance(moves, str) else list(moves)
        with as_arena_errors():
            return self._client.think(played, limits, seconds_to_wait(limits), fen=fen)

    def new_game(self, seed: int = 0) -> None:
        """Have the engine forget its earlier searches, and seed it if it declares `Seed`."""
        self._client.new_game(seed)

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options. Those that are not named go back to what they were when the engine was connected."""
        self._client.configure(as_typed(options))

    def close(self) -> None:
        self._client.close()


def connect(
    engine: str | Sequence[str],
    *,
    game: str | None = None,
    size: int | None = None,
    options: Mapping[str, object] | None = None,
) -> Connection:
    """Start an engine, named as on the command line or by the words of its command.

    An engine in a folder is built first, and gives the default game and size. Otherwise they are spline and 4.
    """
    with as_arena_errors():
        ready = make_ready([engine if isinstance(engine, str) else [str(word) for word in engine]], game, size)
        spec = replace(ready.spec, options=ready.spec.options | as_typed(options or {}))
        return Connection(EngineClient(spec, ready.game, ready.timeouts))
