"""Starting a run and resuming one: all that comes before the first game and after the last."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ..client.preflight import Preflight, build_engines
from ..config.resolved import files_to_play_again
from ..formats import FORMATS, format_of
from ..model.contest import Facts
from ..model.engine_record import EngineRecord
from ..model.events import Listener, Noted, Warned
from ..model.file_names import is_a_copy
from ..model.records import Opening
from ..model.tournament import Tournament
from ..process.launch import EngineRefused
from ..programs.projects import runs_from_clutter
from ..store import RunWriter
from ..support.errors import ArenaError
from ..support.paths import relative_path
from ..support.text import shell_command
from .changes import ProgramCheck, digests_of, refuse
from .copies import copy_engines, explain_refusal, in_play, send_outputs_home
from .events import PlayBegan
from .executors.base import Executor
from .executors.local import LocalExecutor
from .folders import require_room_for, run_folder
from .lengthening import adds_games, lengthen
from .runner import Runner


def start_run(
    tournament: Tournament,
    openings: Sequence[Opening],
    out: Path | None,
    log: bool,
    cluster: str | None,
    listener: Listener,
    remarks: Sequence[str] = (),
    play: bool = True,
) -> Path:
    """Make a run and return its folder. Unless it is to `play` now, that is left to `resume_run`.

    `remarks` are for the notes under its tables.
    """
    with ExitStack() as stack:
        with run_folder(out, tournament.name) as folder:
            records = copy_engines(tournament, folder, bool(cluster), listener)
            stack.enter_context(in_play(records))
            copied = replace(tournament, engines=tuple(record.spec for record in records if record.spec))
            executor = stack.enter_context(new_executor(copied, log, cluster, listener))
            # The digests come first, as a file that an engine writes when it is tried is no part of it.
            records = [_with_digests(record, copied, listener) for record in records]
            try:
                tried = prepare(executor, listener)
            except EngineRefused as error:
                raise error if cluster else explain_refusal(error, tournament) from None
            copied = FORMATS[tournament.format].settle(copied, tried.options)
            require_room_for(folder, texts := files_to_play_again(copied, openings))
            stored = [_as_stored(record, tried.reported_names[record.name], folder) for record in records]
            run = RunWriter.create(folder, copied, openings, log, texts, Facts(entries=stored))
        with run:
            for remark in remarks:
                run.add_remark(remark)
            if play:
                _play(run, executor, ProgramCheck(run, listener), cluster, listener, resumed=False)
    return folder


def resume_run(folder: Path, games: int | None, force: bool, cluster: str | None, listener: Listener) -> Path:
    """Play what a run lacks, after lengthening its matches to `games` if that is given. Return its folder."""
    with RunWriter.reopen(folder) as run:
        new_length = games if games is not None and adds_games(run, games) else None
        if run.finished and not new_length:
            listener(Noted(f"{run.folder} is complete; there is nothing to play"))
            return run.folder
        run.require_playable()
        _follow_a_move(run)
        check, tournament = ProgramCheck(run, listener), run.tournament
        unbuilt = _to_build(run, check, bool(cluster), force)
        changes = check.changes(unbuilt, missing_counts=False)  # A missing file may be one that a build will make.
        if not force:
            refuse(changes, "since the run began")
        with in_play(run.engine_records()), new_executor(tournament, run.logged, cluster, listener) as executor:
            if unbuilt and not cluster:
                build_engines(tournament, [spec for spec in tournament.engines if spec.name in unbuilt], listener)
                changes |= {name: files for name, files in check.changes(unbuilt).items() if name in unbuilt}
                if not force:
                    refuse(changes, "since the run began")
            prepare(executor, listener)
            check.accept(changes, built=set() if cluster else unbuilt)
            if new_length:
                lengthen(run, new_length, listener)
            _play(run, executor, check, cluster, listener, resumed=True)
    return run.folder


def new_executor(tournament: Tournament, log: bool, cluster: str | None, listener: Listener) -> Executor:
    if cluster is None:
        return LocalExecutor(tournament, log, listener)
    if not find_spec("distributed"):
        remedy = "in a clone of spline-arena: pip install '.[cluster]'"
        raise ArenaError(f"--cluster needs Dask, which comes with the cluster extra; {remedy}")
    from .executors.cluster.executor import ClusterExecutor

    return ClusterExecutor(cluster, tournament, log, listener)


def _to_build(run: RunWriter, check: ProgramCheck, on_a_cluster: bool, force: bool) -> set[str]:
    """The engines that a resume builds. One that runs from a cache always is, as the run may have been moved."""
    changes, programs = check.changes(run.tournament.names if force else ()), run.programs
    stale = {name for name, program in programs.items() if on_a_cluster or changes[name] or not program.built_here}
    return {
        spec.name for spec in run.tournament.engines if spec.build and (spec.name in stale or runs_from_clutter(spec))
    }


def prepare(executor: Executor, listener: Listener) -> Preflight:
    """Try the engines, and pass their warnings on."""
    tried = executor.prepare()
    for warning in tried.warnings:
        listener(Warned(warning))
    return tried


def _with_digests(record: EngineRecord, tournament: Tournament, listener: Listener) -> EngineRecord:
    assert record.spec
    digests = digests_of(record.spec, record.program.fingerprint, tournament, listener)
    return replace(record, program=replace(record.program, fingerprint=digests))


def _as_stored(record: EngineRecord, reported_name: str, folder: Path) -> EngineRecord:
    """What is in the run is stored by its place there, so that the run can be moved."""
    assert record.spec
    spec, place = record.spec, relative_path(record.spec.base, folder)
    program = replace(record.program, reported_name=reported_name)
    if is_a_copy(Path(spec.base)) or (spec.is_bundled and place == os.curdir):
        return replace(record, spec=replace(spec, base=place), program=program)
    return replace(record, program=replace(program, from_the_run=place))


def _follow_a_move(run: RunWriter) -> None:
    """Finds the commands' folders that have moved with the run. An engine that needs none runs anywhere."""
    programs, moved = run.programs, []
    for spec in (spec for spec in run.tournament.engines if not os.path.isdir(spec.base)):
        program = programs[spec.name]
        needs_its_folder = not (spec.is_bundled or all(map(os.path.isabs, program.fingerprint)))
        base = os.path.abspath(run.folder / (program.from_the_run or os.curdir))
        if needs_its_folder and not (program.from_the_run and os.path.isdir(base)):
            raise ArenaError(f"engine {spec.name}: its folder {spec.base} is gone; put it back to go on")
        moved.append(replace(spec, base=base if os.path.isdir(base) else os.curdir))
    if moved:
        run.set_specs(moved)


def _play(
    run: RunWriter, executor: Executor, check: ProgramCheck, cluster: str | None, listener: Listener, resumed: bool
) -> None:
    schedule = format_of(run)
    resume = shell_command("arena", "resume", run.folder, *(["--cluster", cluster] if cluster else []))
    listener(PlayBegan(run.folder, run.count(), resumed, resume))
    send_outputs_home(run.engine_records())
    if not cluster:  # Its workers play copies of their own.
        check.begin()
    try:
        Runner(run, schedule, executor, listener, check).play_to_the_end()
    except ArenaError as error:
        raise ArenaError(f"{error}\nThe run has stopped and its games are kept. To go on: {resume}") from None
    finally:
        executor.close()
        check.note_what_copies_wrote()
