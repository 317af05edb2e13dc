"""What `arena run` and `arena resume` do before the first game."""

import itertools
import re
import time
from collections.abc import Mapping
from pathlib import Path

from ..books.book_file import format_book
from ..engines.files import fingerprint
from ..model.entrant import Program
from ..model.tournament import Tournament
from ..store import RunWriter
from ..store.schema import REPORT
from ..store.writer import require_no_run
from ..support.errors import ArenaError, BadInput
from ..support.text import plural
from ..terminal.console import note, warn
from .executors.base import Executor
from .executors.local import LocalExecutor
from .runner import play_to_the_end, present
from .sameness import fingerprints, require_unchanged, without_needless_builds

RESULTS = Path("results")
CONFIG, BOOK = "config.yaml", "openings.txt"


def start_run(config: Path, out: Path | None, log: bool, cluster: str | None) -> None:
    from ..config import find_config, load_config, resolved_config

    path = find_config(config)
    note(f"Config: {path}")
    tournament, openings = load_config(path)
    documents = {
        CONFIG: resolved_config(tournament, BOOK if any(openings) else "none"),
        BOOK: format_book(openings[: tournament.games // 2], f"Each match's openings, from: {tournament.openings}"),
    }
    if out:
        require_no_run(out)
        _require_nothing_to_lose(out, documents)
    with _executor(tournament, log, cluster) as executor:
        programs = _prepare(executor, tournament, cluster)
        with RunWriter.create(
            out or _new_folder(tournament.name), tournament, openings, programs, log, documents
        ) as run:
            note(f"Run: {run.folder}")
            play_to_the_end(run, executor, cluster)


def resume_run(folder: Path, force: bool, cluster: str | None) -> None:
    with RunWriter.reopen(folder) as run:
        if run.finished:
            note(f"{run.folder} is complete; there is nothing to play")
            present(run)
            return
        tournament = run.tournament
        if not force:
            # Before the builds too, so that a refusal leaves the old programs in place.
            before_builds = fingerprints(tournament)
            require_unchanged(run, before_builds, built=False)
            tournament = tournament if cluster else without_needless_builds(run, before_builds)
        with _executor(tournament, run.logged, cluster) as executor:
            programs = _prepare(executor, run.tournament, cluster)
            if not force:
                after_builds = {name: program.fingerprint for name, program in programs.items()}
                require_unchanged(run, after_builds, built=not cluster)
            run.set_programs(programs)
            note(f"Resuming {run.folder} after {plural(run.count(), 'game')}")
            play_to_the_end(run, executor, cluster)


def _executor(tournament: Tournament, log: bool, cluster: str | None) -> Executor:
    if cluster is None:
        return LocalExecutor(tournament, log)
    from .executors.cluster import connect

    return connect(cluster, tournament, log)


def _prepare(executor: Executor, tournament: Tournament, cluster: str | None) -> dict[str, Program]:
    names, warnings = executor.prepare()
    for warning in warnings:
        warn(warning)
    return {spec.name: Program(names[spec.name], fingerprint(spec), not cluster) for spec in tournament.engines}


def _require_nothing_to_lose(folder: Path, documents: Mapping[str, str]) -> None:
    """An identical file is what the same call left behind, if it was killed before its run was made."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file; --out needs a folder")
    for name in (*documents, REPORT):
        path = folder / name
        if path.exists() and path.read_bytes() not in (b"", documents.get(name, "").encode()):
            raise BadInput(f"the run would overwrite {path}; choose another folder with --out")


def _new_folder(name: str) -> Path:
    stem = f"{re.sub(r'[^A-Za-z0-9_]+', '-', name).strip('-')[:40] or 'run'}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in itertools.count(1):
        folder = RESULTS / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise ArenaError(f"cannot make {folder}: {error.strerror}; choose another place with --out") from None
    return folder
