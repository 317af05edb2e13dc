"""Plays games in worker processes on this machine."""

import sys
from collections.abc import Generator, Sequence
from time import monotonic, sleep

from spline_protocol.messages import Option

from ...client.preflight import Preflight, try_engines
from ...model.events import Listener, Warned
from ...model.records import Batch, GameRecord, Match
from ...model.tournament import EngineSpec, Tournament
from ...process.cores import CoreClaim, claim_cores, home_core, keep_to_one_core, require_cores
from ...process.group import reserve_descriptors
from ...process.machine import usable_cores
from ...process.worker import Worker, with_news
from ...support.errors import ArenaError, BadInput
from ..referee.match_player import NoLongerStarts
from .backlog import Backlog
from .base import Executor, is_a_timed_contest

BATCH_SECONDS = 0.5
SECONDS_TO_EXIT = 0.6
SECONDS_BETWEEN_LOOKS_AT_THE_FIELD = 0.25
SECONDS_BETWEEN_CLAIMS = 0.2
SPARE_DESCRIPTORS = 24
THREADS = "threads"


class _Worker(Worker):
    last_match: Match | None = None
    batch: Batch | None = None


class LocalExecutor(Executor):
    def __init__(self, tournament: Tournament, log: bool, listener: Listener) -> None:
        self._listener = listener
        self._tournament = tournament
        self._log = log
        self._concurrency = tournament.concurrency or max(usable_cores() // (tournament.cores or 1), 1)
        self._threads = 1
        self._claims: list[CoreClaim] = []
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []

    def prepare(self) -> Preflight:
        if cores := self._tournament.cores:
            require_cores(cores, self._concurrency)
            self._claim_cores(cores)
        # Each worker takes one for its messages, one for its guardian, and one for each core that it holds.
        needed = SPARE_DESCRIPTORS + (2 + (cores or 0)) * self._concurrency
        if (allowed := reserve_descriptors(needed)) < needed:
            raise BadInput(
                f"concurrency {self._concurrency} needs {needed} file descriptors, and the limit on open files is "
                f"{allowed}; lower concurrency, or raise the limit with ulimit -n"
            )
        self._idle.append(self._add_worker())  # It starts up while the engines are tried.
        tried = try_engines(self._tournament)
        for spec in self._tournament.engines:
            self._allow_for_threads(spec, tried.options[spec.name].get(THREADS))
        is_timed = any(engine.limit.is_timed for engine in self._tournament.engines)
        if is_timed and not cores and self._concurrency * self._threads > usable_cores():
            each = f", with {self._threads} threads each," if self._threads > 1 else ""
            crowded = (
                f"concurrency {self._concurrency}{each} is more than the usable cores ({usable_cores()}), so engines "
                "will think for less than their time limit"
            )
            self._listener(Warned(crowded))
        return tried

    def play(self, backlog: Backlog) -> Generator[Sequence[GameRecord], None, None]:
        busy: list[_Worker] = []
        field = backlog.field
        while True:
            for worker in [each for each in busy if each.batch and not field.still_plays(each.batch.match)]:
                busy.remove(worker)
                self._replace(worker)
            self._put_to_work(busy, backlog)
            if not busy:
                return
            games, failure = [], None
            for worker in with_news(busy, SECONDS_BETWEEN_LOOKS_AT_THE_FIELD if field.can_change else None):
                for message in worker.listen():
                    if isinstance(message, GameRecord):
                        games.append(message)
                    elif isinstance(message, NoLongerStarts) and field.can_change:
                        field.set_aside(message.engine, message.failure)
                    elif isinstance(message, ArenaError):
                        failure = message
                    else:
                        busy.remove(worker)
                        self._stand_down(worker, backlog, seconds_taken=message)
            # A worker waits for its games to be stored only if the format plans further ones from them.
            if not (backlog.plans_ahead or failure):
                self._put_to_work(busy, backlog)
            if games or field.can_change:
                yield games
            if failure:
                raise failure

    def close(self) -> None:
        workers, self._workers, self._idle = self._workers, [], []
        interrupted = isinstance(sys.exception(), KeyboardInterrupt | SystemExit)
        deadline = monotonic() + SECONDS_TO_EXIT + (0 if interrupted else self._tournament.timeouts.quit_ms / 1000)
        try:
            for worker in workers:
                if interrupted:
                    worker.interrupt()
                elif worker.batch:
                    worker.abandon()
                worker.hang_up()
            for worker in workers:
                worker.group.wait(deadline - monotonic())
        finally:
            for worker in workers:
                worker.group.kill()
            for claim in self._claims:
                claim.release()

    def _allow_for_threads(self, spec: EngineSpec, declared: Option | None = None) -> None:
        """Each game gets as many cores as any engine has threads, unless a config or a contest shares them out."""
        given = (value for name, value in spec.options.items() if name.lower() == THREADS)
        threads = next(given, str(declared.default) if declared else "")
        self._threads = max(self._threads, int(threads) if threads.isdecimal() else 1)
        if not (self._tournament.concurrency or self._tournament.cores or self._tournament.roster):
            self._concurrency = max(usable_cores() // self._threads, 1)

    def _claim_cores(self, each: int) -> None:
        """Claims cores for as many games as other arenas leave room for, and waits if that is none."""
        claim = claim_cores(each)
        if claim is None:
            self._listener(Warned("other arenas hold the cores that this run needs, so it waits for them"))
        while claim is None:
            sleep(SECONDS_BETWEEN_CLAIMS)
            claim = claim_cores(each)
        self._claims = [claim]
        while len(self._claims) < self._concurrency and (claim := claim_cores(each)):
            self._claims.append(claim)
        if len(self._claims) < self._concurrency:
            self._concurrency = len(self._claims)
            self._listener(Warned(f"other arenas hold some of the cores, so concurrency is {self._concurrency}"))

    def _put_to_work(self, busy: list[_Worker], backlog: Backlog) -> None:
        """Gives out batches, and adds their workers to the `busy` ones, until there are enough of those."""
        while len(busy) < self._concurrency:
            batch = backlog.take(self._idle[-1].last_match if self._idle else None, BATCH_SECONDS, self._concurrency)
            if batch is None:
                return
            for spec in batch.specs:
                self._allow_for_threads(spec)
            busy.append(worker := self._idle.pop() if self._idle else self._add_worker())
            worker.batch = batch
            worker.tell(batch)

    def _stand_down(self, worker: _Worker, backlog: Backlog, seconds_taken: float) -> None:
        assert worker.batch
        backlog.record_pace(worker.batch, seconds_taken)
        worker.last_match, worker.batch = worker.batch.match, None
        self._idle.append(worker)

    def _replace(self, worker: _Worker) -> None:
        """Kills a worker whose games are no longer wanted, and starts another. A hung game could take minutes."""
        worker.interrupt()
        worker.hang_up()
        worker.group.wait(SECONDS_TO_EXIT)
        worker.group.kill()
        place = self._workers.index(worker)
        self._workers[place] = self._start_worker(place)
        self._idle.append(self._workers[place])

    def _add_worker(self) -> _Worker:
        self._workers.append(self._start_worker(len(self._workers)))
        return self._workers[-1]

    def _start_worker(self, place: int) -> _Worker:
        is_kept_to_one = not self._claims and is_a_timed_contest(self._tournament)
        home = None if self._claims or is_kept_to_one else home_core(place, self._concurrency)
        try:
            worker = _Worker(f"{__package__}.local_worker")
        except OSError as error:
            raise ArenaError(f"cannot start a worker process: {error.strerror}; lower concurrency") from None
        if self._claims:
            self._claims[place].pin(worker.group.leader.pid)
        elif is_kept_to_one:
            # It claims nothing, as the marks would then wait for a league that never ends.
            keep_to_one_core(worker.group.leader.pid, place)
        worker.tell((self._tournament, self._log, home))
        return worker
