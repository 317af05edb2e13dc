"""What strangers may see of a run. Every public page and document takes its parts through here.

A sentence that is not for them is marked `Private` where it is made. Of a record, only the fields named here are kept.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ..books.openings import is_a_file
from ..formats.conclusion import Conclusion, Findings, Snippet
from ..model.engine_record import EngineRecord
from ..model.records import Fault, GameRecord
from ..model.searches import read_report, report_of
from ..model.tournament import EngineSpec
from ..presentation.overview import Overview
from ..support.text import Private

_CAUSES = {"time": "did not answer in time", "illegal": "played an illegal move", "crash": "crashed"}
_FURTHER_NOTE = "The run's own report has a further note here, such as on an engine whose files changed."
_MOVE = re.compile(r"(?:[a-z+\-]?[1-6][a-f][1-6])+", re.IGNORECASE)


def public_overview(overview: Overview) -> Overview:
    """The overview without its folder's path, its advice and its private sentences."""
    return replace(
        overview,
        folder=overview.folder and Path(overview.folder).name,
        advice=[],
        cautions=_public_sentences(overview.cautions),
        ratings=replace(overview.ratings, notes=_public_sentences(overview.ratings.notes)),
        conclusion=overview.conclusion and _public_conclusion(overview.conclusion),
    )


def _public_conclusion(conclusion: Conclusion) -> Conclusion:
    parts = [
        replace(part, evidence=_public_sentences(part.evidence)) if isinstance(part, Findings) else part
        for part in conclusion.parts
        if not (isinstance(part, Snippet) and isinstance(part.text, Private))
    ]
    return replace(conclusion, parts=parts)


def _public_sentences(sentences: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(_FURTHER_NOTE if isinstance(text, Private) else text for text in sentences))


def public_records(records: Iterable[EngineRecord], is_a_contest: bool) -> list[EngineRecord]:
    """The engines that were let in, each with no files and no reason for its status.

    In a contest, a note, a commit or an option could also tell who is behind an alias.
    """
    return [
        EngineRecord(
            record.name,
            EngineSpec(record.name, ("",), record.spec.limit),
            status=record.status,
            arrived=record.arrived,
            family=record.family,
            version=record.version,
            note=None if is_a_contest else without_paths(record.note or ""),
            revision=None if is_a_contest else record.revision,
        )
        for record in records
        if record.spec
    ]


def without_paths(note: str) -> str:
    """A `--note`, which is free text, less each sentence that holds a path."""
    return " ".join(sentence for sentence in re.split(r"(?<=[.!?]) ", note) if not re.search(r"\D/|/\D", sentence))


def public_game(game: GameRecord) -> GameRecord:
    """A game without its worker, its engines' free text, or more of a fault than its kind."""
    fault = game.fault and Fault(game.fault.engine, _CAUSES.get(game.reason, "forfeited"), None, "", (), "")
    return game._replace(fault=fault, reports=list(map(_moves_only, game.reports)), worker=None, transcript=None)


def _moves_only(report: str | None) -> str | None:
    score, depth, nodes, pv = read_report(report)
    return report_of((score, depth, nodes, " ".join(takewhile(_MOVE.fullmatch, pv.split()))))


def public_openings(book: str) -> str:
    return "a book file" if is_a_file(book) else book
