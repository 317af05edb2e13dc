"""Starting a run and resuming one: all that comes before the first game and after the last."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from spline_protocol.messages import Option

from ..formats import FORMATS, format_of
from ..model.engine_record import Program
from ..model.events import Listener, Warned
from ..model.records import Opening
from ..model.tournament import Tournament
from ..process.group import one_guardian
from ..store import RunWriter
from ..support.errors import ArenaError
from ..support.text import shell_command
from .changes import ProgramWatch, programs_of
from .events import NothingToPlay, PlayBegan
from .executors.base import Executor
from .executors.local import LocalExecutor
from .folders import new_folder, require_room_for_a_run
from .lengthening import adds_games, lengthen
from .relocation import follow_a_move
from .runner import Runner


def start_run(
    tournament: Tournament,
    openings: Sequence[Opening],
    documents: Mapping[str, str],
    out: Path | None,
    log: bool,
    cluster: str | None,
    listener: Listener,
    remarks: Sequence[str] = (),
) -> Path:
    """Play a new run to its end, and return its folder.

    `documents` are text files to put there, by name. `remarks` are for the notes under its tables.
    """
    if out:
        require_room_for_a_run(out, documents)
    began = time.time_ns()
    with one_guardian(), new_executor(tournament, log, cluster, listener) as executor:
        programs, declared = _prepare(executor, tournament, cluster, listener)
        tournament = FORMATS[tournament.format].settle(tournament, declared)
        folder = out or new_folder(tournament.name)
        with RunWriter.create(folder, tournament, openings, programs, log, documents) as run:
            for remark in remarks:
                run.add_remark(remark)
            watch = ProgramWatch(run, listener)
            watch.note_the_trial(began)
            _play(run, executor, watch, cluster, listener, resumed=False)
    return folder


def resume_run(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Path:
    """Play what a run lacks, after lengthening its matches to `games` if that is given. Return its folder."""
    with one_guardian(), RunWriter.reopen(folder) as run:
        new_length = games if games is not None and adds_games(run, games) else None
        if run.finished and not new_length:
            listener(NothingToPlay(run.folder))
            return run.folder
        run.require_playable()
        follow_a_move(run)
        watch, began = ProgramWatch(run, listener, force), time.time_ns()
        tournament = run.tournament
        if not force:
            without_needless_builds = watch.check_before_builds()
            tournament = tournament if cluster else without_needless_builds
        with new_executor(tournament, run.logged, cluster, listener) as executor:
            programs, _ = _prepare(executor, run.tournament, cluster, listener)
            watch.note_the_trial(began)
            watch.check_after_builds(programs)
            if new_length:
                lengthen(run, new_length, listener)
            _play(run, executor, watch, cluster, listener, resumed=True)
    return run.folder


def new_executor(tournament: Tournament, log: bool, cluster: str | None, listener: Listener) -> Executor:
    if cluster is None:
        return LocalExecutor(tournament, log, listener)
    from .executors.cluster import connect

    return connect(cluster, tournament, log, listener)


def _prepare(
    executor: Executor, tournament: Tournament, cluster: str | None, listener: Listener
) -> tuple[dict[str, Program], dict[str, dict[str, Option]]]:
    """Each engine's program, and the options that it declares."""
    as_sent = programs_of(tournament, built_here=False, listener=listener) if cluster else None
    tried = executor.prepare()
    for warning in tried.warnings:
        listener(Warned(warning))
    programs = as_sent or programs_of(tournament, built_here=True, listener=listener)
    named = {name: replace(programs[name], reported_name=said) for name, said in tried.reported_names.items()}
    return named, tried.options


def _play(
    run: RunWriter, executor: Executor, watch: ProgramWatch, cluster: str | None, listener: Listener, resumed: bool
) -> None:
    schedule = format_of(run)
    resume = shell_command("arena", "resume", run.folder, *(["--cluster", cluster] if cluster else []))
    listener(PlayBegan(run.folder, run.count(), resumed, resume))
    if not cluster:  # Its workers play copies of their own.
        watch.begin()
    try:
        Runner(run, schedule, executor, listener, watch).play_to_the_end()
        watch.look_at_the_other_files()
    except ArenaError as error:
        raise ArenaError(f"{error}\nThe run has stopped and its games are kept. To go on: {resume}") from None
    finally:
        executor.close()
