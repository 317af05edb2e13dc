"""Builds a hosted contest's waiting uploads, in turns that alternate with its games.

A build that outlasts a turn is paused until the next, and gives up its place to the hand-ins behind it. So a slow or
hanging build gets all the time that the contest allows, and holds up neither the games nor the queue.
"""

import errno
import os
import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from threading import Event as Switch
from time import monotonic, sleep

from ..league.admission import Admissions
from ..league.events import BuildRunning, EntryAdded, EntryUnchanged, TrialPassed
from ..league.membership import admitting
from ..league.turns import CoresTurn
from ..model.contest import HandIn
from ..model.engine_record import EngineRecord
from ..model.events import Event, Listener, Warned
from ..model.file_names import ENTRIES
from ..process.group import ProcessGroup, started_groups
from ..process.machine import usable_cores
from ..programs.build import build_log
from ..programs.sources import Source
from ..store import RunEditor, contest
from ..support.errors import ArenaError, BadInput
from ..support.text import listing, printable
from .inbox import lack_of_room, queue_of, source_of

TURN_SECONDS = 10
SECONDS_UNTIL_SLOW = 5
MOST_SLOW_BUILDS = 8
SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_LOGS = 1


@dataclass
class _Job:
    """One hand-in that has left the queue. Its thread fills in what happens, and only the builder's stores that."""

    hand_in: HandIn
    began: float = field(default_factory=monotonic)
    groups: set[ProcessGroup] = field(default_factory=set)
    is_paused: bool = False
    build: BuildRunning | None = None
    remarks: list[str] = field(default_factory=list)
    outcome: EntryAdded | EntryUnchanged | None = None

    def log(self, record: EngineRecord | None = None) -> str:
        """It is never empty, which tells a hand-in that is being built from one that waits."""
        lines = [f"Opened {self.hand_in.source}."]
        if self.build and not (record and (record.reason or "").startswith("its build failed")):
            lines.append(build_log(self.build.spec, self.build.output))
        return "\n".join([*lines, *(each for each in self.remarks if not record or each not in (record.reason or ""))])


_current_job: ContextVar[_Job] = ContextVar("current_job")


class Builder:
    """Call `close` at the end. The hand-ins that were being built then wait again."""

    def __init__(self, run: RunEditor, most_disk: int, listener: Listener) -> None:
        self._run = run
        self._most_disk = most_disk
        self._listener = listener
        self._places = max(usable_cores(), 2)
        self._threads = ThreadPoolExecutor(self._places + MOST_SLOW_BUILDS)
        self._jobs: dict[Future[EngineRecord], _Job] = {}
        self._may_run = Switch()
        self._held = ExitStack()
        self._admissions: Admissions | None = None
        for hand_in in contest.waiting_hand_ins(run):
            contest.update_hand_in(run, replace(hand_in, log=""))
        self._retire_the_withdrawn()

    def has_work(self) -> bool:
        return bool(self._jobs or contest.waiting_hand_ins(self._run))

    def take_a_turn(self) -> float:
        """Build until nothing waits or the time is up, and return the seconds that it took."""
        if not self._admissions:
            own_connection = self._held.enter_context(RunEditor.reopen(self._run.folder))
            self._admissions = self._held.enter_context(admitting(own_connection, self._hear))
        with CoresTurn(self._run.folder, self._listener) as turn, self._building():
            logged_at = 0.0
            while turn.seconds < TURN_SECONDS:
                self._finish_jobs()
                self._start_jobs(self._admissions)
                if not self._jobs:
                    break
                if turn.seconds > logged_at + SECONDS_BETWEEN_LOGS:
                    logged_at = turn.seconds
                    for job in self._jobs.values():
                        self._store(job)
                sleep(SECONDS_BETWEEN_LOOKS)
        self._finish_jobs()
        if not self._jobs:
            self._let_go()
        return turn.seconds

    def close(self) -> None:
        if self._admissions:
            self._admissions.cancel()
        self._may_run.set()
        while not all(future.done() for future in self._jobs):
            for group in [group for job in self._jobs.values() for group in list(job.groups)]:
                group.send_kill()
            sleep(0.01)
        self._threads.shutdown()
        self._let_go()

    @contextmanager
    def _building(self) -> Iterator[None]:
        """At its end each build is paused. A trial is timed and so cannot be, but it is short."""
        self._may_run.set()
        yield
        self._may_run.clear()
        while not all(job.is_paused or future.done() for future, job in self._jobs.items()):
            sleep(SECONDS_BETWEEN_LOOKS)

    def _let_go(self) -> None:
        """Give up the entries' folders, for which `arena league add` may be waiting."""
        self._admissions = None
        self._held.close()

    def _start_jobs(self, admissions: Admissions) -> None:
        """An entrant's hand-ins are built one after another, so that the last becomes the newest version."""
        quick = sum(monotonic() < job.began + SECONDS_UNTIL_SLOW for job in self._jobs.values())
        room = min(self._places - quick, self._places + MOST_SLOW_BUILDS - len(self._jobs))
        busy = {job.hand_in.alias for job in self._jobs.values()}
        for hand_in in queue_of(self._run) if room else ():
            if room and hand_in.alias not in busy:
                room, job, context = room - 1, _Job(hand_in), copy_context()
                busy.add(hand_in.alias)
                self._store(job)
                context.run(_current_job.set, job)
                context.run(started_groups.set, job.groups)
                source = lack_of_room(self._run, hand_in.alias, self._most_disk) or source_of(self._run.folder, hand_in)
                self._jobs[self._threads.submit(context.run, _offer, admissions, source, hand_in.alias)] = job

    def _finish_jobs(self) -> None:
        for future in [future for future in self._jobs if future.done()]:
            job = self._jobs.pop(future)
            self._store(job, future.result())
            self._retire_the_withdrawn()
            if job.outcome:
                self._listener(job.outcome)

    def _store(self, job: _Job, record: EngineRecord | None = None) -> None:
        entry_folder = re.escape(os.path.abspath(self._run.folder / ENTRIES)) + r"/[^/\s]+/"
        log = printable(re.sub(entry_folder, "", job.log(record)), keep="\n")
        if (hand_in := replace(job.hand_in, log=log, entry=record.name if record else None)) != job.hand_in:
            contest.update_hand_in(self._run, hand_in)
            job.hand_in = hand_in

    def _retire_the_withdrawn(self) -> None:
        """An entrant may be withdrawn while its hand-in is being built."""
        with self._run.transaction():
            for alias in {person.alias for person in contest.roster(self._run) if person.withdrawn}:
                for record in self._run.engine_records(alias):
                    if (record.family, record.status) == (alias, "active"):
                        self._run.set_status(record.name, "retired")

    def _hear(self, event: Event) -> None:
        if not (job := _current_job.get(None)):
            self._listener(event)
            return
        match event:
            case BuildRunning(group=group):
                job.build = event
                if not self._may_run.is_set():
                    group.pause()
                    job.is_paused = True
                    self._may_run.wait()
                    job.is_paused = False
                    group.resume()
            case TrialPassed(moves):
                job.remarks.append(f"Trial passed: it started, and played {listing(moves or ['no move'])}.")
            case Warned(text):
                job.remarks.append(f"Note: {text.partition(': ')[2] or text}")
            case EntryUnchanged(record):
                job.outcome = event
                job.remarks.append(f"It is the same as {record.name}, so there is no new version.")
            case EntryAdded():
                job.outcome = event


def _offer(admissions: Admissions, source: Source | str, alias: str) -> EngineRecord:
    """An upload that trips the arena up is refused, as it would otherwise stop the contest at every restart."""
    try:
        return admissions.offer(source, alias)
    except Exception as error:
        is_the_machines = isinstance(error, ArenaError) and not isinstance(error, BadInput)
        if is_the_machines or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        return admissions.offer(f"the arena could not take it ({type(error).__name__}); tell the organiser", alias)
