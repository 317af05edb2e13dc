"""The functions that run on a Dask worker. Dask may run any of them twice, which does no harm."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic
from typing import NamedTuple

from distributed import get_worker

from ....client.preflight import Preflight, build_engines, try_engines
from ....model.events import ignore
from ....model.failure import Failure
from ....model.records import Batch, GameRecord
from ....model.tournament import EngineSpec, Tournament
from ....process.cores import require_cores
from ....process.launch import EngineRefused
from ....programs.build import build
from ....programs.files import digest_of
from ....support.errors import BadInput
from ....support.text import printable
from ...referee.match_player import MachineTooBusy, NoLongerStarts
from .deployment import Deployment
from .shipment import ShippedFile, unpack

_deployments: dict[str, Deployment] = {}


class Played(NamedTuple):
    """The finished games of a batch. If they are not all of it, `problem` says why, or the worker needs a set-up."""

    games: list[GameRecord]
    seconds: float = 0
    problem: Failure | None = None
    engine: str | None = None
    """The one that has the problem."""


def missing_contents(digests: Iterable[str]) -> list[str]:
    return [digest for digest in digests if not (_folder("contents") / digest).exists()]


def receive_content(run_key: str, digest: str, offset: int, piece: bytes, is_last: bool) -> None:
    unfinished = _folder("contents") / f"{digest}.{run_key}"
    if (whole := unfinished.with_name(digest)).exists():
        return
    unfinished.touch()
    with unfinished.open("r+b") as file:
        file.seek(offset)
        file.write(piece)
    # A file that has changed since the run began must not pass for what it was.
    if is_last and digest_of(unfinished) == digest:
        unfinished.rename(whole)


def set_up(run_key: str, tournament: Tournament, files: list[ShippedFile], log: bool) -> Preflight | str:
    """Lay out, build and try the engines. Text says why this worker cannot play them."""
    for key in [key for key, deployment in _deployments.items() if deployment.closed or key == run_key]:
        tear_down(key)
    if missing_contents(file.digest for file in files):
        return "an engine's files have changed since the run began"
    try:
        if tournament.cores:
            require_cores(tournament.cores)
    except BadInput as error:
        return str(error)
    folder = Path(mkdtemp(dir=_folder("runs")))
    engines = unpack(tournament.engines, files, _folder("contents"), folder)
    deployment = _deployments[run_key] = Deployment(replace(tournament, engines=engines), folder, log)
    try:
        with deployment.working():
            build_engines(deployment.tournament, engines, ignore)
            return try_engines(deployment.tournament)
    except EngineRefused as error:
        tear_down(run_key)
        return f"{error}\nA worker is sent only an engine's own folder and the files that its config names."


def admit(run_key: str, spec: EngineSpec, files: list[ShippedFile]) -> Failure | None:
    """Lay out and build an engine that has joined, or return why this worker cannot."""
    deployment = _deployments.get(run_key)
    if deployment is None or deployment.closed:
        return None
    try:
        with deployment.working():
            [here] = unpack([spec], files, _folder("contents"), deployment.folder)
            if here.build:
                build(here, deployment.tournament.timeouts)
    except EngineRefused as error:
        return None if deployment.closed else error.failure
    deployment.admitted[spec.name] = here
    return None


def play(run_key: str, batch: Batch) -> Played:
    deployment = _deployments.get(run_key)
    if deployment is None or deployment.closed or any(spec.name not in deployment.admitted for spec in batch.specs):
        return Played([])
    batch = batch._replace(specs=tuple(deployment.admitted[spec.name] for spec in batch.specs))
    name, started, games, problem, engine = printable(str(get_worker().name)), monotonic(), [], None, None
    with deployment.working(), deployment.player(batch.match) as player:
        try:
            for game in player.play(batch) if player else ():
                if deployment.closed:
                    break
                games.append(game._replace(worker=name))
        except NoLongerStarts as error:
            problem, engine = error.failure, error.engine
        except (EngineRefused, MachineTooBusy) as error:
            problem = Failure("play", str(error))
    # A closed deployment kills its engines, and those deaths are nobody's fault.
    return Played([]) if deployment.closed else Played(games, monotonic() - started, problem, engine)


def tear_down(run_key: str) -> None:
    if deployment := _deployments.pop(run_key, None):
        deployment.close()


def _folder(name: str) -> Path:
    folder = Path(get_worker().local_directory, "spline-arena", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
