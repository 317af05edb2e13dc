"""Whole jobs, each of which tells a listener how it is going."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..books.book_file import format_book
from ..formats import FORMATS
from ..model.events import Event, Listener, Warned
from ..model.file_names import REPORT
from ..model.records import Opening
from ..model.tournament import Tournament
from ..presentation.overview import Overview, overview_of
from ..running.events import ConfigFound, PlayBegan, PlayEnded, ReportWritten
from ..store import RunReader
from ..support.bundled import has_fresh_openings
from ..support.errors import BadInput
from ..support.text import shell_command
from ..support.text_file import replace_text

if TYPE_CHECKING:
    from ..config.overrides import Override

CONFIG, BOOK = "config.yaml", "openings.txt"


def read_config(
    config: Path | Mapping[str, object], overrides: "Sequence[str | Override]", listener: Listener
) -> tuple[Tournament, list[Opening]]:
    from ..config import find_config, load_config

    if isinstance(config, Path):
        config = find_config(config)
        listener(ConfigFound(config))
    return load_config(config, overrides)


def play_tournament(
    tournament: Tournament,
    openings: Sequence[Opening],
    out: Path | None,
    log: bool,
    cluster: str | None,
    listener: Listener,
    remarks: Sequence[str] = (),
) -> Path:
    """Play a new run, write its report, and return its folder."""
    from ..running.setup import start_run

    if not FORMATS[tournament.format].has_an_end:
        raise BadInput(f"a {tournament.format} is not played as one run; make it with: arena league init DIR CONFIG")
    documents = partial(_documents, openings=openings)
    return conclude(start_run(tournament, openings, documents, out, log, cluster, listener, remarks), listener)


def play_the_rest(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Path:
    from ..league.league import is_a_league
    from ..league.playing import play_league
    from ..running.setup import resume_run

    if is_a_league(folder):
        if games is not None:
            play = shell_command("arena", "league", "play", folder, "--games", games)
            raise BadInput(f"a league has no matches to lengthen; to play so many more games: {play}")
        return conclude(play_league(folder, None, None, cluster, listener), listener)

    def listen(event: Event) -> None:
        if games and isinstance(event, PlayBegan):
            _rewrite_documents(event.folder)
        listener(event)

    return conclude(resume_run(folder, games, force, cluster, listen), listener)


def read_overview(
    folders: Sequence[Path],
    listener: Listener,
    *,
    anchor: str | None = None,
    sequential: bool = False,
    conservative: bool = False,
) -> Overview:
    """The table of one run, or of several pooled."""
    from ..ratings import pool, rate

    with ExitStack() as stack:
        runs, warnings = pool([stack.enter_context(RunReader.open(folder)) for folder in folders])
        for warning in warnings:
            listener(Warned(warning))
        return overview_of(runs, rate(runs, sequential=sequential, anchor=anchor, conservative=conservative))


def conclude(folder: Path, listener: Listener) -> Path:
    listener(PlayEnded(folder))
    from ..report import write_report

    with RunReader.open(folder) as run:
        write_report(run, folder / REPORT)
    listener(ReportWritten(folder / REPORT))
    return folder


def _documents(tournament: Tournament, openings: Sequence[Opening]) -> dict[str, str]:
    """The files beside a run from which it can be played again."""
    from ..config import resolved_config

    pairs, book = (tournament.games + tournament.check) // 2, BOOK if any(openings) else "none"
    if pairs > len(openings) and has_fresh_openings(tournament.openings):
        book = tournament.openings  # As a file of the user's, it would not go on to the same fresh openings.
    return {
        CONFIG: resolved_config(tournament, book),
        BOOK: format_book(openings[:pairs], f"Each match's openings, from: {tournament.openings}"),
    }


def _rewrite_documents(folder: Path) -> None:
    with RunReader.open(folder) as run:
        documents = _documents(run.tournament, run.openings())
    for name, text in documents.items():
        replace_text(folder / name, [text])
