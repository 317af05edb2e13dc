"""Whole jobs, each of which tells a listener how it is going."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..config.document import Document
from ..config.loader import find_config, load_config
from ..config.overrides import Override
from ..formats import FORMATS
from ..formats.league import LeagueFormat
from ..model.events import Listener, Noted, Warned
from ..model.file_names import REPORT
from ..model.records import Opening
from ..model.tournament import Tournament
from ..presentation.overview import Overview, overview_of
from ..running.folders import folders_within
from ..running.setup import resume_run, start_run
from ..store import RunEditor, RunReader
from ..support.errors import ArenaError, BadInput
from ..support.text import shell_command


class Plan(NamedTuple):
    """A run that is still to be made. `remarks` are for the notes under its tables."""

    tournament: Tournament
    openings: Sequence[Opening]
    remarks: Sequence[str] = ()


def read_config(
    config: Path | Mapping[str, object], overrides: Sequence[Override], listener: Listener, engines: Sequence[str] = ()
) -> Plan:
    """The run that a config describes, with any further ENGINEs."""
    if isinstance(config, Path):
        config = find_config(config)
        listener(Noted(f"Config: {config}"))
    document = Document(config)
    if engines:
        from ..config.match_config import add_engines, read_engines

        add_engines(document, read_engines(engines, listener))
    return Plan(*load_config(document, overrides))


def play_tournament(plan: Plan, out: Path | None, log: bool, cluster: str | None, listener: Listener) -> Overview:
    return conclude(_start(plan, out, log, cluster, listener, play=True), listener)


def make_runs(
    plans: Sequence[Plan], out: Path | None, log: bool, cluster: str | None, listener: Listener
) -> tuple[list[Path], dict[str, str]]:
    """Build and copy the engines of several runs, which `play_the_rest` then plays.

    Returns their folders, which are in `out` if that is given, and by its name the error of each that failed.
    """
    folders: list[Path] = []
    errors: dict[str, str] = {}
    places = folders_within(out, [plan.tournament.name for plan in plans]) if out else [None] * len(plans)
    for plan, place in zip(plans, places, strict=True):
        try:
            folders.append(_start(plan, place, log, cluster, listener, play=False))
        except ArenaError as error:
            if str(error) not in errors.values():
                listener(Noted(f"error: {error}"))
            errors[plan.tournament.name] = str(error)
    return folders, errors


def play_the_rest(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Overview:
    with RunReader.open(folder) as run:
        is_a_league = run.settings.format == LeagueFormat.name
    if not is_a_league:
        return conclude(resume_run(folder, games, force, cluster, listener), listener)
    if games is not None:
        play = shell_command("arena", "league", "play", folder, "--games", games)
        raise BadInput(f"a league has no matches to lengthen; to play so many more games: {play}")
    from ..league.playing import play_league

    return conclude(play_league(folder, None, None, cluster, listener), listener)


def conclude(folder: Path, listener: Listener) -> Overview:
    """How a run stands once it has been played. Its summary is stored, and its report written."""
    from ..presentation.run_list import summarise
    from ..report.page import renew_report

    with RunReader.open(folder) as run:
        overview = overview_of([run])
        try:
            renew_report(run, overview)
        except ArenaError as error:
            listener(Warned(f"the games are stored, but there is no new report: {error}"))
        else:
            listener(Noted(f"Report: {folder / REPORT}"))
    # Without its summary, a run is only slower to list.
    with suppress(ArenaError), RunEditor.reopen(folder) as editor:
        if FORMATS[editor.tournament.format].has_an_end:
            editor.set_summary(summarise(editor, overview))
    return overview


def _start(plan: Plan, out: Path | None, log: bool, cluster: str | None, listener: Listener, play: bool) -> Path:
    tournament, openings, remarks = plan
    if not FORMATS[tournament.format].has_an_end:
        raise BadInput(f"a {tournament.format} is not played as one run; make it with: arena league init DIR CONFIG")
    for remark in remarks:
        listener(Warned(remark))
    return start_run(tournament, openings, out, log, cluster, listener, remarks, play)
