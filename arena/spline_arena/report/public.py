"""What may be shown to strangers: no path, command, environment or stderr, and no free text from an engine."""

import re
from itertools import takewhile

from ..model.records import Fault, GameRecord, SearchFigures
from ..store import RunReader
from ..support.text import printable

_CAUSES = {"time": "did not answer in time", "illegal": "played an illegal move", "crash": "crashed"}
_REMARK = "The run's own report has a further note here, such as on an engine whose files changed."

_CELLS_AND_JOINERS = re.compile(r"(?:[a-z+\-]?[1-6][a-f][1-6])+", re.IGNORECASE)
_PATH_OR_COMMAND = re.compile(r"[^\s\d]/|/[^\s\d]|\barena [a-z]+|(?<!\S)--[a-z]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) (?=[A-Z`])")


def public_game(game: GameRecord) -> GameRecord:
    """The cause of a fault can quote the engine or its files, so only its kind is kept."""
    fault = game.fault and Fault(game.fault.engine, _CAUSES.get(game.reason, "forfeited"), None, "", (), "")
    searches = game.searches and [search and _moves_only(search) for search in game.searches]
    return game._replace(fault=fault, searches=searches, worker=None, transcript=None)


def _moves_only(search: SearchFigures) -> SearchFigures:
    return search._replace(pv=tuple(takewhile(_CELLS_AND_JOINERS.fullmatch, search.pv)))


def public_openings(source: str) -> str:
    return "a book file" if "/" in source or "." in source else source


class Censor:
    """Takes out of a note the run's remarks, which name files, and each sentence with a path or a command."""

    def __init__(self, run: RunReader) -> None:
        self._remarks = [spelling for remark in run.remarks() for spelling in (remark, printable(remark))]
        names = sorted(run.tournament.names, key=len, reverse=True)
        self._names = [name for name in names if _PATH_OR_COMMAND.search(name) or _SENTENCE_BREAK.search(name)]

    def __call__(self, text: str) -> str:
        if any(remark in text for remark in self._remarks):
            return _REMARK
        # A name may look like anything, so it is masked with as many letters while the sentences are judged.
        masked = text
        for name in self._names:
            masked = masked.replace(name, "N" * len(name))
        kept, start = [], 0
        for sentence in _SENTENCE_BREAK.split(masked):
            if not _PATH_OR_COMMAND.search(sentence):
                kept.append(text[start : start + len(sentence)])
            start += len(sentence) + 1
        return " ".join(kept)
