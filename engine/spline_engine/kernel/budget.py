"""Counts nodes, and tells a search when to give up."""

from collections.abc import Callable

from .native import COMPILED, Flag, Void, Word, cfunc, final, inline

NO_LIMIT = 0x7FFFFFFFFFFFFFFF


@final
class Budget:
    """A search spends one unit on each node. Every so often the budget asks `should_stop`."""

    nodes: Word
    exhausted: Flag
    _node_limit: Word
    _next_check: Word
    _interval: Word
    _should_stop: object
    _error: object

    def __init__(self, interval: Word) -> None:
        self.nodes = 0
        self._interval = interval if COMPILED else 1
        self._error = None
        self.allow(None, lambda: False)

    def allow(self, node_limit: int | None, should_stop: Callable[[], bool]) -> None:
        """Let searches run until `node_limit` nodes are spent in all, or until `should_stop` says so."""
        self._node_limit = NO_LIMIT if node_limit is None else min(node_limit, NO_LIMIT)
        self._should_stop = should_stop
        self.exhausted = False
        self._next_check = 0

    def spent(self) -> int:
        return self.nodes

    def ran_out(self) -> bool:
        """Whether the last search was cut short. Raises whatever `should_stop` raised, such as KeyboardInterrupt."""
        if isinstance(self._error, BaseException):
            raise self._error
        return self.exhausted

    @inline
    def spend(self) -> Flag:
        """Pay for one node, or return False."""
        if self.nodes >= self._next_check:
            self._check()
            if self.exhausted:
                return False
        self.nodes += 1
        return True

    @cfunc
    def _check(self) -> Void:
        try:
            if self.nodes >= self._node_limit or self._should_stop():  # type: ignore[operator]
                self.exhausted = True
        except BaseException as error:
            # The compiled searches do not unwind, so the exception waits here until they have returned.
            self._error = error
            self.exhausted = True
        self._next_check = 0 if self.exhausted else min(self.nodes + self._interval, self._node_limit)
