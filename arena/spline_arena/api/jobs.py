"""Whole jobs, each of which tells a listener how it is going."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ..books.book_file import format_book
from ..model.events import Listener, Warned
from ..model.records import Opening
from ..model.tournament import Tournament
from ..presentation.overview import Overview, overview_of
from ..ratings import pool, rate
from ..running.events import ConfigFound, PlayEnded, ReportWritten
from ..store import RunReader
from ..store.schema import REPORT

CONFIG, BOOK = "config.yaml", "openings.txt"


def play_config(
    config: Path | Mapping[str, object],
    out: Path | None,
    log: bool,
    cluster: str | None,
    listener: Listener,
    overrides: Sequence[str] = (),
) -> Path:
    """Play a new run, write its report, and return its folder."""
    from ..config import find_config, load_config

    if isinstance(config, Path):
        config = find_config(config)
        listener(ConfigFound(config))
    return play_tournament(*load_config(config, overrides), out, log, cluster, listener)


def play_tournament(
    tournament: Tournament,
    openings: Sequence[Opening],
    out: Path | None,
    log: bool,
    cluster: str | None,
    listener: Listener,
) -> Path:
    from ..config import resolved_config
    from ..running.setup import start_run

    documents = {
        CONFIG: resolved_config(tournament, BOOK if any(openings) else "none"),
        BOOK: format_book(openings[: tournament.games // 2], f"Each match's openings, from: {tournament.openings}"),
    }
    return conclude(start_run(tournament, openings, documents, out, log, cluster, listener), listener)


def play_the_rest(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Path:
    from ..running.setup import resume_run

    return conclude(resume_run(folder, games, force, cluster, listener), listener)


def read_overview(
    folders: Sequence[Path],
    listener: Listener,
    *,
    anchor: str | None = None,
    sequential: bool = False,
    conservative: bool = False,
) -> Overview:
    """The table of one run, or of several pooled."""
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
