"""Whole jobs, each of which tells a listener how it is going."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..formats import FORMATS
from ..model.events import Event, Listener, Warned
from ..model.file_names import REPORT
from ..model.records import Opening
from ..model.tournament import Tournament
from ..presentation.overview import Overview, overview_of
from ..running.events import ConfigFound, PlayBegan, ReportWritten, RunNotMade
from ..store import RunEditor, RunReader
from ..support.bundled import has_fresh_openings
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command
from ..support.text_file import replace_text

if TYPE_CHECKING:
    from ..config.overrides import Override

CONFIG, BOOK = "config.yaml", "openings.txt"


class Plan(NamedTuple):
    """A run that is still to be made. `remarks` are for the notes under its tables."""

    tournament: Tournament
    openings: Sequence[Opening]
    remarks: Sequence[str] = ()


def read_config(
    config: Path | Mapping[str, object],
    overrides: "Sequence[str | Override]",
    listener: Listener,
    further_engines: Sequence[str] = (),
) -> Plan:
    from ..config.document import Document
    from ..config.loader import find_config, load_config
    from ..config.match_config import add_engines
    from ..config.notation import read_engine

    if isinstance(config, Path):
        config = find_config(config)
        listener(ConfigFound(config))
    document, engines = Document(config), [read_engine(words) for words in further_engines]
    for engine in engines:
        for warning in engine.warnings:
            listener(Warned(f"{engine.spec.name}: {warning}"))
    add_engines(document, engines)
    return Plan(*load_config(document, overrides))


def play_tournament(plan: Plan, out: Path | None, log: bool, cluster: str | None, listener: Listener) -> Overview:
    return conclude(_start(plan, out, log, cluster, listener, play=True), listener)


def make_runs(
    plans: Sequence[Plan], out: Path | None, log: bool, cluster: str | None, listener: Listener
) -> tuple[list[Path], dict[str, str]]:
    """Build and copy the engines of several runs, which `play_the_rest` then plays.

    Returns their folders, which are in `out` if that is given, and by its name the error of each that failed.
    """
    from ..running.folders import folders_within

    folders: list[Path] = []
    errors: dict[str, str] = {}
    places = folders_within(out, [plan.tournament.name for plan in plans]) if out else [None] * len(plans)
    for plan, place in zip(plans, places, strict=True):
        try:
            folders.append(_start(plan, place, log, cluster, listener, play=False))
        except ArenaError as error:
            if str(error) not in errors.values():
                listener(RunNotMade(str(error)))
            errors[plan.tournament.name] = str(error)
    return folders, errors


def play_the_rest(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Overview:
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
    force: bool = False,
) -> Overview:
    """The table of one run, or of several pooled."""
    from ..ratings.pooling import pool

    with ExitStack() as stack:
        runs, warnings = pool([stack.enter_context(RunReader.open(folder)) for folder in folders], force)
        for warning in warnings:
            listener(Warned(warning))
        return overview_of(runs, sequential=sequential, anchor=anchor, conservative=conservative)


def conclude(folder: Path, listener: Listener) -> Overview:
    """How a run stands once it has been played. Its summary is stored, and its report written."""
    from ..presentation.run_list import summarise
    from ..report.page import write_report

    with RunReader.open(folder) as run:
        overview = overview_of([run])
        try:
            write_report(run, folder / REPORT, overview)
        except ArenaError as error:
            listener(Warned(f"the games are stored, but there is no new report: {error}"))
        else:
            listener(ReportWritten(folder / REPORT))
    # Without its summary, a run is only slower to list.
    with suppress(ArenaError), RunEditor.reopen(folder) as editor:
        if FORMATS[editor.tournament.format].has_an_end:
            editor.set_summary(summarise(editor, overview))
    return overview


def _start(plan: Plan, out: Path | None, log: bool, cluster: str | None, listener: Listener, play: bool) -> Path:
    from ..running.setup import start_run

    tournament, openings, remarks = plan
    if not FORMATS[tournament.format].has_an_end:
        raise BadInput(f"a {tournament.format} is not played as one run; make it with: arena league init DIR CONFIG")
    for remark in remarks:
        listener(Warned(remark))
    documents = partial(_documents, openings=openings)
    return start_run(tournament, openings, documents, out, log, cluster, listener, remarks, play)


def _documents(tournament: Tournament, openings: Sequence[Opening]) -> dict[str, str]:
    """The files beside a run from which it can be played again."""
    from ..books.book_file import format_book
    from ..config.resolved import resolved_config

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
