"""An engine's answer to `go`, and which of its `info` lines stands for the search."""

from dataclasses import replace
from typing import Literal, NamedTuple

from spline_protocol.messages import NO_SCORE, Info, Score
from spline_protocol.replies import parse_reply

MOST_UNREAD_LINES = 64


class Thought(NamedTuple):
    """A legal move, as the rules write it. `depth` and `pv` go with the score, and `nodes` is the move's total."""

    move: str
    score: Score | None
    depth: int | None
    nodes: int | None
    pv: tuple[str, ...]
    seconds: float
    bound: Literal["lower", "upper"] | None = None
    """Set if the search gave no exact score."""


def score_text(info: Info) -> str | None:
    """The score as it is stored: `cp 12`, `mate -3` or `cp 50 lowerbound`."""
    if info.score is None:
        return None
    return f"{info.score} {info.bound}bound" if info.bound else str(info.score)


class InfoLines:
    """The `info` lines of one search. They are parsed from the last backwards, as the last nearly always decides."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._best: Info | None = None
        self._nodes: int | None = None

    def add(self, line: str) -> None:
        if line == NO_SCORE:
            self._unread, self._best = [], None
        self._unread.append(line)
        if len(self._unread) > MOST_UNREAD_LINES:
            self.best()

    def best(self) -> Info | None:
        """Of the first line of play, the last report with an exact score, or else a bound, or else any figure.

        Its `nodes` are the last that any line gave, since a search goes on counting after its last full depth.
        """
        found, nodes = None, None
        for line in reversed(self._unread):
            needed = _worth(found) < _EXACT or (nodes is None and "nodes" in line)
            if needed and isinstance(info := parse_reply(line), Info):
                nodes = info.nodes if nodes is None else nodes
                found = info if _worth(info) > _worth(found) else found
        self._unread.clear()
        if found and _worth(found) >= _worth(self._best):
            self._best = found
        if nodes is not None:
            self._nodes = nodes
        if self._best and self._best.nodes != self._nodes:
            self._best = replace(self._best, nodes=self._nodes)
        return self._best


_NOTHING, _FIGURES, _BOUND, _EXACT = range(4)


def _worth(info: Info | None) -> int:
    if info is None or (info.multipv or 1) > 1:
        return _NOTHING
    if info.score:
        return _BOUND if info.bound else _EXACT
    return _FIGURES if info.pv or info.depth is not None or info.nodes is not None else _NOTHING
