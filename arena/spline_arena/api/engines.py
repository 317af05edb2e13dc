"""Asking one engine for moves."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock
from typing import Literal, NamedTuple, Self

from spline_protocol import Limits

from ..client.client import EngineClient, Thought
from ..client.searcher import seconds_to_wait
from ..config.document import as_typed
from ..support.errors import ArenaError, as_arena_errors, require_positive
from .readiness import make_ready

USUAL_MOVETIME_MS = 1000


class Solution(NamedTuple):
    """What a position is worth to the side to move, and every move that wins."""

    value: Literal["win", "loss", "unknown"]
    winning: tuple[str, ...] = ()


class Connection:
    """A running engine. It ends with its `with` block, or with `close`. Calls from several threads take turns."""

    def __init__(self, client: EngineClient) -> None:
        self._client = client
        self._lock = RLock()
        self._owner = os.getpid()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._close(politely=error_type is None)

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
        movetime, nodes, depth = _if_given("movetime", movetime), _if_given("nodes", nodes), _if_given("depth", depth)
        if not (movetime or nodes or depth):
            movetime = USUAL_MOVETIME_MS
        limits = Limits(movetime=movetime, nodes=nodes, depth=depth)
        with self._turn() as client:
            return client.think(_listed(moves), limits, seconds_to_wait(limits), fen=fen)

    def solve(self, moves: Sequence[str] = (), *, movetime: int | None = None, fen: str | None = None) -> Solution:
        """The value and winning moves after `moves`. It is `unknown` if the engine cannot find them all in the time."""
        with self._turn() as client:
            winning = client.winning_moves(_listed(moves), _if_given("movetime", movetime), fen=fen)
        return Solution("unknown") if winning is None else Solution("win" if winning else "loss", winning)

    def new_game(self, seed: int = 0) -> None:
        """Have the engine forget its earlier searches, and seed it if it declares `Seed`."""
        with self._turn() as client:
            client.new_game(seed)

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options. Those that are not named go back to what they were when the engine was connected."""
        with self._turn() as client:
            client.configure(as_typed(options))

    def close(self) -> None:
        self._close(politely=True)

    def _close(self, politely: bool) -> None:
        if os.getpid() == self._owner:  # A forked child leaves the engine to its parent.
            with self._lock:
                self._client.close(politely)

    @contextmanager
    def _turn(self) -> Iterator[EngineClient]:
        if os.getpid() != self._owner:
            raise ArenaError(
                f"this connection to {self.name} was made before the process forked, and belongs to the parent; "
                "call connect() in each process, as in a Pool's initializer"
            )
        with self._lock, as_arena_errors():
            yield self._client


def _listed(moves: Sequence[str]) -> list[str]:
    return moves.split() if isinstance(moves, str) else list(moves)


def _if_given(name: str, number: int | None) -> int | None:
    return None if number is None else require_positive(name, number)


def connect(
    engine: str | os.PathLike[str] | Sequence[str],
    *,
    game: str | None = None,
    size: int | None = None,
    options: Mapping[str, object] | None = None,
) -> Connection:
    """Start an engine, named as on the command line or by the words of its command.

    An engine in a folder is built first, and gives the default game and size. Otherwise they are spline and 4.
    """
    with as_arena_errors():
        words = os.fspath(engine) if isinstance(engine, str | os.PathLike) else [str(word) for word in engine]
        ready = make_ready([words], game, _if_given("size", size))
        spec = replace(ready.spec, options=ready.spec.options | as_typed(options or {}))
        return Connection(EngineClient(spec, ready.game, ready.timeouts))
