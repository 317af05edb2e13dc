"""What an engine says of a search. A game keeps one `info` line a move, its *report*, and parses it on demand."""

import re
from dataclasses import replace

from spline_protocol.messages import NO_SCORE, Info
from spline_protocol.replies import parse_reply

MOST_UNREAD_LINES = 64
LONGEST_KEPT_LINE = 400
LONGEST_KEPT_PV = 64

Search = tuple[str | None, int | None, int | None, str]
"""The score, such as `cp 50 lowerbound`, the depth, the nodes and the moves of the pv."""
NO_SEARCH: Search = (None, None, None, "")

# The usual line, which this reads as `parse_reply` does in a fraction of the time. Its score is exact.
_PLAIN_LINE = re.compile(
    r"info(?: (?:depth (\d{1,18}+)|score ((?:cp|mate) (?:0|-?[1-9]\d{0,17}+))|nodes (\d{1,18}+)"
    r"|(?:nps|time|hashfull|seldepth|tbhits) \d++|multipv 1))*"
    rf"(?: pv ([a-z]?\d[!-~]*+(?: [a-z]?\d[!-~]*+){{0,{LONGEST_KEPT_PV - 1}}}))?[ \r]*",
    re.ASCII,
).fullmatch

_NOTHING, _FIGURES, _BOUND, _EXACT = range(4)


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

    def report(self) -> str | None:
        """The last line as it came, if it says all that `best` does. Otherwise that, as one line."""
        if self._unread and self._nodes is None and says_all(self._unread[-1], " ".join(self._unread)):
            return self._unread[-1]
        return report_of(_search_in(self.best()))


def report_of(search: Search) -> str | None:
    fields = zip(("score", "depth", "nodes", "pv"), search, strict=True)
    said = "".join(f" {name} {value}" for name, value in fields if value not in (None, ""))
    return f"info{said}" if said else None


def read_report(report: str | None) -> Search:
    if not report:
        return NO_SEARCH
    if plain := _PLAIN_LINE(report):
        depth, score, nodes, pv = plain.groups()
        return score, int(depth) if depth else None, int(nodes) if nodes else None, pv or ""
    return _search_in(info) if isinstance(info := parse_reply(report), Info) else NO_SEARCH


def _search_in(info: Info | None) -> Search:
    if info is None or _worth(info) == _NOTHING:
        return NO_SEARCH
    bound = f" {info.bound}bound" if info.bound else ""
    return f"{info.score}{bound}" if info.score else None, info.depth, info.nodes, " ".join(info.pv[:LONGEST_KEPT_PV])


def says_all(line: str, others: str) -> bool:
    """Whether the last line of a search makes the others needless."""
    plain = len(line) <= LONGEST_KEPT_LINE and _PLAIN_LINE(line)
    return bool(plain and plain[2] and (plain[3] or "nodes" not in others))


def _worth(info: Info | None) -> int:
    if info is None or (info.multipv or 1) > 1:
        return _NOTHING
    if info.score:
        return _BOUND if info.bound else _EXACT
    return _FIGURES if info.pv or info.depth is not None or info.nodes is not None else _NOTHING
