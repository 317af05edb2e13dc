"""One run's engines on one Dask worker: their files, and their processes from one batch to the next."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, sleep
from typing import Any

from distributed import Status, get_worker

from ....model.records import Match
from ....model.tournament import EngineSpec, Tournament
from ....process.cores import CoreClaim, claim_cores
from ....process.group import ProcessGroup, started_groups
from ...referee.match_player import MatchPlayer
from ..base import is_a_timed_contest

SECONDS_BETWEEN_CHECKS = 0.05
# The arena may be killed between two batches, with no word to its workers. These bound what it leaves behind.
IDLE_ENGINE_SECONDS = 1
IDLE_FILES_SECONDS = 3600


class Deployment:
    """It closes, and its engines die, when the arena drops one of its tasks or the worker ends."""

    def __init__(self, tournament: Tournament, folder: Path, log: bool) -> None:
        self.tournament = tournament
        self.closed = False
        self.admitted: dict[str, EngineSpec] = {}
        """The engines that have joined since, as they run here."""
        self.folder = folder
        self._log = log
        self._worker = get_worker()
        self._lock = Lock()
        self._groups: set[ProcessGroup] = set()
        self._tasks: set[Any] = set()
        self._idle: dict[MatchPlayer, float] = {}
        self._claims: dict[MatchPlayer, CoreClaim] = {}
        self._releases: list[Thread] = []
        self._last_used = monotonic()
        self._monitor = Thread(target=self._run_until_closed, daemon=True)
        self._monitor.start()

    @contextmanager
    def working(self) -> Iterator[None]:
        """The Dask task that calls this may start processes, which are killed if the deployment closes."""
        task = self._worker.state.tasks[self._worker.get_current_task()]
        token = started_groups.set(self._groups)
        self._tasks.add(task)
        try:
            yield
        finally:
            self._last_used = monotonic()
            self._tasks.discard(task)
            started_groups.reset(token)

    @contextmanager
    def player(self, match: Match) -> Iterator[MatchPlayer | None]:
        """Under `cores`, this waits for cores to be free. There is no player if the deployment closes meanwhile."""
        while not (player := self._free_player(match)):
            if self.closed:
                yield None
                return
            sleep(SECONDS_BETWEEN_CHECKS)
        claim = self._claims.get(player)
        try:
            with claim.pinning_this_thread() if claim else nullcontext():
                yield player
        finally:
            with self._lock:
                self._idle[player] = monotonic()

    def close(self) -> None:
        self.closed = True
        self._monitor.join()

    def _free_player(self, match: Match) -> MatchPlayer | None:
        with self._lock:
            if player := max(self._idle, key=lambda idle: idle.match == match, default=None):
                del self._idle[player]
                return player
        player = MatchPlayer(self.tournament, self._log)
        if self.tournament.cores:
            if not (claim := claim_cores(self.tournament.cores)):
                return None
            self._claims[player] = claim
        elif is_a_timed_contest(self.tournament) and (claim := claim_cores(1)):
            self._claims[player] = claim
        return player

    def _run_until_closed(self) -> None:
        """Releases idle engines, and cleans up once the arena has gone."""
        while not self.closed:
            sleep(SECONDS_BETWEEN_CHECKS)
            self._release_idle(IDLE_ENGINE_SECONDS)
            # Dask cannot interrupt a running task, but it marks one that every client has dropped.
            is_dropped = any(task.state == "cancelled" and task in self._tasks for task in self._tasks.copy())
            is_forgotten = not self._tasks and monotonic() - self._last_used > IDLE_FILES_SECONDS
            if is_dropped or is_forgotten or self._worker.status in (Status.closing, Status.closed, Status.failed):
                self.closed = True
        while self._tasks:
            for group in self._groups.copy():
                group.send_kill()
            sleep(SECONDS_BETWEEN_CHECKS)
        self._release_idle(0)
        for release in self._releases:
            release.join()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _release_idle(self, seconds: float) -> None:
        with self._lock:
            stale = [player for player, since in self._idle.items() if monotonic() - since >= seconds]
            for player in stale:
                del self._idle[player]
        # Engines may take seconds to quit, and the checks must go on meanwhile.
        self._releases = [release for release in self._releases if release.is_alive()]
        for player in stale:
            self._releases.append(release := Thread(target=self._release, args=(player,), daemon=True))
            release.start()

    def _release(self, player: MatchPlayer) -> None:
        player.release()
        if claim := self._claims.pop(player, None):
            claim.release()
